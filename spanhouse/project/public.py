"""Which tables are public: those that lists, completion and other tools show. The rest can still be queried by name."""

from spanhouse.project.graph import Project
from spanhouse.project.nodes import TRACED_SOURCES, Documentation, Model
from spanhouse.project.templates import SOURCES
from spanhouse.store.catalog import Catalog, CatalogEntry

INTERNAL_PREFIXES = ("stg_", "int_")


def is_public(model: Model) -> bool:
    """A project's own models all are, whatever they are called."""
    return not model.file.is_built_in or not (model.kind == "ephemeral" or model.name.startswith(INTERNAL_PREFIXES))


def tables_with_text(project: Project) -> set[str]:
    """A built-in stored model has prompt text only if it is tagged so. A project's may have any that it reads."""
    found = {*TRACED_SOURCES}
    for model in project.models.values():
        if model.file.is_built_in:
            may_hold_text = model.kind == "ephemeral"
        else:
            may_hold_text = not found.isdisjoint(model.reads) and "holds_no_text" not in model.tags
        if may_hold_text or "holds_text" in model.tags:
            found.add(model.name)
    return found


def catalog_of(project: Project) -> Catalog:
    with_text = tables_with_text(project)

    def entry(name: str, is_shown: bool, reads: list[str]) -> CatalogEntry:
        docs = project.docs.get(name, Documentation())
        return CatalogEntry(is_shown, docs.description, docs.columns, reads, name in with_text)

    sources = {name: entry(name, True, []) for name in SOURCES.values()}
    return sources | {name: entry(name, is_public(model), model.reads) for name, model in project.models.items()}

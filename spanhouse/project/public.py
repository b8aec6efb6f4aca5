"""Which tables are public: those that lists, completion and other tools show. The rest can still be queried by name."""

from spanhouse.project.graph import Project
from spanhouse.project.nodes import Documentation, Model
from spanhouse.project.templates import SOURCES
from spanhouse.store.catalog import Catalog, CatalogEntry

INTERNAL_PREFIXES = ("stg_", "int_")


def is_public(model: Model) -> bool:
    """A project's own models all are, whatever they are called."""
    return not model.file.is_built_in or not (model.kind == "ephemeral" or model.name.startswith(INTERNAL_PREFIXES))


def catalog_of(project: Project) -> Catalog:
    def entry(name: str, is_shown: bool, reads: list[str]) -> CatalogEntry:
        docs = project.docs.get(name, Documentation())
        return CatalogEntry(is_shown, docs.description, docs.columns, reads, docs.shown_by)

    sources = {name: entry(name, True, []) for name in SOURCES.values()}
    return sources | {name: entry(name, is_public(model), model.reads) for name, model in project.models.items()}

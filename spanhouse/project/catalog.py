"""What `ls` and `describe` tell of a project. None of it needs a store."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from spanhouse.db.connections import columns_of, open_connection
from spanhouse.db.quoting import quote_name
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.project.graph import Project
from spanhouse.project.nodes import Documentation
from spanhouse.project.schemas import create_empty_tables
from spanhouse.project.selection import select
from spanhouse.project.templates import SOURCES

if TYPE_CHECKING:
    from spanhouse.project.lineage import Origin

# Each column's type.
Columns = dict[str, str]
INTERNAL_PREFIXES = ("stg_", "int_")


@dataclass
class ListedModel:
    name: str
    kind: str
    file: str
    tags: list[str]
    reads: list[str]
    feeds: list[str]


@dataclass
class TableDescription:
    name: str
    description: str
    # Each with its `column`, `type` and `description`.
    columns: list[dict[str, str]]


@dataclass
class Description:
    tables: list[TableDescription]
    # Only where one column was asked about.
    lineage: "list[Origin] | None" = None


def list_models(project: Project, include: Sequence[str], exclude: Sequence[str]) -> list[ListedModel]:
    """By name."""
    models = [project.models[name] for name in sorted(select(project, include, exclude).models)]
    return [
        ListedModel(model.name, model.kind, model.file.label, model.tags, model.reads, project.feeds(model.name))
        for model in models
    ]


def public_first(models: Iterable[ListedModel]) -> list[ListedModel]:
    return sorted(models, key=lambda model: model.name.startswith(INTERNAL_PREFIXES))


def list_analyses(project: Project) -> dict[str, str]:
    """Each saved analysis, with the comment that opens it."""
    comments = {name: re.match(r"--\s*(.*)", file.text) for name, file in sorted(project.analyses.items())}
    return {name: comment[1] if comment else "" for name, comment in comments.items()}


def describe(project: Project, subject: str | None, depth: int) -> Description:
    """`subject` is MODEL or MODEL.COLUMN. With none, every public table is described."""
    model, _, column = (subject or "").partition(".")
    names = [find_table(project, model)] if subject else public_tables(project)
    types = column_types(project, names)
    if not column:
        return Description([_describe_table(project, name, types[name]) for name in names])
    # Imported here because sqlglot is slow to load.
    from spanhouse.project.lineage import trace_column

    [table] = names
    if column not in types[table]:
        raise WarehouseError(f"'{table}' has no column '{column}'.{did_you_mean(column, types[table])}")
    described = _describe_table(project, table, {column: types[table][column]})
    return Description([described], list(trace_column(project, types, (table, column), depth)))


def public_tables(project: Project) -> list[str]:
    stored = [model.name for model in project.models.values() if model.kind != "ephemeral"]
    return [*sorted(name for name in stored if not name.startswith(INTERNAL_PREFIXES)), *SOURCES.values()]


def find_table(project: Project, name: str) -> str:
    known = [*project.models, *SOURCES.values()]
    if name.lower() not in known:
        raise WarehouseError(
            f"There is no model '{name}'.{did_you_mean(name, known)} Run `spanhouse ls` to see them all."
        )
    return name.lower()


def column_types(project: Project, names: Iterable[str]) -> dict[str, Columns]:
    """For these tables and all that they read."""
    names = list(names)
    with open_connection() as connection:
        create_empty_tables(connection, project, names)
        tables = [*SOURCES.values(), *(model.name for model in project.upstream(names))]
        return {table: columns_of(connection, quote_name(table)) for table in tables}


def _describe_table(project: Project, name: str, columns: Columns) -> TableDescription:
    documentation = project.docs.get(name, Documentation())
    rows = [
        {"column": column, "type": _short(kind), "description": documentation.columns.get(column, "")}
        for column, kind in columns.items()
    ]
    return TableDescription(name, documentation.description, rows)


def _short(kind: str) -> str:
    return kind.lower().replace("timestamp with time zone", "timestamptz").replace("hugeint", "bigint")

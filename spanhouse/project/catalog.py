"""What `ls` and `describe` tell of a project. None of it needs a store."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from spanhouse.db.connections import open_connection
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.project.graph import Project
from spanhouse.project.nodes import Documentation
from spanhouse.project.schemas import columns_of, create_empty_tables
from spanhouse.project.templates import SOURCES

Columns = dict[str, str]


def public_tables(project: Project) -> list[str]:
    models = [
        m.name for m in project.models.values() if not m.name.startswith(("stg_", "int_")) and m.kind != "ephemeral"
    ]
    return [*sorted(models), *SOURCES.values()]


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
        return {table: columns_of(connection, table) for table in tables}


def describe_columns(project: Project, name: str, columns: Columns) -> list[dict[str, Any]]:
    described = project.docs.get(name, Documentation()).columns
    return [
        {"column": column, "type": _short(kind), "description": described.get(column, "")}
        for column, kind in columns.items()
    ]


def _short(kind: str) -> str:
    return kind.lower().replace("timestamp with time zone", "timestamptz").replace("hugeint", "bigint")


def list_analyses(project: Project) -> Iterator[dict[str, str]]:
    for name, file in sorted(project.analyses.items()):
        comment = re.match(r"--\s*(.*)", file.text)
        yield {"name": name, "description": comment[1] if comment else ""}

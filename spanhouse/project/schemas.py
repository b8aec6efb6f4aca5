"""Empty tables with each model's columns, for what must work without a store."""

from collections.abc import Iterable

from spanhouse.db.connections import Connection, find_files_from, run
from spanhouse.db.quoting import quote_name
from spanhouse.project.execution import compute
from spanhouse.project.graph import Project
from spanhouse.project.templates import SOURCES
from spanhouse.store.journal import COLUMNS
from spanhouse.store.raw import SCHEMAS


def create_empty_tables(connection: Connection, project: Project, names: Iterable[str]) -> None:
    """The sources, these models and all that they read. Seeds keep their rows, as does what reads only seeds."""
    find_files_from(connection, project.settings.root)
    for table in SOURCES.values():
        if table in SCHEMAS:
            connection.register("no_rows", SCHEMAS[table].empty_table())
            run(connection, f"create temporary table {table} as from no_rows")
        else:
            columns = ", ".join(f"{quote_name(name)} {kind}" for name, kind in COLUMNS[table].items())
            run(connection, f"create temporary table {table} ({columns})")
    seeds = {model.name for model in project.models.values() if model.kind == "seed" and not model.source}
    for model in project.upstream(names):
        keeps_rows = model.name in seeds or (model.reads and seeds.issuperset(model.reads))
        sql = model.sql if keeps_rows else f"from ({model.sql}\n) limit 0"
        compute(connection, model.name, sql, model.file)

"""Writes the files of an export, all from one publication."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

import yaml

from spanhouse.addresses import Location
from spanhouse.db.connections import Limits, columns_of
from spanhouse.db.quoting import quote_name
from spanhouse.errors import WarehouseError
from spanhouse.export.destinations import INDEX_FILE, SOURCES_FILE, replacing_export
from spanhouse.output_files import check_outside_store
from spanhouse.project.execution import blaming
from spanhouse.store.catalog import Catalog, column_description, public_among
from spanhouse.store.files import copy_to_parquet, with_exact_integers
from spanhouse.store.manifest import JOURNAL_TABLES, MESSAGES
from spanhouse.store.opening import open_store
from spanhouse.store.reading import views_of

LOCATION_VARIABLE = "SPANHOUSE_EXPORT"
# The columns of text that a table which holds prompts keeps. They only say what a row is about.
NAMING_COLUMNS = """trace_id span_id example_trace_ids workload experiment design stage tool
    role kind direction source source_kind""".split()
# A short prompt may lie in these, under a key that no convention knows.
OPEN_COLUMNS = {"attributes", "unreadable_facts"}
TEXT_TYPES = ("VARCHAR", "JSON", "BLOB", "ENUM", "VARIANT")


@dataclass
class Export:
    exported_at: str
    with_text: bool
    # By table.
    rows: dict[str, int] = field(default_factory=dict)
    # By table, the columns that were left out since they may hold text.
    withheld: dict[str, list[str]] = field(default_factory=dict)


def export_tables(location: Location, destination: Location, with_text: bool, limits: Limits) -> Export:
    check_outside_store(destination, location)
    store = open_store(location)
    manifest = store.read_manifest()
    if not manifest.catalog:
        raise WarehouseError(f"This release has published nothing at {store} yet. Run `spanhouse build` first.")
    views, export = views_of(store, manifest.visible(), limits), Export(f"{datetime.now(UTC):%FT%TZ}", with_text)
    columns_by_table = {}
    with views.connection as connection, replacing_export(destination, is_private=with_text) as folder:
        for name in sorted(public_among(manifest.catalog, views.tables)):
            # The raw tables are all that the exports had.
            if views.tables[name].kind == "source" and name not in JOURNAL_TABLES and not with_text:
                continue
            with blaming(f"'{name}' could not be exported", ""):
                views.need([name])
                columns = columns_of(connection, quote_name(name))
                if withheld := [] if with_text else _text_columns(name, columns, manifest.catalog):
                    export.withheld[name] = withheld
                if kept := {column: kind for column, kind in columns.items() if column not in withheld}:
                    sql = f"select {with_exact_integers(kept)} from {quote_name(name)}"
                    export.rows[name] = copy_to_parquet(connection, sql, folder / f"{name}.parquet", version=1)
                    columns_by_table[name] = list(kept)
        (folder / SOURCES_FILE).write_text(_dbt_sources(columns_by_table, manifest.catalog), encoding="utf-8")
        (folder / INDEX_FILE).write_text(json.dumps({"is_whole": True} | asdict(export), indent=2))
    return export


def _text_columns(table: str, columns: dict[str, str], catalog: Catalog) -> list[str]:
    def may_hold_text(column: str) -> bool:
        if column.lower() in OPEN_COLUMNS or MESSAGES.get(table) == column:
            return True
        is_text = any(kind in columns[column] for kind in TEXT_TYPES)
        return catalog[table].holds_text and is_text and column.lower() not in NAMING_COLUMNS

    return list(filter(may_hold_text, columns))


def _dbt_sources(columns_by_table: dict[str, list[str]], catalog: Catalog) -> str:
    tables = [
        {
            "name": name,
            "description": _inert(catalog[name].description),
            "columns": [
                {"name": _inert(column), "description": _inert(column_description(catalog, name, column))}
                for column in columns
            ],
        }
        for name, columns in columns_by_table.items()
    ]
    # It names no path, so that it holds wherever the export is moved to.
    location = f"{{{{ env_var('{LOCATION_VARIABLE}', '.') }}}}/{{name}}.parquet"
    source = {"name": "spanhouse", "config": {"meta": {"external_location": location}}, "tables": tables}
    heading = f"# Copy this into a dbt-duckdb project's models/, and set {LOCATION_VARIABLE} to the export's place.\n"
    return heading + yaml.safe_dump({"version": 2, "sources": [source]}, sort_keys=False, allow_unicode=True, width=120)


def _inert(text: str) -> str:
    """dbt runs the text of a YAML file as Jinja."""
    return text.replace("{", "{{ '{' }}")

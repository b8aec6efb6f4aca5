"""A project's own sources: CSV and Parquet files, declared as dbt-duckdb's `external_location` declares them.

A build copies each into the store, as it does a seed. So no reader needs the file, and no model names its path.
"""

import glob
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from spanhouse.db.quoting import quote
from spanhouse.project.files import ProjectFile
from spanhouse.project.nodes import FileSource, Model
from spanhouse.project.yaml_files import Entry

BUILT_IN_SOURCE = "raw"
LOCATION = "external_location"

_TEXT = re.compile(r"'((?:[^']|'')*)'")
# One of DuckDB's readers: its name, a path or a list of them, and its options.
_CALL = re.compile(
    rf"(?P<reader>read_(csv|csv_auto|parquet))\s*\(\s*(?P<paths>{_TEXT.pattern}|\[[^]]+])(?P<rest>.*\))",
    re.IGNORECASE | re.DOTALL,
)
# DuckDB would guess whether 02/04/2026 is in February or in April, and guess types from the first rows alone.
_CSV_OPTIONS = ", sample_size = -1, dateformat = '%Y-%m-%d')"


def table_name(source: str, table: str) -> str:
    return f"{source}_{table}".lower()


def declared_sources(documents: Mapping[ProjectFile, Entry]) -> Iterator[tuple[ProjectFile, Entry, Entry]]:
    """The file, the source and the table, for each table that is not built in."""
    for file, document in documents.items():
        for source in document.entries("sources"):
            if source.value("name", str).lower() != BUILT_IN_SOURCE:
                yield from ((file, source, table) for table in source.entries("tables"))


def source_model(file: ProjectFile, source: Entry, table: Entry, root: Path) -> Model:
    source_name, name = source.value("name", str), table.value("name", str)
    holder = _holder_of_location(source, table)
    location = holder.value(LOCATION, str).strip()
    words = {"name": name, "identifier": table.value("identifier", str, name)}
    words["schema"] = source.value("schema", str, source_name)
    location = re.sub(r"\{(name|identifier|schema)\}", lambda found: words[found[1]], location)
    if "{{" in location or "://" in location:
        raise holder.error(LOCATION, f"{LOCATION} is a path from the project's folder, with no Jinja.")
    if call := _CALL.fullmatch(location):
        paths = [path.replace("''", "'") for path in _TEXT.findall(call["paths"])]
        reader, rest = call["reader"], call["rest"]
    elif re.search(r"\.(parquet|[ct]sv(\.gz)?)$", location, re.IGNORECASE):
        paths = [location]
        reader, rest = ("read_parquet", ")") if location.lower().endswith(".parquet") else ("read_csv", _CSV_OPTIONS)
    else:
        raise holder.error(
            LOCATION, f"{LOCATION} is a .csv or .parquet file, a glob of them, or a call of read_csv or read_parquet."
        )
    patterns = [str(Path(glob.escape(str(root)), Path(path).expanduser())) for path in paths]
    sql = f"from {reader}([{', '.join(map(quote, patterns))}]{rest}"
    declared = FileSource(f"{source_name}.{name}".lower(), location, patterns)
    return Model(table_name(source_name, name), file, "seed", sql, [], source=declared)


def _holder_of_location(source: Entry, table: Entry) -> Entry:
    """dbt takes it under `config`, `meta` or both, and a table's before its source's."""
    for level in (table, source):
        for holder in (level.entry("config"), level.entry("config").entry("meta"), level.entry("meta")):
            if LOCATION in holder:
                return holder
    example = f"config: {{{LOCATION}: data/{table['name']}.csv}}"
    raise table.error("name", f"a source other than '{BUILT_IN_SOURCE}' is a file. Say which, as in `{example}`.")

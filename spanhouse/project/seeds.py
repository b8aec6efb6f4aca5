"""Seeds as models. A project's seed replaces a built-in one or, if that has a `unique_key`, adds rows to it."""

import json
from collections.abc import Mapping
from pathlib import Path

from spanhouse.db.quoting import quote, quote_name
from spanhouse.errors import WarehouseError
from spanhouse.project.files import ProjectFile, by_name, find_files
from spanhouse.project.nodes import Model
from spanhouse.project.properties import tags_of
from spanhouse.project.seed_table import read_table
from spanhouse.project.seed_values import TYPES, typed_column
from spanhouse.project.yaml_files import Entry
from spanhouse.seeds import built_in_columns

Files = dict[str, ProjectFile]


def find_models(root: Path | None, documents: Mapping[ProjectFile, Entry]) -> tuple[Files, Files]:
    """The file of each model and seed, and the project's files that add rows to built-in seeds."""
    extendable = {
        f"{seed['name']}.csv"
        for file, document in documents.items()
        for seed in document.entries("seeds")
        if file.is_built_in and "unique_key" in seed.entry("config")
    }
    files = find_files(root, ("models", "seeds"), (".sql", ".csv"))
    added = [file for file in files if not file.is_built_in and file.path.name.lower() in extendable]
    return by_name([file for file in files if file not in added]), by_name(added)


def seed_model(name: str, file: ProjectFile, config: Entry, added_rows: ProjectFile | None) -> Model:
    if added_rows is None:
        return Model(name, file, "seed", _rows(name, file, config), [], tags_of(config))
    key = ", ".join(map(quote_name, config.value("unique_key", list)))
    sql = f"""with built_in as ({_rows(name, file, config)}), own as ({_rows(name, added_rows, config)})
        select * from built_in anti join own using ({key}) union all by name from own"""
    return Model(name, added_rows, "seed", sql, [], tags_of(config), extends=file)


def _rows(name: str, file: ProjectFile, config: Entry) -> str:
    if file.is_built_in:
        return f"from read_csv({quote(file.path)}, header = true, hive_partitioning = false, sample_size = -1)"
    known_columns = built_in_columns(name)
    table = read_table(file, known_columns)
    for column in config.value("unique_key", list, known_columns[:1]):
        if column not in table.columns:
            raise WarehouseError(f"{file.label}: there is no column '{column}'. Known: {', '.join(known_columns)}.")
        if "" in table.columns[column]:
            raise WarehouseError(f"{file.label}:{table.lines[table.columns[column].index('')]}: {column} is empty.")
    stated = config.entry("column_types")
    selected = []
    for column in table.columns:
        kind, values = typed_column(table, column, stated.choice(column, TYPES) if column in stated else None)
        selected.append(
            f"unnest(from_json({quote(json.dumps(values))}, '[\"varchar\"]'))::{kind} as {quote_name(column)}"
        )
    return f"select {', '.join(selected)}"

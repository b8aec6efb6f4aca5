"""Seeds as models. A project's seed replaces a built-in one or, if that has a `unique_key`, adds rows to it."""

from collections.abc import Mapping
from pathlib import Path

from spanhouse.db.quoting import quote, quote_name
from spanhouse.project.files import ProjectFile, by_name, find_files
from spanhouse.project.nodes import Model
from spanhouse.project.properties import tags_of
from spanhouse.project.yaml_files import Entry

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
        return Model(name, file, "seed", f"from {_rows(file)}", [], tags_of(config))
    key = ", ".join(map(quote_name, config.value("unique_key", list)))
    sql = f"""select * from {_rows(file)} as built_in anti join {_rows(added_rows)} as own using ({key})
        union all by name select * from {_rows(added_rows)}"""
    return Model(name, added_rows, "seed", sql, [], tags_of(config), extends=file)


def _rows(file: ProjectFile) -> str:
    return f"read_csv({quote(file.path)}, header = true, hive_partitioning = false, sample_size = -1)"

"""Which field of staging an attribute supplies, by the seeds and the project's settings."""

import re
from functools import lru_cache

from spanhouse.project.files import find_files
from spanhouse.project.seed_table import read_table
from spanhouse.seeds import built_in_columns, run_facts, seed_rows
from spanhouse.settings import Settings

# The field of a key that a model reads by name, so that no seed lists it.
LABEL = "label"
_READ_BY_NAME = re.compile(
    r"flag\.(id|kind|changed|value)|gen_ai\.evaluation\.(name|score\.(value|label))"
    r"|(trace\.)?(annotations|evaluations)\.\d+\.\w+\.(name|score|label)"
    r"|event\.name|langsmith\.trace\.name|mlflow\.trace\.sourceScorer"
)
# How the prefixes in the macro `metadata_key` end.
_METADATA_PREFIX = re.compile(r"^(?:[\w.]+\.)??(?:metadata|association\.properties|settings\.context|traceTag)\.")
_HOLDS = {row["field"]: row["holds"] for row in seed_rows("span_fields")}
_ROLES = {(row["matches"], row["value"]): row["role"] for row in seed_rows("span_roles")}


class KnownKeys:
    def __init__(self, settings: Settings) -> None:
        self._aliases = [(row["key"], row["field"]) for row in seed_rows("attribute_aliases")]
        self._aliases += [(f"run.{fact}", f"run.{fact}") for fact in run_facts()]
        self._aliases += [("run.factor.*", "run.factor"), *_own_aliases(settings)]
        # Bounded, since keys may hold ids.
        self.fields_of = lru_cache(maxsize=10_000)(self._fields_of)

    def _fields_of(self, key: str) -> frozenset[str]:
        if _READ_BY_NAME.fullmatch(key):
            return frozenset([LABEL])
        bare_key = re.sub(r"^metadata\.run\.", "run.", _METADATA_PREFIX.sub("metadata.", key))
        return frozenset(
            field
            for alias, field in self._aliases
            for spelling in (key, bare_key)
            if spelling == alias or (alias.endswith("*") and spelling.startswith(alias[:-1]))
        )


def holds_text(field: str) -> bool:
    return _HOLDS.get(field) in ("text", "many")


def role_of(matches: str, word: str) -> str | None:
    """MLflow sends its words as JSON, in quotes."""
    return _ROLES.get((matches, word.strip('"').lower()))


def _own_aliases(settings: Settings) -> list[tuple[str, str]]:
    aliases = [
        (key, name if name in _HOLDS else f"run.{name}") for name, keys in settings.attributes.items() for key in keys
    ]
    for file in find_files(settings.root, ("models", "seeds"), (".csv",)):
        if not file.is_built_in and file.path.name.lower() == "attribute_aliases.csv":
            columns = read_table(file, built_in_columns("attribute_aliases")).columns
            aliases += zip(columns.get("key", []), columns.get("field", []), strict=False)
    return aliases

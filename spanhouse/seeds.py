"""The built-in seeds as rows, for the lists that SQL and Python both need."""

import csv
from functools import cache
from importlib import resources
from pathlib import Path


@cache
def seed_rows(name: str) -> list[dict[str, str]]:
    [path] = _paths(name)
    return list(_reader(path))


def run_facts() -> list[str]:
    return [row["fact"] for row in seed_rows("run_facts")]


def built_in_columns(name: str) -> list[str]:
    """Empty if no built-in seed has this name."""
    return [column for path in _paths(name) for column in _reader(path).fieldnames or ()]


@cache
def _paths(name: str) -> list[Path]:
    return list(Path(str(resources.files("spanhouse.models"))).rglob(f"{name}.csv"))


def _reader(path: Path) -> "csv.DictReader[str]":
    return csv.DictReader(path.read_text(encoding="utf-8").splitlines())

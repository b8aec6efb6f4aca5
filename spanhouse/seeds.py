"""The built-in seeds as rows, for the lists that SQL and Python both need."""

import csv
from functools import cache
from importlib import resources
from pathlib import Path


@cache
def seed_rows(name: str) -> list[dict[str, str]]:
    [path] = Path(str(resources.files("spanhouse.models"))).rglob(f"{name}.csv")
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))

"""What a project says of its tables. The manifest keeps it, so that a reader needs no project."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class CatalogEntry:
    is_public: bool
    description: str
    # The descriptions that its own YAML gives. `column_description` finds the inherited ones.
    columns: dict[str, str]
    reads: list[str]
    # Whether its columns of text may hold prompts or errors, which an export then leaves out.
    holds_text: bool = True


# By name, ephemeral models included.
Catalog = dict[str, CatalogEntry]


def public_among(catalog: Catalog, names: Iterable[str]) -> list[str]:
    """A store that an earlier release published has no catalog, and shows every table until it is next built."""
    return [name for name in names if not catalog or (name in catalog and catalog[name].is_public)]


def column_description(catalog: Catalog, table: str, column: str) -> str:
    """A column with no description takes that of the same name in the first input that has one."""
    pending, seen = [table], set()
    while pending:
        name = pending.pop()
        if name in seen or name not in catalog:
            continue
        if description := catalog[name].columns.get(column):
            return description
        seen.add(name)
        pending += reversed(catalog[name].reads)
    return ""

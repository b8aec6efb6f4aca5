"""What a project is made of."""

from dataclasses import dataclass, field
from typing import Any

from spanhouse.project.files import BUILT_IN_LABEL, ProjectFile
from spanhouse.project.yaml_files import Entry
from spanhouse.slices.choice import WHOLE, Slice

MATERIALIZATIONS = ("view", "table", "per_trace", "ephemeral")
TRACED_SOURCES = ("raw_spans", "raw_events")


@dataclass
class FileSource:
    # As a selector names it: `finance.invoices`.
    label: str
    # As the YAML gives it, which is the same in every checkout.
    location: str
    # The paths or globs that it names, in full.
    patterns: list[str]


@dataclass
class Model:
    name: str
    file: ProjectFile
    # A materialisation, or `seed`.
    kind: str
    sql: str
    reads: list[str]
    tags: list[str] = field(default_factory=list)
    vars: set[str] = field(default_factory=set)
    check_per_trace: bool = True
    # For a project's seed that adds rows to a built-in one, the built-in file.
    extends: ProjectFile | None = None
    # What one of its rows depends on. See `scopes.py`.
    scope: str = "all"
    # For the table of a project's own source, which is of the kind `seed`.
    source: FileSource | None = None

    @property
    def is_stored(self) -> bool:
        return self.kind not in ("view", "ephemeral")

    @property
    def files(self) -> list[ProjectFile]:
        return [self.extends, self.file] if self.extends else [self.file]


@dataclass
class Guide:
    """How to query a table that most questions start from."""

    # By other table, the columns that find at most one row of it.
    joins: dict[str, list[str]]
    notes: list[str]


@dataclass
class Documentation:
    description: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    key: list[str] = field(default_factory=list)
    guide: Guide | None = None


@dataclass
class DataTest:
    """A query for offending rows. Only the kind `data` can stop a build; `decision` and `freshness` report."""

    name: str
    kind: str
    place: str
    sql: str
    reads: list[str]
    severity: str = "error"
    warn_if: str = "!= 0"
    error_if: str = "!= 0"
    fail_calc: str = "count(*)"
    reason: str = ""
    tags: list[str] = field(default_factory=list)
    # The SQL file of a singular test.
    file: ProjectFile | None = None
    # The runs that a decision is held against, if not all.
    runs: Slice = WHOLE

    @property
    def is_built_in(self) -> bool:
        return self.place.startswith(BUILT_IN_LABEL)


@dataclass
class UnitTest:
    name: str
    entry: Entry
    model: str
    is_built_in: bool
    # By table.
    given: dict[str, Entry]
    expect: Entry
    vars: dict[str, Any]
    tags: list[str] = field(default_factory=list)

    @property
    def reads(self) -> list[str]:
        return [self.model]

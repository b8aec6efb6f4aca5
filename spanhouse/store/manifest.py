"""The manifest: which files make up each table, in what is ingested and what is published."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from spanhouse.errors import WarehouseError
from spanhouse.store.catalog import Catalog, CatalogEntry

FORMAT_VERSION = 3
RAW_SPANS = "raw_spans"
# The table that says which raw files, and which of their rows, hold each trace.
INDEX = "raw_traces"
ERASURES_COPY = "erasures_copy"

# The record of what was done. Readers always see the latest, since it matters most when nothing was published.
JOURNAL_TABLES = ("loads", "rejects", "builds", "model_builds", "test_results", "finding_changes")
# The journal's columns in which a message may quote a value.
MESSAGES = {"rejects": "reason", "builds": "error", "test_results": "reason"}

# A build says how many rows the table with this tag has.
UNMATCHED_TAG = "labels_with_no_effect"
# A publication records what is news in the tables with this tag.
ANNOUNCED_TAG = "announced"

Made = TypeVar("Made")


@dataclass(frozen=True)
class DataFile:
    path: str
    rows: int
    bytes: int
    digest: str
    # A file whose time has not changed since it was last verified need not be read to be trusted.
    modified_ns: int
    # In a per_trace table, the last load that had added to any of its traces when it was made.
    last_load_id: int | None = None


@dataclass(frozen=True)
class Table:
    """`kind` is `source`, `seed` or a model's materialisation."""

    kind: str
    files: tuple[DataFile, ...] = ()
    sql: str = ""
    reads: tuple[str, ...] = ()
    # What the rows were made from; when that is unchanged, so are they.
    fingerprint: str = ""
    # The last load whose traces a per_trace model holds.
    watermark: int = 0
    # The model's tags, by which erasure finds the tables that it needs with no project at hand.
    tags: tuple[str, ...] = ()
    # The model's config of that name. Formats 1 and 2 did not record it.
    scope: str = ""
    # Whether its SQL is all the package's own, so that a slice may make it for many parts at once.
    is_built_in: bool = False
    # The traces that a per_trace model lacks, since they did not fit in memory.
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return sum(file.rows for file in self.files)

    def with_files(self, files: Iterable[DataFile]) -> "Table":
        """An empty file is kept only while it is the one record of the table's columns."""
        files = tuple(files)
        return replace(self, files=tuple(file for file in files if file.rows) or files[:1])


# In dependency order: a table comes after those it reads.
Tables = dict[str, Table]


@dataclass
class Manifest:
    format_version: int = FORMAT_VERSION
    last_load_id: int = 0
    ingested: Tables = field(default_factory=dict)
    published: Tables = field(default_factory=dict)
    # What the last build made before a test stopped it, kept only so that it can be looked at.
    held_back: Tables = field(default_factory=dict)
    passed_tests: list[str] = field(default_factory=list)
    # When each superseded file stopped being named, in epoch seconds.
    retired: dict[str, float] = field(default_factory=dict)
    # Which of the published tables are public, and their descriptions.
    catalog: Catalog = field(default_factory=dict)
    # In a bucket, this tells each commit from every other, and says which writer made it.
    commit_id: str = ""

    def files(self) -> Iterator[DataFile]:
        for tables in (self.ingested, self.published, self.held_back):
            for table in tables.values():
                yield from table.files

    def paths_to_keep(self) -> set[str]:
        return {file.path for file in self.files()} | self.retired.keys()

    def visible(self, unpublished: bool = False) -> Tables:
        """What a reader can query."""
        tables = (self.held_back or self.published) if unpublished else self.published
        latest = {name: table for name, table in self.ingested.items() if unpublished or name in JOURNAL_TABLES}
        return tables | latest

    def remodel_every_trace(self) -> None:
        """Have the next build make each per_trace model again, from all the traces."""
        for name, table in self.published.items():
            if table.kind == "per_trace":
                self.published[name] = replace(table, fingerprint="")

    def to_json(self) -> str:
        return json.dumps(self, default=vars)


def parse_manifest(store: str, content: bytes) -> Manifest:
    try:
        document = _object(_parsed(content))
        version = document.get("format_version")
        if not isinstance(version, int) or version < 1:
            raise _Damaged
        if version > FORMAT_VERSION:
            raise WarehouseError(
                f"The store at {store} has format version {version}, which is newer than this spanhouse reads "
                f"({FORMAT_VERSION}). Upgrade spanhouse."
            )
        states = {state: _tables(document.get(state)) for state in ("ingested", "published", "held_back")}
        return _made(Manifest, document | states | {"catalog": _catalog(document.get("catalog", {}))})
    except _Damaged:
        raise WarehouseError(f"{store}/manifest.json is damaged. Restore the store from a backup.") from None


class _Damaged(Exception):
    """The manifest is not JSON of the shape that we write."""


def _parsed(content: bytes) -> Any:
    """A bucket's is compressed, and a store may be copied from either kind to the other."""
    try:
        return json.loads(gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error):
        raise _Damaged from None


def _tables(document: Any) -> Tables:
    return {name: _table(_object(fields)) for name, fields in _object(document).items()}


def _table(fields: dict[str, Any]) -> Table:
    files = tuple(_made(DataFile, _object(file)) for file in _items(fields.get("files")))
    reads, tags = _items(fields.get("reads")), _items(fields.get("tags", []))
    return _made(Table, fields | {"files": files, "reads": reads, "tags": tags})


def _catalog(document: Any) -> Catalog:
    return {name: _made(CatalogEntry, _object(fields)) for name, fields in _object(document).items()}


def _made(kind: Callable[..., Made], fields: dict[str, Any]) -> Made:
    try:
        return kind(**fields)
    except TypeError:
        # A field is missing or unknown.
        raise _Damaged from None


def _object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _Damaged
    return value


def _items(value: Any) -> tuple[Any, ...]:
    if not isinstance(value, list):
        raise _Damaged
    return tuple(value)

"""Decides what must be rebuilt, by summing up everything that a result was made from."""

import hashlib
import os
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import duckdb

from spanhouse import __version__
from spanhouse.db.connections import run
from spanhouse.db.quoting import quote
from spanhouse.db.volatility import is_volatile
from spanhouse.functions.registry import functions_version
from spanhouse.project.graph import Project
from spanhouse.store.base import digest_of
from spanhouse.store.manifest import Tables


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def of_query(sql: str, reads: Iterable[str], tables: Tables, clock: datetime) -> str:
    """Inputs count by content, so a table that was rebuilt to the same bytes sets off nothing further."""
    inputs = [
        [file.digest for file in table.files] or of_query(table.sql, table.reads, tables, clock)
        for table in (tables[read] for read in reads)
    ]
    return _of_sql(sql, inputs, clock)


def of_definitions(project: Project, clock: datetime) -> dict[str, str]:
    """For seeds and sliced models, whose data is followed by watermarks instead."""
    found: dict[str, str] = {}
    sliced = {model.name for model in project.sliced}
    for model in project.models.values():
        if model.source:
            found[model.name] = digest(model.source.location, _of_files(model.source.patterns, project.settings.root))
        elif model.kind == "seed":
            # A project's SQL shows the types of its columns. A built-in seed's shows only where it is installed.
            own_sql = None if model.file.is_built_in else model.sql
            found[model.name] = digest([file.text for file in model.files], own_sql, __version__)
        elif model.name in sliced:
            # Rows of different nights are compared by DuckDB's hashes, which an upgrade may change.
            inputs = [duckdb.__version__, *(found.get(read) for read in model.reads)]
            found[model.name] = _of_sql(model.sql, inputs, clock)
    return found


def _of_files(patterns: list[str], root: Path | None) -> list[tuple[str, str]]:
    """By content, since a fresh checkout gives each file a new time. DuckDB lists them, as it is to read them."""
    with duckdb.default_connection().cursor() as connection:
        paths = [path for pattern in patterns for (path,) in run(connection, f"from glob({quote(pattern)})")]
    return [(os.path.relpath(path, root), digest_of(Path(path))) for path in paths]


def _of_sql(sql: str, inputs: object, clock: datetime) -> str:
    return digest(sql, functions_version(sql), inputs, clock.isoformat() if is_volatile(sql) else None)

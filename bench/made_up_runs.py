"""Runs the product's own models on made-up runs, with no spans and no store."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from spanhouse.db.connections import Connection, open_connection, run
from spanhouse.project.execution import compute
from spanhouse.project.graph import Project
from spanhouse.project.loader import load_project
from spanhouse.project.schemas import create_empty_tables
from spanhouse.settings import Settings


@cache
def _project(bootstrap_draws: int) -> Project:
    return load_project(Settings(None, Path()), {"bootstrap_draws": bootstrap_draws})


@contextmanager
def with_empty_tables(wanted: Sequence[str], bootstrap_draws: int = 200) -> Iterator[Connection]:
    with open_connection() as connection:
        create_empty_tables(connection, _project(bootstrap_draws), wanted)
        yield connection


def compute_from(
    connection: Connection, given: Iterable[str], wanted: Sequence[str], bootstrap_draws: int = 200
) -> None:
    """Make the wanted models again, and all that lies between them and the given tables."""
    changed = set(given)
    for model in _project(bootstrap_draws).upstream(wanted):
        if model.name not in changed and changed.intersection(model.reads):
            compute(connection, model.name, model.sql, model.file)
            changed.add(model.name)


@contextmanager
def modelled(columns: Mapping[str, Any], wanted: Sequence[str], bootstrap_draws: int = 200) -> Iterator[Connection]:
    """A connection with the wanted models, given these columns of `windowed_runs`."""
    with with_empty_tables(wanted, bootstrap_draws) as connection:
        connection.register("made_up", pa.table(dict(columns)))
        run(
            connection,
            """insert into windowed_runs by name
            select row_number() over () as trace_id, 0 as calls_without_usage, * from made_up""",
        )
        compute_from(connection, ["windowed_runs"], wanted, bootstrap_draws)
        yield connection

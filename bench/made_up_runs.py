"""Runs the product's own models on made-up runs, with no spans and no store."""

from collections.abc import Iterator, Mapping, Sequence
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
def modelled(columns: Mapping[str, Any], wanted: Sequence[str], bootstrap_draws: int = 200) -> Iterator[Connection]:
    """A connection with the wanted models, given these columns of `windowed_runs`."""
    project = _project(bootstrap_draws)
    with open_connection() as connection:
        create_empty_tables(connection, project, wanted)
        connection.register("made_up", pa.table(dict(columns)))
        run(
            connection,
            """insert into windowed_runs by name
            select row_number() over () as trace_id, 0 as calls_without_usage, * from made_up""",
        )
        changed = {"windowed_runs"}
        for model in project.upstream(wanted):
            if changed.intersection(model.reads):
                compute(connection, model.name, model.sql, model.file)
                changed.add(model.name)
        yield connection

"""Runs the SQL of a model or a test, and points any error at its file."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote_name
from spanhouse.db.statements import as_subquery
from spanhouse.errors import BuildError, OutOfMemory, raised_in_a_fetch
from spanhouse.functions.registry import provide_functions
from spanhouse.project.files import ProjectFile
from spanhouse.project.nodes import DataTest
from spanhouse.project.sql_errors import explain


@contextmanager
def blaming(origin: ProjectFile | str, sql: str) -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.OutOfMemoryException as error:
        raise OutOfMemory(explain(error, sql, origin)) from None
    except duckdb.Error as error:
        raise raised_in_a_fetch(error) or BuildError(explain(error, sql, origin)) from None


def compute(connection: Connection, name: str, sql: str, origin: ProjectFile | str, is_shared: bool = False) -> None:
    """Make a table of a model. It is temporary, unless other sessions are to read it."""
    provide_functions(connection, sql)
    kind = "table" if is_shared else "temporary table"
    with blaming(origin, sql):
        run(connection, f"create or replace {kind} {quote_name(name)} as {as_subquery(sql)}")


def count_failures(connection: Connection, test: DataTest, sql: str) -> int:
    provide_functions(connection, sql)
    with blaming(test.file or test.place, sql):
        [(failures,)] = run(connection, f"select {test.fail_calc} from ({sql}\n)")
    return int(failures or 0)

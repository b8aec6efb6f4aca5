"""The one list of the SQL functions that are written in Python."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from threading import Lock

import duckdb

from spanhouse import __version__
from spanhouse.db.connections import Connection, run


@dataclass(frozen=True)
class Function:
    name: str
    # In this package, with a `register(connection)`. It is imported only when SQL calls the function.
    module: str
    # The packages whose version its results depend on.
    packages: tuple[str, ...] = ()


FUNCTIONS = (
    Function("repeated_chars", "shingles"),
    Function("field_by_words", "evidence"),
    Function("find_evidence", "evidence"),
    Function("chars_shared_later", "shingles"),
    Function("walk_trees", "trees"),
    Function("catalog_prices", "prices", packages=("genai-prices",)),
    Function("say_percent", "sentences"),
    Function("say_number", "sentences"),
    Function("say_usd", "sentences"),
    Function("say_name", "sentences"),
    Function("looks_like_name", "sentences"),
    Function("name_or_stand_in", "sentences"),
)
_REGISTERING = Lock()


def functions_called(sql: str) -> list[Function]:
    lowered = sql.lower()
    return [
        function
        for function in FUNCTIONS
        if function.name in lowered and re.search(rf'\b{function.name}"?\s*\(', lowered)
    ]


def functions_version(sql: str) -> list[str]:
    """What the results of the functions in this SQL depend on, beyond their arguments."""
    called = functions_called(sql)
    if not called:
        return []
    from importlib.metadata import version

    return [__version__, *(version(package) for function in called for package in function.packages)]


def import_ahead(sql: str) -> None:
    """Import the functions that this SQL calls on another thread. Any error is met again by `provide_functions`."""
    thread = ThreadPoolExecutor(1)
    for function in functions_called(sql):
        thread.submit(import_module, f"{__package__}.{function.module}")
    thread.shutdown(wait=False)


def provide_functions(connection: Connection, sql: str) -> None:
    """Register the functions that this SQL calls."""
    for module in {function.module for function in functions_called(sql)}:
        # Listing DuckDB's own functions to see what is there would take longer than most models do.
        [(is_new,)] = run(connection, f"select getvariable('has_{module}') is null")
        if is_new:
            register = import_module(f"{__package__}.{module}").register
            # Another session of the same database may have been first.
            with _REGISTERING, suppress(duckdb.CatalogException):
                register(connection)
            run(connection, f"set variable has_{module} = true")

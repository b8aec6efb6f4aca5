"""The one list of the SQL functions that are written in Python."""

import re
from dataclasses import dataclass
from importlib import import_module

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
    Function("catalog_prices", "prices", packages=("genai-prices",)),
    Function("say_percent", "sentences"),
    Function("say_number", "sentences"),
    Function("say_usd", "sentences"),
    Function("say_name", "sentences"),
)
_CALL = re.compile(rf"""\b({"|".join(function.name for function in FUNCTIONS)})"?\s*\(""", re.IGNORECASE)


def functions_called(sql: str) -> list[Function]:
    names = {name.lower() for name in _CALL.findall(sql)}
    return [function for function in FUNCTIONS if function.name in names]


def functions_version(sql: str) -> list[str]:
    """What the results of the functions in this SQL depend on, beyond their arguments."""
    called = functions_called(sql)
    if not called:
        return []
    from importlib.metadata import version

    return [__version__, *(version(package) for function in called for package in function.packages)]


def provide_functions(connection: Connection, sql: str) -> None:
    """Register the functions that this SQL calls."""
    for module in {function.module for function in functions_called(sql)}:
        # Listing DuckDB's own functions to see what is there would take longer than most models do.
        [(is_new,)] = run(connection, f"select getvariable('has_{module}') is null")
        if is_new:
            import_module(f"{__package__}.{module}").register(connection)
            run(connection, f"set variable has_{module} = true")

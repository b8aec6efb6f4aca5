"""Tells the failures that are the user's or the machine's from our own bugs, which must show their traceback."""

import errno
import sys
from typing import NamedTuple

from spanhouse.errors import WarehouseError, raised_in_a_fetch

# A path that the user named is wrong. Any other error of the system, such as a full disk, stops work that had begun.
WRONG_PATH = (errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR, errno.EEXIST)


class Failure(NamedTuple):
    message: str
    exit_status: int


INTERRUPTED = Failure("Interrupted. The store is as its last commit left it.", 130)


def failure_of(error: BaseException) -> Failure | None:
    """None for what is left to click, such as a usage error or a closed pipe, and for a bug."""
    error = raised_in_a_fetch(error) or raised_in_a_fetch(error.__context__) or error
    if isinstance(error, WarehouseError):
        return Failure(f"Error: {error}", error.exit_status)
    # DuckDB raises a RuntimeError with this text when Ctrl-C reaches it in some calls.
    if isinstance(error, KeyboardInterrupt) or str(error) == "Query interrupted":
        return INTERRUPTED
    if isinstance(error, OSError) and error.errno != errno.EPIPE:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        return Failure(f"Error: {message}", 2 if error.errno in WRONG_PATH else 1)
    return _database_failure(error) if "duckdb" in sys.modules else None


def _database_failure(error: BaseException) -> Failure | None:
    """The errors in users' own SQL are explained where it is run. Of the rest, only the machine's are not bugs."""
    import duckdb

    if isinstance(error, duckdb.InterruptException):
        return INTERRUPTED
    message = str(error).partition("\n")[0]
    # DuckDB has no class of error for a Parquet file that cannot be decoded.
    is_damage = isinstance(error, duckdb.Error) and ("TProtocolException" in message or ".parquet" in message)
    if is_damage or isinstance(error, duckdb.IOException | duckdb.OutOfMemoryException | duckdb.FatalException):
        return Failure(f"Error: {message}", 1)
    return None

"""Errors that are the user's to fix. The command group prints them without a traceback."""

import re
from collections.abc import Iterable


class WarehouseError(Exception):
    """The command could not start. Says where, what is wrong and what to do next."""

    exit_status = 2


class BuildError(WarehouseError):
    """The work began and failed, so nothing was published."""

    exit_status = 1


class OutOfMemory(BuildError):
    """The same work might pass on fewer rows, or with more memory."""


def raised_in_a_fetch(error: BaseException | None) -> OSError | KeyboardInterrupt | None:
    """What stopped us fetching a part of a file for DuckDB, which hands back only the text of its traceback."""
    if not str(error).startswith("Traceback (most recent call last)"):
        return None
    if found := re.search(r"^\w+: \[Errno (\d+)\] (.*): ['\"](s3://.*)['\"]$", str(error), re.MULTILINE):
        return OSError(int(found[1]), found[2], found[3])
    return KeyboardInterrupt() if "\nKeyboardInterrupt" in str(error) else None


def did_you_mean(name: object, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    matches = get_close_matches(str(name), list(known), n=1)
    return f" Did you mean '{matches[0]}'?" if matches else ""

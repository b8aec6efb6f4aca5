"""The quoting that keeps users' text from becoming SQL."""

import glob
from collections.abc import Iterable
from pathlib import Path


def quote(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def read_parquet(paths: Iterable[Path | str], options: str = "") -> str:
    """A table expression for exactly these files, whatever characters their folders' names hold."""
    listed = ", ".join(quote(glob.escape(str(path))) for path in paths)
    more = f", {options}" if options else ""
    return f"read_parquet([{listed}], hive_partitioning = false{more})"

"""SQL whose result can change while the tables that it reads do not: it reads the clock, chance or a file."""

import re
from datetime import datetime
from functools import lru_cache

from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote

# Each function that reads the clock, and the type that it gives.
CLOCK_FUNCTIONS = {
    "now": "timestamptz",
    "get_current_timestamp": "timestamptz",
    "transaction_timestamp": "timestamptz",
    "current_localtimestamp": "timestamp",
    "today": "date",
    "current_date": "date",
}
OTHER_FUNCTIONS = ("ago", "age", "get_current_time", "current_localtime", "random", r"uuid(v\d)?", "gen_random_uuid")

_CHANGING = re.compile(
    rf"\b({'|'.join([*CLOCK_FUNCTIONS, *OTHER_FUNCTIONS])})(?=\s*\()"
    r"|\b(current_(date|time|timestamp)|localtime|localtimestamp)\b",
    re.IGNORECASE,
)
_FILE_ENDING = r"\.([ct]sv|(nd)?jsonl?|parquet|xlsx|gz|zst|(duck)?db)"
_FILE = re.compile(
    r"\b(read_\w+|\w+_scan|parquet_\w+|sniff_csv|glob)\s*\("
    rf"""|(\bfrom|\bjoin|,)\s*(['"])[^'"\n$]+{_FILE_ENDING}\3"""
    rf"|\b(from|join)\s+\w+{_FILE_ENDING}\b",
    re.IGNORECASE,
)
_STRING_OR_COMMENT = re.compile(r"('[^']*')|--[^\n]*|/\*.*?\*/", re.DOTALL)


def changing_function(sql: str) -> str | None:
    """The first function in this SQL that reads the clock or chance."""
    found = _CHANGING.search(_STRING_OR_COMMENT.sub(" ", sql))
    return found[0] if found else None


@lru_cache(maxsize=1024)
def is_volatile(sql: str) -> bool:
    without_comments = _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", sql)
    return bool(changing_function(sql) or _FILE.search(without_comments))


def freeze_clock(connection: Connection, clock: datetime) -> None:
    """Every model and test of one build sees the same time."""
    for function, kind in CLOCK_FUNCTIONS.items():
        moment = f"{quote(clock.isoformat())}::timestamptz::{kind}"
        run(connection, f"create or replace temporary macro {function}() as {moment}")

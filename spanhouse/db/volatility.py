"""SQL whose result can change while the tables that it reads do not: it reads the clock, chance or a file."""

import re
from datetime import datetime
from functools import lru_cache

import re2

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

# Every build searches all of its SQL, for which Python's own engine takes a tenth of a second.
_CHANGING = re2.compile(
    rf"(?i)\b({'|'.join([*CLOCK_FUNCTIONS, *OTHER_FUNCTIONS])})\s*\("
    r"|\b(current_(date|time|timestamp)|localtime|localtimestamp)\b"
)
_FILE_ENDING = r"\.([ct]sv|(nd)?jsonl?|parquet|xlsx|gz|zst|(duck)?db)"
_FILE_NAME = rf"""[^'"\n$]+{_FILE_ENDING}"""
_FILE = re2.compile(
    r"(?i)\b(read_\w+|\w+_scan|parquet_\w+|sniff_csv|glob)\s*\("
    rf"""|(\bfrom|\bjoin|,)\s*('{_FILE_NAME}'|"{_FILE_NAME}")"""
    rf"|\b(from|join)\s+(\w|[^[:ascii:]])+{_FILE_ENDING}\b"
)
_STRING_OR_COMMENT = re.compile(r"('[^']*')|--[^\n]*|/\*.*?\*/", re.DOTALL)


def changing_function(sql: str) -> str | None:
    """The first function in this SQL that reads the clock or chance."""
    found = _CHANGING.search(_STRING_OR_COMMENT.sub(" ", sql))
    return found[0].rstrip("( \t\r\n") if found else None


@lru_cache(maxsize=1024)
def is_volatile(sql: str) -> bool:
    return bool(changing_function(sql)) or reads_a_file(sql)


def reads_a_file(sql: str) -> bool:
    return bool(_FILE.search(_STRING_OR_COMMENT.sub(lambda found: found[1] or " ", sql)))


def freeze_clock(connection: Connection, clock: datetime) -> None:
    """Every model and test of one build sees the same time."""
    for function, kind in CLOCK_FUNCTIONS.items():
        moment = f"{quote(clock.isoformat())}::timestamptz::{kind}"
        run(connection, f"create or replace temporary macro {function}() as {moment}")

"""How people spell scores, outcomes, headers and empty cells. Label files, seeds and the SQL macros share it."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

SCORES = {
    1: ("true", "pass", "passed", "yes", "y", "correct"),
    0: ("false", "fail", "failed", "no", "n", "incorrect"),
}

OUTCOMES = {
    "completed": ("completed", "success", "succeeded", "ok"),
    "failed": ("failed", "failure", "error"),
    "halted": ("halted",),
    "paused": ("paused",),
}

# How a tool's result opens when a person refused the call, or it was cancelled. It must speak of the call:
# "Order cancelled by user" and "Permission denied" are a tool's own answers.
_STOPPED = "(rejected|denied|declined|cancell?ed|aborted|interrupted|not approved)"
_REFUSALS = (
    "(the )?user doesn.t want to (proceed|take this action)",
    f"(the )?user (has )?{_STOPPED} (the |this )?(tool|operation|command|action)",
    rf"(the |this )?(tool|function)( call| use| execution)?( \S+ with id \S+)? (was |is |has been )?{_STOPPED}",
    f"((exec )?command |patch |request |operation |tool )?{_STOPPED} by (the )?user",
    "permission (to use .{1,200} has been|for this tool use was) denied",
    "sibling tool call errored",
    "cancelled: parallel tool call",
    r"operation cancelled\]",
)
RESULT_WRAPPING = r'(<tool_use_error>|\{\s*"error":\s*"|error: |\[|\s)*'
DECLINED = f"(?i)^{RESULT_WRAPPING}({'|'.join(_REFUSALS)})"

# Patterns for the type, status and message of a model call's error. The first that matches wins, and each matches its
# own name in brackets, which `record --no-text` writes. A number counts only where it reads as a status.
_STATUS = r"(^|(code|status|http|error)\W{0,4})"
ERROR_KINDS = {
    "content_filter": r"content.?(filter|policy|management)|responsible.?ai|(safety|usage) (system|filter|polic)"
    r"|prohibited.content|blocked.?prompt|(prompt|response|output) (was )?blocked",
    "rate_limit": r"rate.?limit|too.?many.?requests|throttl|resource.?exhausted|quota|(usage|hit your) limit\b"
    rf"|{_STATUS}429\b",
    "context_overflow": r"context.?(overflow|length|window|limit|size)|(prompt|input) (is )?too (long|large)"
    r"|request.too.large|too many (input )?tokens|maximum (prompt length|number of tokens)|input token count"
    rf"|{_STATUS}413\b",
    "auth": r"\[auth\]|authenticat|unauthori[sz]ed|permission.?denied|access.?denied|forbidden|api.?key|credential"
    rf"|expired.?token|token has expired|{_STATUS}40[13]\b",
    "timeout": rf"timed?.?out|deadline.?exceeded|{_STATUS}(408|504)\b",
    "server": r"\[server\]|server.?(error|had an error)|internal.?(server|error)|overloaded|unavailable|bad.?gateway"
    rf"|^api_error|{_STATUS}5\d\d\b",
}

# What databases, pandas and spreadsheets write for an empty cell, and what people type for one, in lower case.
NULLS = {"", "NULL", "NaN", "NaT", "<NA>", "#N/A", "\\N"}
TYPED_NULLS = {"null", "none", "nan", "na", "n/a", "-", "\u2013", "\u2014"}
# What a spreadsheet's last row may be called.
TOTALS = {"total", "totals", "grand total", "sum", "average", "mean"}
# What a column of prompt text may be called.
TEXT_WORDS = (
    "prompt input output message completion response reply answer question query transcript conversation content text"
).split()

_SPELLINGS = {"traceid": "trace_id", "taskid": "task_id", "labeled_at": "labelled_at", "labeler": "labeller"}
_NUMBER = re.compile(r"[+-]?(\d{1,9}\.?\d{0,40}|\.\d{1,40})(e[+-]?\d{1,2})?", re.ASCII)


@lru_cache(maxsize=4096)
def column_name(header: str) -> str:
    name = re.sub(r"[\s-]+", "_", header.strip().lstrip("\ufeff").lower()).removeprefix("run.")
    return _SPELLINGS.get(name, name)


def tidy(cell: str) -> str:
    """Without the differences that cannot be seen."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip().strip("\0\x1a\u200b\ufeff")


def number_in(cell: str) -> Decimal | None:
    """With a decimal point or a decimal comma."""
    spelled = cell.lower().replace(",", ".")
    return Decimal(spelled) if _NUMBER.fullmatch(spelled) else None

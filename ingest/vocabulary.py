"""How scores, outcomes and the columns of labels are spelled. The label reader, the load and the macros all read it."""

import re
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

_SPELLINGS = {"traceid": "trace_id", "taskid": "task_id", "labeled_at": "labelled_at", "labeler": "labeller"}
_NUMBER = re.compile(r"[+-]?(\d{1,9}\.?\d{0,40}|\.\d{1,40})(e[+-]?\d{1,2})?", re.ASCII)


@lru_cache(maxsize=4096)
def column_name(header: str) -> str:
    name = re.sub(r"[\s-]+", "_", header.strip().lstrip("\ufeff").lower()).removeprefix("run.")
    return _SPELLINGS.get(name, name)


def number_in(cell: str) -> Decimal | None:
    """With a decimal point or a decimal comma."""
    spelled = cell.lower().replace(",", ".")
    return Decimal(spelled) if _NUMBER.fullmatch(spelled) else None

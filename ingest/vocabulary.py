"""The words that stand for a score or an outcome, in lower case. The label reader and the SQL macros both read them."""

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

"""Knows spanhouse's own tables, saved by `query`. Loaded again, they would pass for labels or spans."""

from collections.abc import Iterable

from .errors import NotAnExport

# Any one of these may be in someone else's table too. Two are not.
_OWN_COLUMNS = frozenset(
    """task_class has_root coordination_seconds calls_without_usage score_name duplicated_input_tokens
    is_from_label is_latest is_raised raised_by label_number ratings
    span_type plan_steps call_number cost_source is_repeat""".split()
)


def check_not_own_output(columns: Iterable[str]) -> None:
    if len(_OWN_COLUMNS.intersection(columns)) > 1:
        raise NotAnExport(
            "it is one of spanhouse's own tables. To use it as labels, keep only trace_id and the columns you filled in"
        )

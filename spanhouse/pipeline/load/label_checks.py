"""Whether a file with a trace id in each row is a label file, and whether its scores are on a scale that we know."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import pyarrow as pa

from spanhouse.errors import did_you_mean
from spanhouse.ingest import Batch, NotAnExport, UnreadableFile, vocabulary
from spanhouse.seeds import run_facts

# The `[scores]` of the settings.
Scores = Mapping[str, Mapping[str, Any]]

# Set beside a score that is a number on the range of `[scores.score]`, and not from 0 to 1.
IS_RATED = "score_is_rated"

# The columns that name the runs of a label that has no trace id.
TASK_COLUMNS = ["task_id", "design", "experiment", "trial", "workload"]

# What a reviewer decides. The other facts, such as `route` and `user_id`, are in many a log too.
_JUDGEMENTS = {"score", "outcome", "failure_class", "failure_stage", "verdict", "blame"}
_BOOKKEEPING = {"trace_id", "flag_id", "kind", "labeller", "labelled_at", "note", "notes", "comment", "comments"}
_OF_LOGS = {"level", "levelname", "log.level", "severity", "logger", "msg", "message", "event", "method", "path"}
_OF_REPORTS = {"cost_usd", "wall_seconds", "model_calls", "succeeded"}
_NAME_IT = "If it does hold labels, give its own path to `build`"


class OnAnotherScale(UnreadableFile):
    """A column of scores has a number outside its range."""


def _is_read(column: str, scores: Scores) -> bool:
    """Whether a column sets anything."""
    return column in run_facts() or column in _judgements(scores) or column.startswith("factor.")


def _judgements(scores: Scores) -> set[str]:
    return _JUDGEMENTS | set(map(vocabulary.column_name, scores))


def check_columns(batch: Batch, scores: Scores, is_vouched_for: bool) -> None:
    """Raises NotAnExport, with the reason, unless the rows are surely labels."""
    columns = batch.label_columns
    if not (others := columns.difference(["trace_id"] if "trace_id" in columns else TASK_COLUMNS)):
        return
    if not any(_is_read(column, scores) for column in others - batch.nested_columns):
        raise NotAnExport(f"it names runs, but has no column that a label sets{_hint(others - _BOOKKEEPING)}")
    if is_vouched_for:
        return
    unknown = {column for column in others - _BOOKKEEPING if not _is_read(column, scores)}
    is_judged = not columns.isdisjoint(_judgements(scores))
    if signs := batch.nested_columns or (unknown & (_OF_LOGS | _OF_REPORTS) if is_judged else unknown):
        raise NotAnExport(f"it may be a log or a report and not labels, as it has {_listed(signs)}. {_NAME_IT}")


def _hint(columns: Collection[str]) -> str:
    for column in sorted(columns):
        if suggestion := did_you_mean(column, _JUDGEMENTS):
            return f". It has '{column}'.{suggestion}"
    name = next(iter(columns)) if len(columns) == 1 else "COLUMN"
    return f", such as score. To read a column of ratings, add [scores.{name}] and its range to spanhouse.toml"


def _listed(columns: Collection[str]) -> str:
    return ", ".join(f"'{column[:40]}'" for column in sorted(columns)[:3])


def with_scales_checked(labels: pa.Table, scores: Scores) -> pa.Table:
    """Raises OnAnotherScale if any number is out of range. Of ratings from 1 to 5, the worst would read as the best."""
    ranges = {"score": [0, 1]} | {vocabulary.column_name(name): scale["range"] for name, scale in scores.items()}
    rows = [dict(cells) for cells in labels["cells"].to_pylist()]
    places, are_numbers = labels["place"].to_pylist(), labels["is_score_a_number"].to_pylist()
    for column, (low, high) in ranges.items():
        # A word or a percentage needs no scale.
        cells = {at: row.get(column, "") for at, row in enumerate(rows) if column != "score" or are_numbers[at]}
        numbers = {at: number for at, cell in cells.items() if (number := vocabulary.number_in(cell)) is not None}
        if outside := [at for at, number in numbers.items() if not low <= float(number) <= high]:
            least, most = float(min(numbers.values())), float(max(numbers.values()))
            raise OnAnotherScale(
                f"{places[outside[0]]}: {column} is not from {low} to {high}, so the whole column may be on another "
                f"scale. It runs from {least:g} to {most:g}. Correct the row, or give the scale in spanhouse.toml, "
                f"such as: {_setting(column, least, most)}"
            )
        if column == "score" and [low, high] != [0, 1]:
            for at in numbers:
                rows[at][IS_RATED] = "true"
    field = labels.schema.field("cells")
    checked = pa.array([list(row.items()) for row in rows], field.type)
    return labels.set_column(labels.schema.get_field_index("cells"), field, checked)


def _setting(column: str, least: float, most: float) -> str:
    high = next((usual for usual in (1, 5, 10, 100) if most <= usual), most)
    low = least if least < 0 else 1 if least >= 1 and high == 5 else 0
    key = column if re.fullmatch(r"\w+", column, re.ASCII) else f'"{column}"'
    return f"[scores.{key}] with range = [{low:g}, {high:g}]"

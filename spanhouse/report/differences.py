"""The panels of paired comparisons: between designs, within classes of task, and between a factor's levels."""

from collections.abc import Callable, Sequence

from spanhouse.answers.metrics import Metric, comparison_metrics, find_metric
from spanhouse.report import marts
from spanhouse.report.charts import Chart, Panel, intervals
from spanhouse.report.marts import Row
from spanhouse.report.sections import Section
from spanhouse.wording import clipped, counted, number, whole

MAX_PAIRS = 24
# For each unit that a metric can have, the unit of its axis, and what puts a difference in that unit.
AXES = {
    "share": ("points of 100", 100),
    "usd": ("USD per 1,000 runs", 1000),
    "tokens": ("tokens per run", 1),
    "seconds": ("seconds", 1),
}
READING = (
    "The first minus the second, with a 95% interval. Few tasks can make one too narrow, so a verdict "
    "also needs an exact test to agree. “None measurable” does not mean equal."
)


def _one_way(section: Section, rows: Sequence[Row], named_by: str) -> list[Row]:
    """The marts hold each pair in both orders. Keep the order in which the highest finding says it."""
    named = [(finding[named_by], finding["baseline"]) for finding in section.findings]

    def preference(row: Row) -> int:
        key = (row["arm" if named_by == "design" else "subject"], row["baseline"])
        return named.index(key) if key in named else len(named)

    baselines: dict[int, str] = {}
    for row in sorted(rows, key=preference):
        baselines.setdefault(row["pair"], row["baseline"])
    return [row for row in rows if baselines[row["pair"]] == row["baseline"]]


def _note(row: Row, scale: float) -> str:
    if row["difference"] is None:
        return str(row["verdict"])
    sign = "+" if row["difference"] > 0 else ""
    return f"{sign}{number(scale * row['difference'], 2)} · {row['verdict']}"


def _drawn_metrics() -> list[Metric]:
    return [metric for metric in comparison_metrics().values() if metric.chart_title]


def _charts(rows: Sequence[Row], metrics: Sequence[Metric], prefix: Callable[[Row], str]) -> list[Chart]:
    charts = []
    for metric in metrics:
        unit, scale = AXES.get(metric.unit, (metric.unit, 1))
        if own := [row for row in rows if row["metric"] == metric.name]:
            labelled = [
                (f"{prefix(row)}{clipped(row['arm'], 30)} vs {clipped(row['baseline'], 30)}", _note(row, scale), row)
                for row in own
            ]
            fewest, most = min(row["tasks"] for row in own), max(row["tasks"] for row in own)
            tasks = counted(most, "task") if fewest == most else f"{whole(fewest)} to {counted(most, 'task')}"
            title, left_out = f"{metric.chart_title}, on {tasks}", max(0, own[0]["pairs_in_all"] - MAX_PAIRS)
            charts.append(intervals(title, f"Difference ({unit})", labelled, scale, left_out))
    return charts


def between_designs(section: Section) -> Panel | None:
    rows = _one_way(section, section.comparisons(marts.DESIGN_COMPARISONS, "''", "design", MAX_PAIRS), "design")
    charts = _charts(rows, _drawn_metrics(), lambda _: "")
    return Panel(READING, charts) if charts else None


def within_classes(section: Section) -> Panel | None:
    rows = _one_way(section, section.comparisons(marts.CLASS_COMPARISONS, "task_class", "design", MAX_PAIRS), "design")
    classes = dict.fromkeys(row["subject"] for row in rows)
    charts = [
        chart | {"title": f"Class {clipped(name, 40)}: {chart['title'].lower()}", "left_out": 0}
        for name in classes
        for chart in _charts([row for row in rows if row["subject"] == name], [find_metric("score")], lambda _: "")
    ]
    if not charts:
        return None
    caption = "The same comparison within each class, where an overall score can hide a gain."
    if (left_out := rows[0]["pairs_in_all"] - MAX_PAIRS) > 0:
        caption += f" Measurable pairs come first; {whole(left_out)} more are in class_comparisons."
    return Panel(caption, charts)


def between_levels(section: Section) -> Panel | None:
    rows = _one_way(section, section.comparisons(marts.FACTOR_EFFECTS, "factor", "level", MAX_PAIRS), "subject")
    charts = _charts(rows, _drawn_metrics(), lambda row: f"{clipped(row['subject'], 30)}: ")
    return Panel(f"With the other factors held equal. {READING}", charts) if charts else None

"""Lists the panels of a section, and says of each that has no data what would supply it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spanhouse.report import breakdowns, differences, distributions
from spanhouse.report.charts import Panel
from spanhouse.report.marts import COVERAGE, Row, UnreadableMartError
from spanhouse.report.sections import Section


@dataclass(frozen=True)
class Topic:
    # What a finding's `chart` says to link here.
    name: str
    title: str
    mart: str
    # The rows of `coverage` that it needs, most basic first.
    needs: tuple[str, ...]
    draw: Callable[[Section], Panel | None]
    # A row of `coverage` without which it is drawn only in part.
    completed_by: str = ""


TOPICS = [
    Topic(
        "plan_lengths", "Plan lengths", "plan_length_histogram", ("plan lengths and re-plans",), breakdowns.plan_lengths
    ),
    Topic("latency", "Latency", "run_distributions", ("latency",), distributions.latency),
    Topic("tokens", "Input tokens", "run_distributions", ("tokens",), distributions.tokens),
    Topic("class_scores", "Scores by class", "class_scores", ("scores",), breakdowns.class_scores),
    Topic("differences", "Paired differences", "design_comparisons", ("comparisons",), differences.between_designs),
    Topic(
        "class_differences",
        "Paired differences by class",
        "class_comparisons",
        ("comparisons", "scores", "classes"),
        differences.within_classes,
    ),
    Topic("factors", "Factor effects", "factor_effects", ("factor effects", "comparisons"), differences.between_levels),
    Topic("stage_input", "Input by stage", "stage_summary", ("tokens",), breakdowns.stage_input, "duplicated input"),
    Topic("stage_cost", "Stage cost against survival", "stage_summary", ("stages",), breakdowns.stage_cost, "survival"),
    Topic("flags", "Flags raised and flags that mattered", "flag_outcomes", ("flags",), breakdowns.flags),
    Topic("tools", "Tools", "tool_usage", ("tools offered",), breakdowns.tools, "tools offered"),
    Topic("failures", "Failures", "failure_composition", (), breakdowns.failures),
    Topic("trends", "Daily trends", "daily_trends", (), distributions.trends),
]


def coverage_of(section: Section) -> list[Row]:
    """Each analysis, over the designs that are shown."""
    try:
        designs = section.by_design(COVERAGE, "position")
    except UnreadableMartError:
        return []
    totals: dict[str, dict[str, Any]] = {}
    for rows in designs.values():
        for row in rows:
            total = totals.setdefault(row["analysis"], row | {"runs": 0, "weighed": 0, "least": 1})
            total["runs"] += row["runs"]
            total["weighed"] += row["share"] * row["runs"]
            if row["share"] < total["least"]:
                total |= {"least": row["share"], "unlock": row["unlock"]}
    return [total | {"share": total["weighed"] / total["runs"]} for total in totals.values() if total["runs"]]


def panel_of(topic: Topic, section: Section, coverage: list[Row]) -> Panel:
    try:
        panel = topic.draw(section)
    except UnreadableMartError as error:
        return Panel(str(error))
    # What would unlock each analysis that no run can answer.
    unlocks = {row["analysis"]: row["unlock"] for row in coverage if row["share"] == 0}
    if panel is None:
        return Panel(next((unlocks[need] for need in topic.needs if need in unlocks), "There is nothing to draw."))
    if topic.completed_by in unlocks:
        panel.caption += f" Unknown here: {topic.completed_by}. {unlocks[topic.completed_by]}"
    return panel

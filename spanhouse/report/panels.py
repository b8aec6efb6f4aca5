"""Lists the panels of a section, and chooses those that are shown as soon as it is opened."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spanhouse.answers.findings import examples_of
from spanhouse.answers.tables import Row
from spanhouse.report import breakdowns, causes, differences, distributions, examples, scores, spending, waste
from spanhouse.report.charts import Panel
from spanhouse.report.marts import COVERAGE, UnreadableMartError
from spanhouse.report.sections import Section
from spanhouse.report.verdicts import answer_of

# The rest are folded away.
FIRST_CHARTS = 6
FIRST_CHARTS_OF_FINDINGS = 9


@dataclass(frozen=True)
class Topic:
    # What a finding's `chart` says to link here.
    name: str
    title: str
    mart: str
    # Given the findings that link here. With none, it draws only if it has something to say.
    draw: Callable[[Section, list[Row]], Panel | None]
    # The runs that it leads to, if no finding does.
    pick: examples.Pick = examples.MOST_INPUT


# What follows an experiment's answer.
EXPERIMENT_TOPICS = [
    Topic("class_scores", "Scores by class", "class_scores", scores.class_scores, examples.LOWEST_SCORE),
    Topic("pass_rates", "Repeated trials", "pass_rates", scores.pass_rates, examples.LOWEST_SCORE),
]
TOPICS = [
    Topic("spend", "Spend by day", "daily_spend", spending.daily, examples.COSTLIEST),
    Topic("failures", "Why runs fail", "failure_causes", causes.failures, examples.FAILED),
    Topic("segments", "Who is affected", "segments", causes.segments, examples.IN_SEGMENT),
    Topic("time", "Where the time goes", "time_composition", causes.time, examples.SLOWEST),
    Topic("input_composition", "What the input is made of", "input_composition", waste.input_composition),
    *EXPERIMENT_TOPICS,
    Topic("cache_misses", "Cache misses by cause", "cache_misses", waste.cache_misses, examples.WORST_MISS),
    Topic("tool_waste", "Tool errors and repeats", "tool_usage", waste.tool_waste, examples.TOOL_FAULTS),
    Topic("call_faults", "Model calls that repeat or fail", "call_health", waste.call_faults, examples.CALL_FAULTS),
    Topic("turns", "Conversations, turn by turn", "turn_costs", waste.turns, examples.LATE_TURN),
    Topic("latency", "Latency", "run_distributions", distributions.latency, examples.SLOWEST),
    Topic("releases", "Releases", "unpaired_comparisons", differences.between_releases, examples.LOWEST_SCORE),
    Topic("stage_input", "Input by stage", "stage_summary", breakdowns.stage_input),
    Topic("stage_cost", "Stage cost against survival", "stage_summary", breakdowns.stage_cost, examples.COSTLIEST),
    Topic("plan_lengths", "Plan lengths", "plan_length_histogram", breakdowns.plan_lengths, examples.LONGEST_PLAN),
    Topic("flags", "Flags raised and flags that mattered", "flag_outcomes", breakdowns.flags, examples.FLAGGED),
    Topic("tools", "Tools", "tool_usage", breakdowns.tools, examples.MOST_TOOLS),
    Topic("tokens", "Input tokens", "run_distributions", distributions.tokens),
    Topic("trends", "Daily trends", "daily_trends", distributions.trends, examples.SLOWEST),
    Topic(
        "differences", "Paired differences", "design_comparisons", differences.between_designs, examples.LOWEST_SCORE
    ),
    Topic(
        "class_differences",
        "Paired differences by class",
        "class_comparisons",
        differences.within_classes,
        examples.LOWEST_SCORE,
    ),
    Topic("factors", "Factor effects", "factor_effects", differences.between_levels, examples.LOWEST_SCORE),
]


@dataclass(frozen=True)
class Drawn:
    topic: Topic
    panel: Panel
    findings: list[Row]
    # Its `trace_ids`, to which `add_examples` adds their `runs`.
    shown: Row


def lay_out(section: Section) -> Row:
    """What the template shows of a section. A mart that cannot be read costs only its own part."""
    drawn, faults, answer = [], [], None
    try:
        answer = answer_of(section)
    except UnreadableMartError as error:
        faults.append(str(error))
    for topic in TOPICS:
        findings = [
            finding
            for finding in section.findings
            if finding["chart"] == topic.name and finding["design"] in (None, *section.designs)
        ]
        try:
            panel = topic.draw(section, findings)
        except UnreadableMartError as error:
            faults.append(str(error))
            continue
        if panel and panel.charts:
            has_examples = any(map(examples_of, findings))
            trace_ids = [] if has_examples else examples.picked_runs(section, topic.pick)
            drawn.append(Drawn(topic, panel, findings, {"trace_ids": trace_ids}))
    is_experiment = answer is not None and answer.is_paired
    chosen = [each for each in drawn if each.topic in EXPERIMENT_TOPICS] if is_experiment else _first(drawn)
    return vars(section) | {
        "summaries": list(section.summaries().values()),
        "answer": answer,
        # Panels of one size share a row.
        "first": sorted(chosen, key=_size),
        "folded": sorted((each for each in drawn if each not in chosen), key=_size),
        "faults": list(dict.fromkeys(faults)),
        "gaps": _gaps(section),
    }


def _first(drawn: list[Drawn]) -> list[Drawn]:
    """Those that findings link to, and then the others, for as long as there is room."""
    first: list[Drawn] = []
    for each in sorted(drawn, key=lambda each: each.findings[0]["number"] if each.findings else float("inf")):
        if sum(map(_size, [*first, each])) <= (FIRST_CHARTS_OF_FINDINGS if each.findings else FIRST_CHARTS):
            first.append(each)
    return first


def _size(drawn: Drawn) -> int:
    return len(drawn.panel.charts)


def _gaps(section: Section) -> list[Row]:
    """Each analysis that some of the runs shown cannot answer, with what would supply it."""
    if not section.reader.can_read(COVERAGE):
        return []
    totals: dict[str, dict[str, Any]] = {}
    for rows in section.by_design(COVERAGE, "position").values():
        for row in filter(lambda row: row["share"] is not None, rows):
            total = totals.setdefault(row["analysis"], row | {"runs": 0, "weighed": 0, "least": 1})
            total["runs"] += row["runs"]
            total["weighed"] += row["share"] * row["runs"]
            if row["share"] < total["least"]:
                total |= {"least": row["share"], "unlock": row["unlock"]}
    return [total | {"share": total["weighed"] / total["runs"]} for total in totals.values() if total["least"] < 1]

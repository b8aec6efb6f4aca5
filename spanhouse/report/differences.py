"""The panels of comparisons: between designs, within classes, between a factor's levels and between releases."""

from collections.abc import Callable, Sequence

from spanhouse.answers.metrics import Metric, comparison_metrics, find_metric, tested_metrics
from spanhouse.answers.tables import Row
from spanhouse.answers.verdicts import MEASURABLE, UNCONFIRMED, verdict_of
from spanhouse.report import marts
from spanhouse.report.charts import Chart, Panel, intervals
from spanhouse.report.marts import Mart
from spanhouse.report.sections import Section
from spanhouse.report.verdicts import with_doubts
from spanhouse.wording import clipped, counted_range, number, whole

MAX_PAIRS = 24
MAX_RELEASES = 8
# For each unit that a metric can have, the unit of its axis, and what puts a difference in that unit.
AXES = {
    "share": ("points of 100", 100),
    "usd": ("USD per 1,000 runs", 1000),
    "tokens": ("tokens per run", 1),
    "seconds": ("seconds", 1),
}
# The metrics that a kind of finding speaks of. Any other kind is marked wherever its pair differs.
FINDING_METRICS = {
    "cheaper_design": ("cost_usd",),
    "slower_tail": ("latency_p50", "latency_p95"),
    "worse_design": ("score", "completion"),
    "factor_effect": ("score",),
}
READING = f"The first minus the second, with a 95% interval. “None measurable” does not mean equal. {UNCONFIRMED}"


def between_designs(section: Section, findings: list[Row]) -> Panel | None:
    rows = _pairs(section, findings, marts.DESIGN_COMPARISONS, "design", "''", "design")
    return Panel(READING, _charts(rows, _drawn_metrics(), lambda _: ""))


def within_classes(section: Section, findings: list[Row]) -> Panel | None:
    rows = _pairs(section, findings, marts.CLASS_COMPARISONS, "class", "task_class", "design")
    classes = dict.fromkeys(row["subject"] for row in rows)
    if len(classes) < (1 if findings else 2):
        return None
    charts = [
        chart | {"title": f"Class {clipped(name)}: {chart['title'].lower()}", "left_out": 0}
        for name in classes
        for chart in _charts([row for row in rows if row["subject"] == name], [find_metric("score")], lambda _: "")
    ]
    caption = f"The same comparison within each class, where an overall score can hide a gain or a loss. {UNCONFIRMED}"
    if (left_out := rows[0]["pairs_in_all"] - MAX_PAIRS) > 0:
        caption += f" Measurable pairs come first; {whole(left_out)} more are in `class_comparisons`."
    return Panel(caption, charts)


def between_levels(section: Section, findings: list[Row]) -> Panel | None:
    rows = _pairs(section, findings, marts.FACTOR_EFFECTS, "factor", "factor", "level")
    charts = _charts(rows, _drawn_metrics(), lambda row: f"{clipped(row['subject'])}: ")
    return Panel(f"With the other factors held equal. {READING}", charts)


def between_releases(section: Section, findings: list[Row]) -> Panel | None:
    rows = section.rows(
        f"""select *, '' as subject, level as arm, runs + baseline_runs as sample
        from {section.reader.source(marts.UNPAIRED)}
        where dimension = 'release' and is_successor and difference is not null
        order by first_day desc, level"""
    )
    named = [finding["subject"] for finding in findings]
    releases = sorted(dict.fromkeys(row["level"] for row in rows), key=lambda release: release not in named)
    shown = [
        row | {"pairs_in_all": len(releases), "findings": _numbers(row, findings, "subject")}
        for row in with_doubts(section, "release", rows)
        if row["level"] in releases[:MAX_RELEASES]
    ]
    if not shown:
        return None
    charts = _charts(shown, list(tested_metrics("release").values()), lambda _: "", "run")
    caveat = max((str(row["caveat"] or "") for row in shown), key=len)
    return Panel(f"Each release minus the one before, with a 95% interval. {caveat} {UNCONFIRMED}", charts)


def _pairs(section: Section, findings: list[Row], mart: Mart, kind: str, subject: str, level: str) -> list[Row]:
    """The rows of an experiment's first pairs, each with `pairs_in_all` and the numbers of its `findings`.

    `level` is the column that is compared with `baseline`, and comes back as `arm`. `subject` is SQL for what the
    pair is about, such as a class or a factor.
    """
    joins = "semi join shown_designs using (workload, experiment)"
    if level == "design":
        joins = """semi join shown_designs using (workload, experiment, design)
            semi join (select * rename (design as baseline) from shown_designs)
                using (workload, experiment, baseline)"""
    # Pairs that differ measurably come first, since findings are about those.
    rows = section.rows(
        f"""select *, max(pair) over (partition by workload, experiment) as pairs_in_all
        from (
            select *,
                dense_rank() over (partition by workload, experiment order by is_undecided, subject, pair_names) as pair
            from (
                select *, {subject} as subject, {level} as arm, tasks as sample,
                    list_sort([baseline, {level}]) as pair_names,
                    not bool_or(metric = 'score' and verdict = 'better')
                        over (partition by workload, experiment, subject, pair_names) as is_undecided
                from {section.reader.source(mart)} {joins}
                where tasks > 0 or verdict = 'confounded'
            )
        )
        qualify pair <= {MAX_PAIRS}
        order by subject, pair_names, baseline"""
    )
    # The marts hold each pair in both orders. Keep the order in which the highest finding says it.
    ordered: dict[int, tuple[str, str]] = {}
    for finding in [*findings, None]:
        for row in rows:
            if finding is None or (_is_about(finding, row, "design") and finding["baseline"] == row["baseline"]):
                ordered.setdefault(row["pair"], (row["arm"], row["baseline"]))
    one_way = [row for row in rows if ordered[row["pair"]] == (row["arm"], row["baseline"])]
    return [row | {"findings": _numbers(row, findings, "design")} for row in with_doubts(section, kind, one_way)]


def _is_about(finding: Row, row: Row, arm: str) -> bool:
    """`arm` is the finding's column that names what it compares with its baseline. A factor's finding has none."""
    pair = {row["arm"], row["baseline"]}
    is_subject = not row["subject"] or row["subject"] == finding["subject"]
    is_arm = finding[arm] is None or {finding[arm], finding["baseline"]} == pair
    return is_subject and is_arm and finding["baseline"] in pair


def _numbers(row: Row, findings: list[Row], arm: str) -> list[int]:
    return [
        finding["number"]
        for finding in findings
        if verdict_of(row) in MEASURABLE
        and row["metric"] in FINDING_METRICS.get(finding["kind"], [row["metric"]])
        and _is_about(finding, row, arm)
    ]


def _note(row: Row, scale: float) -> str:
    if row["difference"] is None:
        return str(row["verdict"])
    sign = "+" if row["difference"] > 0 else ""
    return f"{sign}{number(scale * row['difference'], 2)} · {verdict_of(row)}"


def _drawn_metrics() -> list[Metric]:
    return [metric for metric in comparison_metrics().values() if metric.chart_title]


def _charts(
    rows: Sequence[Row], metrics: Sequence[Metric], prefix: Callable[[Row], str], noun: str = "task"
) -> list[Chart]:
    """A chart for each metric on which anything differs at all."""
    charts = []
    for metric in metrics:
        unit, scale = AXES.get(metric.unit, (metric.unit, 1))
        own: list[Row] = [
            row
            | {"label": f"{prefix(row)}{clipped(row['arm'])} vs {clipped(row['baseline'])}", "note": _note(row, scale)}
            | {"verdict": verdict_of(row)}
            for row in rows
            if row["metric"] == metric.name
        ]
        if any(row["difference"] or row["ci_low"] or row["verdict"] == "confounded" for row in own):
            sample = counted_range([row["sample"] for row in own], noun)
            left_out = own[0]["pairs_in_all"] - len({(row["subject"], row["arm"], row["baseline"]) for row in rows})
            title = f"{metric.chart_title or metric.label}, on {sample}"
            charts.append(intervals(title, f"Difference ({unit})", own, scale, left_out))
    return charts

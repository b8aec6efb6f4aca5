"""Why runs fail, where the time goes and who is affected: for the whole page, and as panels."""

from collections.abc import Mapping, Sequence

from spanhouse.answers.tables import Row
from spanhouse.db.connections import records
from spanhouse.names import name_or_stand_in
from spanhouse.report import marts
from spanhouse.report.charts import Chart, Marker, Panel, Series, about_design, bars, is_one_bar, naming, scaled
from spanhouse.report.marts import MartReader, with_names_only
from spanhouse.report.sections import Section
from spanhouse.wording import counted, name_in_sentence, percent, seconds

MAX_ROWS_AT_TOP = 4
MIN_SHARE_AT_TOP = 0.01
MAX_WAITS = 8
MAX_AFFECTED = 3
# What is left to say of a failure that has no class and no type of error.
OUTCOMES = {
    "completed": "Completed, with too low a score",
    "halted": "Halted",
    "failed": "Failed, with no type of error",
    None: "No root span, and so no outcome",
}
WAITS = {
    "model": "Model calls",
    "tool": "Tools",
    "retry": "Retrying",
    "person": "Waiting for a person",
    "queue": "The queue",
    "other": "Between calls",
}
FAILURE_SERIES: list[Series] = [
    ("Visible failure", "blue", lambda row: row["runs"] - row["silent_runs"]),
    ("Silent: the run reported success", "orange", lambda row: row["silent_runs"]),
]


def whole_failures(reader: MartReader) -> list[Chart]:
    """A run with no root has no outcome, and is not among the failures that the top of the page counts."""
    rows = records(
        reader.views.connection,
        f"""select cause, failure_class, failure_type, outcome, sum(runs - rootless_runs)::bigint as runs,
            least(sum(silent_runs), sum(runs - rootless_runs))::bigint as silent_runs
        from {reader.source_or_empty(marts.FAILURES)} as causes
        group by all having sum(causes.runs - rootless_runs) > 0 order by runs desc, 1, 2, 3, 4""",
    )
    every_run = sum(row["runs"] for row in rows)
    shown = [with_names_only(row) | {"share": row["runs"] / every_run} for row in rows[:MAX_ROWS_AT_TOP]]
    charts = _failure_bars({"Why runs fail": shown}) if rows else []
    return [
        chart | {"left_out": len(rows) - len(shown), "mart": "failure_causes", "panel": "failures"} for chart in charts
    ]


def failures(section: Section, findings: list[Row]) -> Panel | None:
    def marker(row: Row) -> list[int]:
        unclassed = [each for each in about_design(findings, row["design"]) if each["subject"] is None]
        silent = [each["number"] for each in unclassed if each["kind"] == "silent_failures" and row["silent_runs"]]
        return naming(findings, "cause")(row) + silent

    designs = section.by_design(marts.FAILURES, "runs desc, failure_class, failure_type, outcome, cause")
    caption = "The runs that did not succeed: by class or, with none, by what they ended on."
    return Panel(caption, _failure_bars(designs, marker))


def _failure_bars(rows: Mapping[str, Sequence[Row]], marker: Marker = lambda _: []) -> list[Chart]:
    def note(row: Row) -> str:
        return f"{counted(row['runs'], 'run')} · {percent(row['share'])}"

    return bars(rows, "Runs", _cause, note, FAILURE_SERIES, marker)


def _cause(row: Row) -> str:
    ending = row["failure_class"] or OUTCOMES.get(row["outcome"], row["outcome"])
    if row["failure_type"]:
        ending = f"Error: {row['failure_type']}"
    says_more = row["cause"] not in (None, row["failure_class"], row["failure_type"])
    return f"{row['cause']} ({ending})" if says_more else str(ending)


def whole_time(reader: MartReader) -> list[Chart]:
    """A design's shares allow for sampling, and are weighed by the seconds of its exported runs."""
    rows = records(
        reader.views.connection,
        f"""select kind, if(kind = 'tool', subject, null) as subject, sum(seconds) / sum(sum(seconds)) over () as share
        from (
            select kind, subject, share * sum(seconds) over (partition by workload, experiment, design) as seconds
            from {reader.source_or_empty(marts.TIME)}
        )
        group by 1, 2 having sum(seconds) > 0 order by share desc, 1, 2""",
    )
    shown = [with_names_only(row) for row in rows[:MAX_ROWS_AT_TOP] if row["share"] >= MIN_SHARE_AT_TOP]
    charts = _time_bars({"Where the time goes": shown}) if shown and len(rows) > 1 else []
    return [
        chart | {"left_out": len(rows) - len(shown), "mart": "time_composition", "panel": "time"} for chart in charts
    ]


def time(section: Section, findings: list[Row]) -> Panel | None:
    def marker(row: Row) -> list[int]:
        step = "retry" if row["kind"] == "retry" else row["subject"]
        return [finding["number"] for finding in about_design(findings, row["design"]) if finding["subject"] == step]

    designs = section.by_design(marts.TIME, "share desc, kind, subject", MAX_WAITS)
    if not findings and is_one_bar(designs):
        return None
    return Panel("Each second of a run counts once, for what the run was waiting on.", _time_bars(designs, marker))


def _time_bars(rows: Mapping[str, Sequence[Row]], marker: Marker = lambda _: []) -> list[Chart]:
    def label(row: Row) -> str:
        if row["kind"] in ("model", "tool") and row["subject"]:
            return f"{row['kind'].capitalize()} {row['subject']}"
        return ": ".join(filter(None, [WAITS.get(row["kind"], row["kind"]), row["subject"]]))

    series: Series = ("Share (%)", "slate", lambda row: scaled(row["share"], 100))
    return bars(
        rows, "Share of the runs' time (%)", label, lambda row: percent(row["share"]), [series], marker, top=100
    )


def affected(reader: MartReader) -> list[str]:
    """A sentence for each of the worst segments of production."""
    rows = records(
        reader.views.connection,
        f"""select * from {reader.source_or_empty(marts.SEGMENTS)} where experiment = 'production'
        order by metric, (figure - others_figure) * runs desc, workload, design, subject limit {MAX_AFFECTED}""",
    )
    return [
        f"In {name_in_sentence(row['workload'])}, the {counted(row['runs'], 'run')} with "
        f"{name_in_sentence(name_or_stand_in(row['subject']))}: {_gap(row)} for the others."
        for row in rows
    ]


def segments(section: Section, findings: list[Row]) -> Panel | None:
    charts = []
    for metric, axis, scale in (("failure_rate", "Runs that fail (%)", 100), ("latency", "Typical seconds a run", 1)):
        designs = section.by_design(marts.SEGMENTS, "runs desc, subject", query=f"from mart where metric = '{metric}'")
        charts += bars(
            designs,
            axis,
            lambda row: row["subject"],
            lambda row: f"{_gap(row)} · {counted(row['runs'], 'run')}",
            [_scaled("These runs", "orange", "figure", scale), _scaled("The others", "grey", "others_figure", scale)],
            naming(findings, "subject"),
            is_stacked=False,
        )
    return Panel("Each gap is beyond chance. Something else about these runs may be its cause.", charts)


def _scaled(name: str, colour: str, column: str, scale: float) -> Series:
    return name, colour, lambda row: scaled(row[column], scale)


def _gap(row: Row) -> str:
    if row["metric"] == "latency":
        return f"{seconds(row['figure'])} a run, against {seconds(row['others_figure'])}"
    return f"{percent(row['figure'])} fail, against {percent(row['others_figure'])}"

"""The panels that break each design down: by plan length, class, stage, flag, tool and failure."""

from spanhouse.report import marts
from spanhouse.report.charts import MAX_ROWS, Panel, bars
from spanhouse.report.marts import Row
from spanhouse.report.sections import Section
from spanhouse.wording import Number, counted, number, percent, whole


def _times_100(share: Number) -> float | None:
    return None if share is None else 100 * float(share)


def plan_lengths(section: Section) -> Panel | None:
    designs = section.by_design(marts.PLAN_LENGTHS, "plan_length")
    charts = bars(
        designs,
        "Share of first plans (%)",
        lambda row: "1 step" if row["plan_length"] == "1" else f"{row['plan_length']} steps",
        lambda row: f"{percent(row['pct'] / 100)} · {counted(row['runs'], 'run')}",
        [("Plans", "blue", lambda row: row["pct"])],
        top=100,
    )
    return Panel("What the planner did, which is not always what the task needed.", charts) if charts else None


def class_scores(section: Section) -> Panel | None:
    designs = {
        design: sorted(rows, key=lambda row: (row["task_class"] is None, row["task_class"]))
        for design, rows in section.by_design(marts.CLASS_SCORES, "runs desc, task_class", MAX_ROWS).items()
        if any(row["scored_runs"] for row in rows)
    }
    if not designs:
        return None
    charts = bars(
        designs,
        "Mean score (points of 100)",
        lambda row: "No class" if row["task_class"] is None else f"Class {row['task_class']}",
        lambda row: f"{number(_times_100(row['mean_score']))} · {percent(row['share'])} of runs",
        [("Score", "blue", lambda row: _times_100(row["mean_score"]))],
        top=100,
    )
    return Panel("Unless run.class is set, a task's class is the length of its usual plan.", charts)


def _input_parts(row: Row) -> Row:
    """Tokens per run, in parts that add up to the stage's input."""
    cached, duplicated = row["cache_read_tokens"] or 0, row["uncached_duplicated_tokens"] or 0
    rest = "new" if row["measured_input_tokens"] == row["input_tokens"] else "unmeasured"
    parts = {"new": 0, "unmeasured": 0, "cached": cached, "duplicated": duplicated}
    parts[rest] = max(0, row["input_tokens"] - cached - duplicated)
    return row | {name: tokens / row["runs"] for name, tokens in parts.items()}


def _input_note(row: Row) -> str:
    if not row["calls"]:
        return "no calls"
    return number(None if row["input_tokens"] is None else row["input_tokens"] / row["runs"])


def stage_input(section: Section) -> Panel | None:
    stages = section.by_design(marts.STAGE_INPUT, "position, stage", MAX_ROWS)
    designs = {
        design: [_input_parts(row) if row["input_tokens"] is not None else row for row in rows]
        for design, rows in stages.items()
        if any(row["input_tokens"] for row in rows)
    }
    charts = bars(
        designs,
        "Reported input tokens per run",
        lambda row: row["stage"] or "No stage",
        _input_note,
        [
            ("New", "blue", lambda row: row.get("new")),
            ("New or not measured", "grey", lambda row: row.get("unmeasured")),
            ("Duplicated", "orange", lambda row: row.get("duplicated")),
            ("Cached", "green", lambda row: row.get("cached")),
        ],
    )
    caption = "Duplicated input was sent earlier in the run, by any stage, and was not read from a cache."
    return Panel(caption, charts) if charts else None


def stage_cost(section: Section) -> Panel | None:
    designs = {
        design: rows
        for design, rows in section.by_design(marts.STAGE_COST, "position, stage", MAX_ROWS).items()
        if len(rows) > 1
    }
    charts = bars(
        designs,
        "Share of the design's cost, or of the stage's output (%)",
        lambda row: row["stage"] or "No stage",
        lambda row: f"cost {percent(row['cost_share'])} · survival {percent(row['survival'])}",
        [
            ("Cost", "blue", lambda row: _times_100(row["cost_share"])),
            ("Survival", "orange", lambda row: _times_100(row["survival"])),
            ("Restated", "grey", lambda row: _times_100(row["restated"])),
        ],
        top=100,
        is_stacked=False,
    )
    caption = "Survival is output found word for word in the next stage's output; restated, in the one before."
    return Panel(caption, charts) if charts else None


def flags(section: Section) -> Panel | None:
    charts = bars(
        section.by_design(marts.FLAGS, "raised desc, kind", MAX_ROWS),
        "Flags",
        lambda row: row["kind"] or "No kind",
        lambda row: (
            (whole(row["raised"]) if row["changed"] is None else f"{whole(row['changed'])} of {whole(row['raised'])}")
            + (f" · {whole(row['false_positives'])} false" if row["false_positives"] else "")
            + (f" · worth {number(row['value'])}" if row["changed"] else "")
        ),
        [
            ("Changed the outcome", "blue", lambda row: row["changed"]),
            ("No recorded effect", "grey", lambda row: max(0, row["raised"] - (row["changed"] or 0))),
        ],
    )
    return Panel("Worth is in the unit of the totals, and leaves out false positives.", charts) if charts else None


def tools(section: Section) -> Panel | None:
    charts = bars(
        section.by_design(marts.TOOLS, "calls > 0, calls desc, tool", MAX_ROWS),
        "Calls",
        lambda row: row["tool"],
        lambda row: (
            counted(row["calls"], "call")
            + (f" · offered in {counted(row['offered_runs'], 'run')}" if row["offered_runs"] else "")
        ),
        [
            ("No error", "blue", lambda row: row["calls"] - row["errors"]),
            ("Error", "orange", lambda row: row["errors"]),
        ],
    )
    return (
        Panel(
            "Tools that never ran come first. A schema for structured output is offered as a tool and never runs.",
            charts,
        )
        if charts
        else None
    )


def failures(section: Section) -> Panel:
    charts = bars(
        section.by_design(marts.FAILURES, "runs desc, failure_class", MAX_ROWS),
        "Share of all the design's runs (%)",
        lambda row: row["failure_class"] or "No class",
        lambda row: f"{counted(row['runs'], 'run')} · {percent(row['share'])} of failures",
        [
            ("Visible", "blue", lambda row: 100 * row["ceiling_gain"] * (1 - row["silent_runs"] / row["runs"])),
            ("Silent", "orange", lambda row: 100 * row["ceiling_gain"] * row["silent_runs"] / row["runs"]),
        ],
    )
    return (
        Panel("The runs that did not succeed, by class.", charts)
        if charts
        else Panel("No run is known to have failed.")
    )

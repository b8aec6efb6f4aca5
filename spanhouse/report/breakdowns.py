"""The panels that break each design down: by plan length, stage, flag and tool."""

from spanhouse.answers.tables import Row
from spanhouse.report import marts
from spanhouse.report.charts import Panel, Series, about_design, bars, is_one_bar, naming, scaled
from spanhouse.report.sections import Section
from spanhouse.wording import counted, number, percent, whole


def plan_lengths(section: Section, findings: list[Row]) -> Panel | None:
    def marker(row: Row) -> list[int]:
        own = about_design(findings, row["design"]) if row["plan_length"] == "1" else []
        return [finding["number"] for finding in own]

    charts = bars(
        section.by_design(marts.PLAN_LENGTHS, "plan_length"),
        "Share of first plans (%)",
        lambda row: "1 step" if row["plan_length"] == "1" else f"{row['plan_length']} steps",
        lambda row: f"{percent(row['pct'] / 100)} · {counted(row['runs'], 'run')}",
        [("Share (%)", "blue", lambda row: row["pct"])],
        marker,
        top=100,
    )
    return Panel("What the planner did, which is not always what the task needed.", charts)


def _input_parts(row: Row) -> Row:
    """Tokens per run, in parts that add up to the stage's input."""
    cached, duplicated = row["estimated_cache_read_tokens"] or 0, row["estimated_uncached_duplicated_tokens"] or 0
    rest = "new" if row["measured_input_tokens"] == row["input_tokens"] else "unmeasured"
    parts = {"new": 0, "unmeasured": 0, "cached": cached, "duplicated": duplicated}
    parts[rest] = max(0, row["estimated_input_tokens"] - cached - duplicated)
    return row | {name: tokens / row["estimated_runs"] for name, tokens in parts.items()}


def _input_note(row: Row) -> str:
    if not row["calls"]:
        return "no calls"
    return number(None if row["input_tokens"] is None else row["estimated_input_tokens"] / row["estimated_runs"])


def stage_input(section: Section, findings: list[Row]) -> Panel | None:
    designs = {
        design: [_input_parts(row) if row["input_tokens"] is not None else row for row in rows]
        for design, rows in section.by_design(marts.STAGE_INPUT, "position, stage").items()
        if any(row["input_tokens"] for row in rows)
    }
    if is_one_bar(designs) and not findings and not any(rows[0]["duplicated"] for rows in designs.values()):
        return None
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
        naming(findings, "stage"),
    )
    return Panel("Duplicated input was sent earlier in the run, by any stage, and was not read from a cache.", charts)


def _stage_note(row: Row) -> str:
    figures = {"cost": row["cost_share"], "survival": row["survival"], "restated": row["restated"]}
    return " · ".join(f"{name} {percent(share)}" for name, share in figures.items() if share is not None)


def stage_cost(section: Section, findings: list[Row]) -> Panel | None:
    designs = {
        design: rows
        for design, rows in section.by_design(marts.STAGE_COST, "position, stage").items()
        if about_design(findings, design) or (len(rows) > 1 and any(map(_stage_note, rows)))
    }
    charts = bars(
        designs,
        "Share of the cost, or of the stage's output (%)",
        lambda row: row["stage"] or "No stage",
        _stage_note,
        [
            ("Cost", "blue", lambda row: scaled(row["cost_share"], 100)),
            ("Survival", "orange", lambda row: scaled(row["survival"], 100)),
            ("Restated", "grey", lambda row: scaled(row["restated"], 100)),
        ],
        naming(findings, "stage"),
        top=100,
        is_stacked=False,
    )
    return Panel("Survival is output found word for word in the next stage's; restated, in the one before.", charts)


def flags(section: Section, findings: list[Row]) -> Panel | None:
    charts = bars(
        section.by_design(marts.FLAGS, "raised desc, kind"),
        "Flags",
        lambda row: row["kind"] or "No kind",
        lambda row: (
            (whole(row["raised"]) if row["changed"] is None else f"{whole(row['changed'])} of {whole(row['raised'])}")
            + (f" · {whole(row['false_positives'])} false" if row["false_positives"] else "")
            + (f" · worth {number(row['value'])}" if row["changed"] and row["value"] is not None else "")
        ),
        [
            ("Changed the outcome", "blue", lambda row: row["changed"]),
            ("No recorded effect", "grey", lambda row: max(0, row["raised"] - (row["changed"] or 0))),
        ],
        naming(findings, "kind"),
    )
    return Panel("Worth is in the unit of the totals, and leaves out false positives.", charts)


def _tool_note(row: Row) -> str:
    if row["unrun_runs"] and not row["calls"]:
        return f"a hand-off or structured output, in {counted(row['unrun_runs'], 'run')}"
    use = counted(row["calls"], "call") if row["calls"] else "never called"
    return use + (f" · offered in {counted(row['offered_runs'], 'run')}" if row["offered_runs"] else "")


def tools(section: Section, findings: list[Row]) -> Panel | None:
    def marker(row: Row) -> list[int]:
        # The finding's headline names only the first few.
        own = [] if row["calls"] or row["unrun_runs"] else about_design(findings, row["design"])
        unused = [finding["number"] for finding in own if finding["kind"] == "unused_tools"]
        return sorted({*unused, *naming(findings, "tool")(row)})

    designs = section.by_design(marts.TOOLS, "calls desc, tool")
    if is_one_bar(designs) and not findings:
        return None
    calls: Series = ("Calls", "blue", lambda row: row["calls"])
    return Panel("", bars(designs, "Calls", lambda row: row["tool"], _tool_note, [calls], marker))

"""The panels that show how runs are spread: over latency, over tokens and over days."""

from collections.abc import Callable

from spanhouse.report import marts
from spanhouse.report.charts import Chart, Panel, histogram, lines
from spanhouse.report.sections import Section
from spanhouse.wording import Number, number, seconds

MAX_DAYS = 90
# A commitment further out than this many times the bins' range would squeeze them into a corner.
COMMITMENT_REACH = 4
# Each chart's column, title and axis, and what puts the column in the axis's unit.
TRENDS = [
    ("runs", "Runs", "Runs per day", 1),
    ("success_rate", "Success", "Share of runs (%)", 100),
    ("latency_p95", "Latency at p95", "Seconds", 1),
    ("cost_per_run_usd", "Cost of priced runs", "USD per 1,000 runs", 1000),
]


def _histograms(section: Section, measure: str, prefix: str, axis: str, say: Callable[[Number], str]) -> list[Chart]:
    designs = {
        design: bins
        for design, rows in section.by_design(marts.DISTRIBUTIONS, "bin_start").items()
        if (bins := [row for row in rows if row["measure"] == measure])
    }
    count = max((round(bins[-1]["bin_start"] / bins[-1]["bin_width"]) + 1 for bins in designs.values()), default=0)
    summaries, charts = section.each_design(marts.SUMMARY), []
    for design, bins in designs.items():
        summary = summaries[design]
        marks = [(f"{name} {say(summary[f'{prefix}_{name}'])}", summary[f"{prefix}_{name}"]) for name in ("p50", "p95")]
        if measure == "wall_seconds" and (commitment := summary["commitment_seconds"]) is not None:
            marks.append((f"commitment {say(commitment)}", commitment))
        reach = COMMITMENT_REACH * count * bins[0]["bin_width"]
        charts.append(histogram(design, axis, bins, count, marks) | {"reach": reach})
    return charts


def _overflow(charts: list[Chart]) -> str:
    has_open_bin = any(chart["openBin"] is not None for chart in charts)
    return " The last bar also holds every run beyond it." if has_open_bin else ""


def latency(section: Section) -> Panel | None:
    charts = _histograms(section, "wall_seconds", "latency", "Seconds from arrival to end", seconds)
    has_commitment = any(row["commitment_seconds"] is not None for row in section.each_design(marts.SUMMARY).values())
    hint = "" if has_commitment else " Set the var commitment_seconds to draw a commitment."
    return Panel(f"Every timed run, whatever its outcome.{_overflow(charts)}{hint}", charts) if charts else None


def tokens(section: Section) -> Panel | None:
    charts = _histograms(section, "input_tokens", "input_tokens", "Input tokens per run", number)
    return (
        Panel(f"Every run that reports usage, cached tokens included.{_overflow(charts)}", charts) if charts else None
    )


def trends(section: Section) -> Panel:
    designs = section.by_design(marts.TRENDS, "day desc", MAX_DAYS + 1)
    rows = {(design, row["day"]): row for design, own in designs.items() for row in own}
    every_day = sorted({day for _, day in rows if day is not None})
    if len(every_day) < 3:
        return Panel("They need runs on three days or more.")
    days, charts = every_day[-MAX_DAYS:], []
    for column, title, axis, scale in TRENDS:
        found = {key: scale * row[column] for key, row in rows.items() if row[column] is not None}
        if found:
            values = {design: [found.get((design, day)) for day in days] for design in designs}
            charts.append(lines(title, axis, days, values))
    shown = f"The last {MAX_DAYS} days" if len(every_day) > MAX_DAYS else "The days"
    return Panel(f"{shown} on which runs started. A day with few runs swings by chance.", charts)

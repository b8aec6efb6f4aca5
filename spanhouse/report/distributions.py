"""The panels that show how runs are spread: over latency, over tokens and over days."""

from collections.abc import Callable

from spanhouse.answers.tables import Row
from spanhouse.report import marts
from spanhouse.report.charts import MAX_DAYS, Chart, Panel, about_design, by_step, calendar, histogram, lines, plotted
from spanhouse.report.sections import Section
from spanhouse.wording import Number, number, seconds

# Fewer runs have no shape to show.
MIN_HISTOGRAM_RUNS = 20
# A commitment further out than this many times the bins' range would squeeze them into a corner.
COMMITMENT_REACH = 4
# Each chart's column, title and axis, and what puts the column in the axis's unit.
TRENDS = [
    ("runs", "Runs", "Runs per day", 1),
    ("success_rate", "Success", "Share of runs (%)", 100),
    ("latency_p95", "Latency at p95", "Seconds", 1),
    ("cost_per_run_usd", "Cost of priced runs", "USD per 1,000 runs", 1000),
]


def _histograms(
    section: Section, findings: list[Row], measure: str, prefix: str, axis: str, say: Callable[[Number], str]
) -> list[Chart]:
    if section.totals["runs"] < MIN_HISTOGRAM_RUNS and not findings:
        return []
    designs = section.by_design(marts.DISTRIBUTIONS, "bin_start", 1000, f"from mart where measure = '{measure}'")
    count = max((round(bins[-1]["bin_start"] / bins[-1]["bin_width"]) + 1 for bins in designs.values()), default=0)
    summaries, charts = section.summaries(), []
    for design, bins in designs.items():
        summary = summaries[design]
        marks = [(f"{name} {say(summary[f'{prefix}_{name}'])}", summary[f"{prefix}_{name}"]) for name in ("p50", "p95")]
        if measure == "wall_seconds" and (commitment := summary["commitment_seconds"]) is not None:
            marks.append((f"commitment {say(commitment)}", commitment))
        reach = COMMITMENT_REACH * count * bins[0]["bin_width"]
        numbers = [finding["number"] for finding in about_design(findings, design)]
        charts.append(
            histogram(design, axis, _in_shape_of_traffic(bins), count, marks) | {"reach": reach, "findings": numbers}
        )
    return charts


def _in_shape_of_traffic(bins: list[Row]) -> list[Row]:
    """The exported runs, shared among the bins by weight, so that the bars agree with the percentiles."""
    runs, traffic = (sum(row[column] for row in bins) for column in ("runs", "estimated_runs"))
    return [
        row | {column: plotted(row[f"estimated_{column}"] * runs / traffic) for column in ("runs", "replanned_runs")}
        for row in bins
    ]


def _overflow(charts: list[Chart]) -> str:
    has_open_bin = any(chart["openBin"] is not None for chart in charts)
    return " The last bar also holds every run beyond it." if has_open_bin else ""


def latency(section: Section, findings: list[Row]) -> Panel | None:
    charts = _histograms(section, findings, "wall_seconds", "latency", "Seconds from arrival to end", seconds)
    has_commitment = any(row["commitment_seconds"] is not None for row in section.summaries().values())
    hint = "" if has_commitment else " Set the var `commitment_seconds` to draw a commitment."
    return Panel(f"Every timed run, whatever its outcome.{_overflow(charts)}{hint}", charts)


def tokens(section: Section, findings: list[Row]) -> Panel | None:
    charts = _histograms(section, findings, "input_tokens", "input_tokens", "Input tokens per run", number)
    return Panel(f"Every run that reports usage, cached tokens included.{_overflow(charts)}", charts)


def trends(section: Section, findings: list[Row]) -> Panel | None:
    designs = section.by_design(marts.TRENDS, "day desc", MAX_DAYS + 1)
    busy_days = {row["day"] for rows in designs.values() for row in rows if row["day"]}
    days = calendar(busy_days)
    if len(days) < 3 and not findings:
        return None
    charts = []
    for column, title, axis, scale in TRENDS:
        series = by_step(section.designs, designs, "day", days, column, scale)
        if column == "runs":
            # On a day with no row there were no runs, which is known. Their latency is not.
            series = [(name, colour, [value or 0 for value in values]) for name, colour, values in series]
        if series:
            charts.append(lines(title, axis, "Day (UTC)", days, series))
    shown = f"The last {MAX_DAYS} days. " if busy_days - set(days) else ""
    return Panel(f"{shown}A line breaks on a day with no runs, and a day with few swings by chance.", charts)

"""Lays a comparison out for a terminal or a pull request."""

from collections.abc import Callable
from typing import TextIO

from spanhouse.answers.compare import Comparison, Record
from spanhouse.output import WRITERS, escape_markdown, printable

Show = Callable[[float, str], str]


def _share(value: float, sign: str) -> str:
    return f"{100 * value:{sign}.1f}{' pt' if sign else '%'}"


def _money(value: float, sign: str) -> str:
    return f"{sign and '+-'[value < 0]}${abs(value):,.{2 if abs(value) >= 1 else 5}f}"


def _count(value: float, sign: str) -> str:
    return f"{value:{sign},.0f}"


def _seconds(value: float, sign: str) -> str:
    return f"{value:{sign},.2f} s"


# The label, how it is written, and the column of design_summary that gives it over all runs.
METRICS: dict[str, tuple[str, Show, str]] = {
    "score": ("Score", _share, "mean_score"),
    "completion": ("Completion", _share, "completion_rate"),
    "cost_usd": ("Cost per run", _money, ""),
    "input_tokens": ("Input tokens", _count, "input_tokens_mean"),
    "wall_seconds": ("Latency, mean", _seconds, "latency_mean"),
    "latency_p50": ("Latency, p50", _seconds, "latency_p50"),
    "latency_p95": ("Latency, p95", _seconds, "latency_p95"),
    "latency_p99": ("Latency, p99", _seconds, "latency_p99"),
}
OVER_ALL_RUNS: list[tuple[str, Show, str]] = [
    ("Runs", _count, "runs"),
    ("Cost per success", _money, "cost_per_success_usd"),
    ("Cost per 1,000 runs", _money, "cost_per_thousand_runs_usd"),
    *((f"Input tokens, p{rank}", _count, f"input_tokens_p{rank}") for rank in (50, 95, 99)),
    ("Silent failures", _count, "silent_failures"),
]


def write_comparison(found: Comparison, form: str, out: TextIO) -> None:
    is_markdown = form == "markdown"
    escape, table = (escape_markdown, WRITERS["markdown"]) if is_markdown else (printable, WRITERS["table"])
    arms = [found.baseline, found.design]
    paired_header = [*arms, "difference", "95% interval", "tasks", "verdict"]

    def section(title: str, header: list[str], rows: list[list[object]]) -> None:
        if rows:
            out.write(f"\n**{title}**\n\n" if is_markdown else f"\n{title}\n")
            table(header, rows, out)

    title = escape(f"{found.design} against {found.baseline} in {found.workload} / {found.experiment}")
    out.write(f"### {title}\n" if is_markdown else f"{title}\n")
    paired = [row for row in found.metrics if row["tasks"]]
    section("Paired by task", ["", *paired_header], [[METRICS[row["metric"]][0], *_paired(row)] for row in paired])
    for metric in {row["metric"] for row in found.classes}:
        rows = [[row["task_class"], *_paired(row)] for row in found.classes if row["tasks"]]
        section(f"{METRICS[metric][0]} by class", ["class", *paired_header], rows)
    unpaired = [line for name, line in METRICS.items() if line[2] and name not in {row["metric"] for row in paired}]
    overall: list[list[object]] = [
        [label, *(_shown(show, summary[column]) for summary in found.summaries)]
        for label, show, column in (*OVER_ALL_RUNS, *unpaired)
    ]
    section("Over all runs", ["", *arms], overall)
    failures = [
        [row["failure_class"] or "(no class)", row["baseline_runs"], row["design_runs"]] for row in found.failures
    ]
    section("Failures", ["class", *arms], failures)
    if found.cautions:
        out.write("\n**Read with care**\n\n" if is_markdown else "\nRead with care\n")
        out.writelines(f"- {escape(caution)}\n" for caution in found.cautions)


def _paired(row: Record) -> list[object]:
    show = METRICS[row["metric"]][1]
    interval = "unknown" if row["ci_low"] is None else f"{show(row['ci_low'], '+')} to {show(row['ci_high'], '+')}"
    values = [_shown(show, row["baseline_value"]), _shown(show, row["design_value"]), show(row["difference"], "+")]
    return [*values, interval, row["tasks"], row["verdict"]]


def _shown(show: Show, value: float | None) -> str:
    return "unknown" if value is None else show(value, "")

"""Lays comparisons out for a terminal or a pull request."""

from collections.abc import Sequence
from typing import TextIO

from spanhouse.answers.compare import Comparison
from spanhouse.answers.gate import Gate
from spanhouse.answers.metrics import find_metric
from spanhouse.answers.tables import Row
from spanhouse.answers.verdicts import verdict_of
from spanhouse.cli.findings_text import as_markdown_sentence
from spanhouse.cli.rows import write_markdown, write_table
from spanhouse.cli.task_lists import task_tables
from spanhouse.escaping import escape_markdown, printable
from spanhouse.slices.choice import Slice
from spanhouse.wording import UNKNOWN, measurement


def write_comparisons(
    comparisons: Sequence[Comparison],
    gate: Gate | None,
    chosen: Slice,
    store_option: Sequence[str],
    form: str,
    out: TextIO,
) -> None:
    for number, comparison in enumerate(comparisons):
        if number > 0:
            out.write("\n")
        _write_comparison(comparison, chosen, store_option, form == "markdown", out)
    if gate:
        _write_gate(gate, out)


def _write_gate(gate: Gate, out: TextIO) -> None:
    def word(passed: bool) -> str:
        return "passed" if passed else "FAILED"

    if len(gate.checks) == 1:
        out.write(f"\nGate {word(gate.passed)}. {gate.checks[0].reason}\n")
    else:
        out.write(f"\nGate {word(gate.passed)}.\n")
        out.writelines(f"- {word(check.passed)}: {check.reason}\n" for check in gate.checks)


def _write_comparison(
    found: Comparison, chosen: Slice, store_option: Sequence[str], is_markdown: bool, out: TextIO
) -> None:
    escape, table = (escape_markdown, write_markdown) if is_markdown else (printable, write_table)
    arms = [found.baseline, found.design]
    paired_header = [*arms, "difference", "95% interval", "tasks", "verdict"]

    def heading(title: str) -> None:
        out.write(f"\n**{title}**\n\n" if is_markdown else f"\n{title}\n")

    title = f"{found.design} against {found.baseline} in {found.workload} / {found.experiment}"
    title = escape(f"{title}, {chosen}" if chosen else title)
    out.write(f"### {title}\n" if is_markdown else f"{title}\n")
    if found.answer:
        out.write(f"\n{as_markdown_sentence(found.answer) if is_markdown else printable(found.answer)}\n")
    if metrics := found.paired_metrics():
        heading("Paired by task")
        table(["", *paired_header], [[find_metric(row["metric"]).label, *_paired(row)] for row in metrics], out)
    if classes := found.paired_classes():
        heading(f"{find_metric(classes[0]['metric']).label} by class")
        table(["class", *paired_header], [[row["task_class"], *_paired(row)] for row in classes], out)
    if unpaired := found.unpaired_metrics():
        heading("Unpaired: {basis}, {first_day} to {last_day}".format_map(unpaired[0]))
        rows = [
            [
                find_metric(row["metric"]).label,
                *_cells(row, "level_value", f"{row['baseline_runs']:,} and {row['runs']:,}"),
            ]
            for row in unpaired
        ]
        table(["", *arms, "difference", "95% interval", "runs", "verdict"], rows, out)
    if found.summaries:
        heading("Over all runs")
        overall = [
            [figure.label, *(measurement(value, figure.unit) for value in figure.values)]
            for figure in found.over_all_runs()
        ]
        table(["", *arms], overall, out)
    if found.failures:
        heading("Failures")
        failures = [
            [row["failure_class"] or "(no class)", row["baseline_runs"], row["design_runs"]] for row in found.failures
        ]
        table(["class", *arms], failures, out)
    for task_title, tasks in task_tables(found, store_option):
        heading(task_title)
        table(["task", *arms, "to read its runs"], tasks, out)
    if found.cautions:
        heading("Read with care")
        out.writelines(f"- {escape(caution)}\n" for caution in found.cautions)


def _paired(row: Row) -> list[object]:
    return _cells(row, "design_value", row["tasks"])


def _cells(row: Row, value_column: str, sample: object) -> list[object]:
    unit = find_metric(row["metric"]).unit
    values = [measurement(row[column], unit) for column in ("baseline_value", value_column)]
    difference, low, high = (
        measurement(row[column], unit, is_difference=True) for column in ("difference", "ci_low", "ci_high")
    )
    interval = UNKNOWN if row["ci_low"] is None else f"{low} to {high}"
    return [*values, difference, interval, sample, verdict_of(row)]

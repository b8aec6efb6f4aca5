"""Lays coverage out for a terminal."""

import textwrap
from collections import defaultdict
from typing import TextIO

from spanhouse.answers.coverage import Coverage
from spanhouse.answers.tables import Row
from spanhouse.cli.rows import write_records, write_table
from spanhouse.escaping import printable
from spanhouse.wording import percent_down

WIDTH = 118
NO_RUNS = "There are no runs: no trace has a model call, a tool call, a plan, a stage or a run.* attribute."


def write_coverage(coverage: Coverage, with_all: bool, out: TextIO) -> None:
    if not coverage.analyses:
        out.write(f"{NO_RUNS}\n")
    elif with_all:
        _write_all(coverage.analyses, out)
    else:
        _write_advice(coverage.worth_unlocking(), out)
        _write_the_rest([row for row in coverage.analyses if row["priority"] is None], out)
    sections = {
        "Calls with no cost": coverage.unpriced_models,
        "Runs": [row for row in coverage.damaged_runs if with_all or any(row.values())],
        "Labels that match nothing (see the table unmatched_labels)": coverage.unmatched_labels,
    }
    for title, records in sections.items():
        if records:
            out.write(f"\n{title}\n")
            write_records(records, out)


def _write_all(analyses: list[Row], out: TextIO) -> None:
    rows = []
    for row in analyses:
        share = "none" if row["share"] is None else percent_down(row["share"])
        rows.append((row["analysis"], f"{share:>4}", row["unit"], row["unlock"]))
    write_table(["analysis", "share", "of", "to unlock the rest"], rows, out)


def _write_advice(analyses: list[Row], out: TextIO) -> None:
    """Each remedy once, with all that it would unlock."""
    by_remedy = defaultdict(list)
    for row in analyses:
        by_remedy[row["unlock"]].append(f"{row['analysis']} (now {_share(row)})")
    out.write("What would help most\n" if analyses else "These runs lack nothing that they show a use for.\n")
    for number, (remedy, unlocked) in enumerate(by_remedy.items(), 1):
        out.write(printable(f"{number:>3}. For {' and '.join(unlocked)}:") + "\n")
        _write_wrapped(remedy, out)


def _write_the_rest(analyses: list[Row], out: TextIO) -> None:
    answered = [
        row["analysis"] if row["share"] == 1 else f"{row['analysis']} ({_share(row)})"
        for row in analyses
        if row["share"]
    ]
    unused = [row["analysis"] for row in analyses if not row["share"]]
    lists = {
        "What can be answered": answered,
        "What these runs show no use for. If yours have one, `--all` says what to record.": unused,
    }
    for title, names in lists.items():
        if names:
            out.write(f"\n{title}\n")
            _write_wrapped(", ".join(names), out)


def _share(row: Row) -> str:
    return f"{percent_down(row['share'])} of {row['unit']}"


def _write_wrapped(text: str, out: TextIO) -> None:
    indent = " " * 5
    lines = textwrap.wrap(printable(str(text)), WIDTH - len(indent), break_on_hyphens=False)
    out.writelines(f"{indent}{line}\n" for line in lines)

"""Lays coverage out for a terminal."""

from typing import TextIO

from spanhouse.answers.coverage import NO_RUNS, Coverage
from spanhouse.cli.rows import write_records, write_table


def write_coverage(coverage: Coverage, out: TextIO) -> None:
    if coverage.analyses:
        rows = [(analysis, f"{share:>4}", *rest) for analysis, share, *rest in coverage.worded_analyses()]
        write_table(["analysis", "share", "of", "to unlock the rest"], rows, out)
    else:
        out.write(f"{NO_RUNS}\n")
    sections = {
        "Calls with no cost": coverage.unpriced_models,
        "Runs": coverage.damaged_runs,
        "Labels that match nothing (see the table unmatched_labels)": coverage.unmatched_labels,
    }
    for title, records in sections.items():
        if records:
            out.write(f"\n{title}\n")
            write_records(records, out)

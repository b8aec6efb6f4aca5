"""What a person is told while a load or a build runs, and after."""

from __future__ import annotations

import io
import shlex
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from spanhouse.cli.group import say
from spanhouse.output import write_records
from spanhouse.progress import Progress, ignore_progress

if TYPE_CHECKING:
    from spanhouse.pipeline.build import BuildSummary
    from spanhouse.pipeline.checks.results import TestResult
    from spanhouse.pipeline.load.load import LoadSummary

SHOWN = 5
SAMPLE_COLUMNS = 12


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield ignore_progress
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda activity, done, total: bar.update(task, description=activity, completed=done, total=total)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def describe_load(load: LoadSummary) -> str:
    files = [f"Read {counted(load.files, 'file')}"]
    files += [f"{load.unchanged_files:,} unchanged"] * bool(load.unchanged_files)
    files += [f"{load.skipped_files:,} skipped as not exports"] * bool(load.skipped_files)
    rows = [counted(load.new_spans, "new span"), counted(load.duplicate_spans, "duplicate")]
    rows += [counted(load.new_events, "new event")] * bool(load.new_events)
    rows += [counted(load.new_labels, "new label")] * bool(load.new_labels)
    rows += [f"{load.erased_rows:,} left out as pruned or forgotten"] * bool(load.erased_rows)
    return f"{', '.join(files)}: {', '.join(rows)}, {counted(len(load.rejects), 'reject')}."


def warn_of_load(load: LoadSummary) -> None:
    for file in load.cut_off_files[:SHOWN]:
        say(f"{file} ends in the middle of a record, which will load once it is whole.")
    for reject in load.rejects[:SHOWN]:
        say(f"Rejected: {reject['file']}, {reject['position']}: {reject['reason']}")
    if len(load.rejects) > SHOWN:
        say(f"...and {len(load.rejects) - SHOWN:,} more. See them with: spanhouse query 'from rejects'")


def describe_tests(results: Sequence[TestResult]) -> str:
    counts = Counter(result.status for result in results)
    words = {"warn": "warned", "fail": "failed", "error": "could not run", "skipped": "skipped"}
    parts = [
        f"{counts['pass']} passed",
        *(f"{counts[status]} {word}" for status, word in words.items() if counts[status]),
    ]
    return f"{counted(len(results), 'test')}: {', '.join(parts)}."


def describe_failure(result: TestResult, unpublished: bool = False) -> str:
    verb = "FLIPPED" if result.kind == "decision" and result.status == "fail" else result.status.upper()
    unit = "minute" if result.kind == "freshness" else "row"
    count = f": {counted(result.failures, unit)}" if result.failures and result.kind != "unit" else ""
    out = io.StringIO()
    if result.reason:
        out.write(f"{result.reason}\n")
    if result.sample:
        write_records([dict(list(row.items())[:SAMPLE_COLUMNS]) for row in result.sample], out)
    if result.query and result.kind != "freshness":
        sql = result.query if "--" in result.query else " ".join(line.strip() for line in result.query.splitlines())
        out.write(f"See them all: spanhouse query {'--unpublished ' * unpublished}-- {shlex.quote(sql)}\n")
    return f"{verb} {result.test} ({result.place}){count}\n{textwrap.indent(out.getvalue(), '    ')}"


def warn_of_build(summary: BuildSummary) -> None:
    warn_of_load(summary.load)
    for fault in summary.mended:
        say(f"{fault}; it was derived, so it is being rebuilt.")
    for result in summary.tests:
        if result.status not in ("pass", "skipped"):
            say(describe_failure(result, unpublished=summary.status != "published"))
    if summary.unmatched_labels:
        labels = counted(summary.unmatched_labels, "label")
        say(f"With no effect yet: {labels}. See why: spanhouse query 'from unmatched_labels'")
    if summary.error:
        say(f"Error: {summary.error}")


def describe_build(summary: BuildSummary) -> str:
    lines = [describe_load(summary.load)]
    if summary.status != "failed":
        lines.append(f"Built {counted(len(summary.models), 'model')}. {describe_tests(summary.tests)}")
    if summary.status == "published":
        lines.append(f"Published in {summary.seconds:.1f} s.")
    else:
        lines.append("Nothing was published. What was loaded is kept, and the next build that passes will publish it.")
    return "\n".join(lines)

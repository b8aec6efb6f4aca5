"""What a person is told while a load or a build runs, and after."""

from __future__ import annotations

import io
import shlex
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import dropwhile
from typing import TYPE_CHECKING

import click

from spanhouse.addresses import Location
from spanhouse.answers.summary import read_summary
from spanhouse.cli.group import given_store_option, say
from spanhouse.cli.load_text import describe_load, warn_of_load
from spanhouse.cli.rows import to_json, write_records
from spanhouse.cli.summary_text import describe_summary
from spanhouse.progress import Progress, ignore_progress
from spanhouse.wording import TEST_OUTCOMES, counted

if TYPE_CHECKING:
    from spanhouse.pipeline.build import BuildSummary
    from spanhouse.pipeline.checks.results import TestResult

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


def describe_tests(results: Sequence[TestResult]) -> str:
    counts = Counter(result.status for result in results)
    parts = [f"{counts[status]} {word}" for status, word in TEST_OUTCOMES.items() if counts[status] or status == "pass"]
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
        # Its opening comment is the reason above. It goes on one line, unless another would then swallow the rest.
        lines = list(dropwhile(lambda line: line.startswith("--") or not line.strip(), result.query.splitlines()))
        sql = "\n".join(lines) if any("--" in line for line in lines) else " ".join(line.strip() for line in lines)
        command = "spanhouse query --unpublished" if unpublished else "spanhouse query"
        out.write(f"See them all: {command} -- {shlex.quote(sql)}\n")
    return f"{verb} {result.test} ({result.place}){count}\n{textwrap.indent(out.getvalue(), '    ')}"


def warn_of_build(summary: BuildSummary) -> None:
    warn_of_load(summary.load)
    for fault in summary.mended:
        say(f"{fault}; it was derived, so it is being rebuilt.")
    for result in summary.tests:
        if result.needs_attention:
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


def print_build(build: BuildSummary, store: Location, form: str) -> None:
    """Its warnings, what it did and, if it published, what the data shows."""
    warn_of_build(build)
    shown = read_summary(store) if build.status == "published" else None
    if form == "json":
        more = {
            "tests": [test.without_sample() for test in build.tests],
            "overview": shown.overview if shown else None,
            "last_day": shown.last_days if shown else [],
            "findings": shown.findings if shown else [],
            "changes": shown.changes if shown else [],
            "exit_status": build.exit_status,
        }
        click.echo(to_json(asdict(build) | more))
        return
    click.echo(describe_build(build))
    if shown and (text := describe_summary(shown, given_store_option())):
        click.echo(text)

"""The commands of the nightly job and of CI: build, ingest and test."""

import sys
from pathlib import Path
from typing import Any

import click

from spanhouse.cli.group import (
    cli,
    current_settings,
    format_option,
    limit_options,
    say,
    selection_options,
    store_option,
    vars_option,
    wait_option,
)
from spanhouse.cli.slice_options import choice_options
from spanhouse.escaping import printable
from spanhouse.slices.choice import Slice

cluster_option = click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler, as in tcp://scheduler:8786.")


@cli.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@selection_options
@vars_option
@click.option("--full-refresh", is_flag=True, help="Verify every file, and rebuild the models from the raw spans.")
@click.option(
    "--fail-on", type=click.Choice(["new"]), help="Publish, and exit with 4 on announcing something new or worse."
)
@format_option("text", "json")
@limit_options
@wait_option
@cluster_option
@store_option
def build(
    paths: tuple[str, ...],
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    variables: dict[str, Any],
    full_refresh: bool,
    fail_on: str | None,
    form: str,
    **options: Any,
) -> None:
    """Ingest exports, update the models, test them and publish.

    A PATH is a file, a folder, a glob, an s3:// prefix, or - for standard input.

    \b
    Example:
        spanhouse build exports/ labels.csv
    """
    from spanhouse.cli import summaries
    from spanhouse.pipeline import build as building
    from spanhouse.pipeline.workers.opening import Resources

    settings = current_settings()
    with summaries.progress_bar() as progress:
        summary = building.build(
            settings, paths, include, exclude, variables, full_refresh, Resources(**options), progress
        )
    summary.fails_on_alarms = fail_on == "new"
    summaries.print_build(summary, settings.store, form)
    sys.exit(summary.exit_status)


@cli.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@format_option("text", "json")
@limit_options
@wait_option
@cluster_option
@store_option
def ingest(paths: tuple[str, ...], form: str, **options: Any) -> None:
    """Load exports and label files, without building.

    \b
    Example:
        spanhouse ingest exports/
    """
    from spanhouse.cli import load_text, summaries
    from spanhouse.cli.rows import to_json
    from spanhouse.pipeline.load.load import ingest_paths
    from spanhouse.pipeline.workers.opening import Resources

    with summaries.progress_bar() as progress:
        load = ingest_paths(current_settings(), paths, Resources(**options), progress)
    load_text.warn_of_load(load)
    click.echo(to_json(vars(load)) if form == "json" else load_text.describe_load(load))
    sys.exit(3 if load.rejects else 0)


@cli.command()
@selection_options
@vars_option
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write the results as JUnit XML.")
@format_option("text", "json")
@choice_options
@store_option
def test(
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    variables: dict[str, Any],
    junit: Path | None,
    form: str,
    chosen: Slice,
) -> None:
    """Run data tests, decisions and unit tests against what is published.

    \b
    Example, which needs no store:
        spanhouse test --select test_type:unit --junit results.xml
    """
    from spanhouse.cli import summaries
    from spanhouse.cli.rows import to_json
    from spanhouse.pipeline.checks.published import test_published
    from spanhouse.pipeline.checks.results import write_junit
    from spanhouse.wording import counted

    results = test_published(current_settings(), include, exclude, variables, chosen)
    if junit:
        write_junit(results, junit)
    if skipped := [result for result in results if result.status == "skipped"]:
        say(f"{counted(len(skipped), 'data test')} did not run: {skipped[0].reason}")
    if form == "json":
        click.echo(to_json([result.without_sample() for result in results]))
    else:
        for result in results:
            if result.needs_attention:
                click.echo(printable(summaries.describe_failure(result), keep="\n"))
        click.echo(summaries.describe_tests(results))
    sys.exit(1 if any(result.has_failed for result in results) else 0)

"""The commands for getting started: demo and init."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from spanhouse.cli.group import cli, say
from spanhouse.escaping import printable

DEMO_NEXT = """\
Try next:
    cd {folder}
    {command} compare loop five-stage
    {command} query "from stage_summary"
    {command} ls
Then, from another folder, on your own traces:
    {command} build exports/"""


@cli.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
def demo(folder: Path | None) -> None:
    """Build synthetic exports in a new folder, and show the main analyses.

    \b
    Example:
        spanhouse demo
    """
    from spanhouse.answers.summary import read_summary
    from spanhouse.cli import summaries
    from spanhouse.cli.rows import write_records
    from spanhouse.cli.summary_text import describe_summary
    from spanhouse.demo.tour import choose_folder, run_demo

    folder = choose_folder(folder)
    say(f"Writing synthetic exports to {folder / 'exports'}")
    with summaries.progress_bar() as progress:
        tour = run_demo(folder, progress)
    say(summaries.describe_build(tour.build))
    if tour.build.exit_status:
        summaries.warn_of_build(tour.build)
        sys.exit(tour.build.exit_status)
    click.echo("\nEvery figure below comes from synthetic traces.")
    click.echo(describe_summary(read_summary(tour.store), ["--store", str(tour.store)]))
    for question, rows in tour.answers.items():
        click.echo(f"\n{question.text}  ({question.mart})")
        write_records(rows, sys.stdout)
    click.echo(f"\nThe findings and their charts are in {tour.report}")
    click.echo("\n" + DEMO_NEXT.format(folder=shlex.quote(str(folder)), command=_own_command()))


def _own_command() -> str:
    """What to type to run spanhouse again: its whole path, unless it is on PATH."""
    return "spanhouse" if shutil.which("spanhouse") else shlex.quote(str(Path(sys.executable).with_name("spanhouse")))


@cli.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Start a project: settings, one model and its tests.

    \b
    Example:
        spanhouse init analytics
    """
    from spanhouse.project.starter import write_starter

    for path in write_starter(folder):
        click.echo(printable(str(path)))
    say("Next, from that folder: spanhouse build EXPORTS")

"""The commands for getting started: demo and init."""

import sys
from itertools import count
from pathlib import Path

import click

from spanhouse.cli.group import cli, say
from spanhouse.cli.report import REPORT_FILE
from spanhouse.errors import WarehouseError

DEMO_ANALYSES = {
    "Is the planner used?": "select plan_length, runs, round(pct, 1) as pct, "
    "round(planner_cost_usd, 2) as planner_cost_usd from plan_length_histogram where experiment = 'production'",
    "How often does it plan again?": "select experiment, runs, replanned_runs, round(replan_rate, 3) as replan_rate, "
    "round(tail_share_p95, 2) as tail_share_p95 from replan_rates where planned_runs > 0",
    "On which tasks does it help?": "select task_class, design, runs, round(mean_score, 2) as mean_score "
    "from class_scores where experiment = 'topology' and design in ('loop', 'planner') order by all",
    "How much input is sent again?": "select design, duplicated_tokens, "
    "round(duplicated_share, 2) as duplicated_share, round(cross_stage_share, 2) as cross_stage_share "
    "from duplicated_input where experiment = 'topology'",
    "Which flags change anything?": "select kind, raised, changed, false_positives, value from flag_outcomes",
}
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
    import re
    import shlex
    import shutil
    import time

    from spanhouse.cli import summaries
    from spanhouse.db.connections import records
    from spanhouse.demo.scenario import write_project
    from spanhouse.output import write_records
    from spanhouse.pipeline.build import build
    from spanhouse.report.page import write_report
    from spanhouse.settings import load_settings
    from spanhouse.store.reading import open_published

    names = (Path(f"spanhouse-demo-{number}".removesuffix("-1")) for number in count(1))
    folder = folder or next(name for name in names if not name.exists())
    if folder.exists() and any(folder.iterdir()):
        raise WarehouseError(f"{folder} is not empty. The demo writes only into a new folder.")
    say(f"Writing synthetic exports to {folder / 'exports'}")
    write_project(folder, time.time())
    settings = load_settings(folder / "warehouse", start=folder)
    with summaries.progress_bar() as progress:
        summary = build(settings, [str(folder / "exports")], progress=progress)
    say(summaries.describe_build(summary))
    if summary.exit_status:
        summaries.warn_of_build(summary)
        sys.exit(summary.exit_status)
    connection = open_published(settings.store)
    click.echo("\nEvery figure below comes from synthetic traces.")
    for question, sql in DEMO_ANALYSES.items():
        click.echo(f"\n{question}  ({re.findall('from ([a-z_]+)', sql)[0]})")
        write_records(records(connection, sql), sys.stdout)
    write_report(settings.store, folder / REPORT_FILE, notice="Every figure here comes from synthetic traces.")
    click.echo(f"\nThe findings and their charts are in {folder / REPORT_FILE}")
    command = (
        "spanhouse" if shutil.which("spanhouse") else shlex.quote(str(Path(sys.executable).with_name("spanhouse")))
    )
    click.echo("\n" + DEMO_NEXT.format(folder=shlex.quote(str(folder)), command=command))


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
        click.echo(path)
    say("Next, from that folder: spanhouse build EXPORTS")

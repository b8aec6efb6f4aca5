"""The commands that answer questions: query, compare, coverage, trace and report."""

import sys
from pathlib import Path
from typing import Any, TextIO

import click

from spanhouse.cli.group import cli, current_settings, format_option, limit_options, store_option, vars_option

QUERY_FORMATS = ("table", "csv", "json", "markdown", "parquet")


@cli.command()
@click.argument("sql", required=False)
@click.option("-f", "--file", type=click.File(encoding="utf-8-sig"), help="Read the SQL from a file.")
@click.option("--format", "form", type=click.Choice(QUERY_FORMATS), help="Default: by --output's ending, else table.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to a file.")
@vars_option
@click.option("--unpublished", is_flag=True, help="Read what a failing test held back, and all that is loaded.")
@limit_options
@store_option
def query(
    sql: str | None,
    file: TextIO | None,
    form: str | None,
    output: Path | None,
    variables: dict[str, Any],
    unpublished: bool,
    threads: int | None,
    memory_limit: str | None,
) -> None:
    """Run SQL or a saved analysis, read-only.

    With no SQL it reads standard input or, on a terminal, opens a shell.

    \b
    Examples:
        spanhouse query "from plan_length_histogram"
        spanhouse query commitment --vars '{seconds: 45}' --format csv
    """
    from spanhouse.answers.query import Querier
    from spanhouse.db.connections import resolve_limits
    from spanhouse.store.reading import open_views

    if sql and file:
        raise click.UsageError("Give SQL or --file, not both.")
    settings = current_settings()
    limits = resolve_limits(threads, memory_limit) if threads or memory_limit else None
    querier = Querier(settings, open_views(settings.store, unpublished, limits), variables)
    if sql is None and file is None and sys.stdin.isatty():
        from spanhouse.cli.shell import run_shell

        run_shell(querier, form or "table")
        return
    text = file.read() if file else sys.stdin.read() if sql in (None, "-") else sql
    querier.write(text, form, output, label=file.name if file else "query")


@cli.command()
@click.argument("baseline")
@click.argument("design")
@click.option("--workload", help="Default: each that ran both designs.")
@click.option("--experiment", help="Default: each that ran both designs.")
@click.option("--metric", metavar="METRIC", help="Gate on this: score, completion, cost_usd, latency_p95...")
@click.option("--margin", type=click.FloatRange(0), help="The loss that the gate allows, in the metric's own unit.")
@format_option("text", "markdown", "json")
@store_option
def compare(
    baseline: str,
    design: str,
    workload: str | None,
    experiment: str | None,
    metric: str | None,
    margin: float | None,
    form: str,
) -> None:
    """Compare two designs on the same tasks.

    With --metric and --margin it is a gate: it exits 1 unless a loss greater than the margin is ruled out.

    \b
    Example, failing unless the score is shown to fall by less than 2 points:
        spanhouse compare loop planner --metric score --margin 0.02
    """
    from spanhouse.answers import compare as comparison
    from spanhouse.cli.comparison_text import write_comparison
    from spanhouse.output import to_json

    if (metric is None) != (margin is None):
        raise click.UsageError("A gate needs both --metric and --margin.")
    if metric is not None and metric not in comparison.METRICS:
        raise click.BadParameter(f"choose from {', '.join(comparison.METRICS)}.", param_hint="--metric")
    comparisons = comparison.compare(current_settings().store, baseline, design, workload, experiment)
    gate = comparison.gate(comparisons, metric, margin) if metric and margin is not None else None
    if form == "json":
        click.echo(to_json({"comparisons": [vars(found) for found in comparisons], "gate": gate and vars(gate)}))
    else:
        for number, found in enumerate(comparisons):
            sys.stdout.write("\n" * bool(number))
            write_comparison(found, form, sys.stdout)
        if gate:
            sys.stdout.write(f"\nGate {'passed' if gate.passed else 'FAILED'}. {gate.reason}\n")
    sys.exit(1 if gate and not gate.passed else 0)


@cli.command()
@click.option("--workload", help="Default: all of them together.")
@format_option("text", "json")
@store_option
def coverage(workload: str | None, form: str) -> None:
    """Say which analyses your data can answer, and what would unlock the rest.

    \b
    Example:
        spanhouse coverage
    """
    from spanhouse.answers.coverage import gather_coverage
    from spanhouse.output import to_json, write_records

    found = gather_coverage(current_settings().store, workload)
    if form == "json":
        click.echo(to_json(found))
        return
    # Rounded down, so that 100% means every run.
    found["analyses"] = [
        {
            "analysis": row["analysis"],
            "runs": f"{100 * row['answerable_runs'] // row['runs']:3}%",
            "to unlock the rest": row["unlock"],
        }
        for row in found["analyses"]
    ]
    if not found["analyses"]:
        click.echo("There are no runs: no trace has a model call, a tool call, a plan, a stage or a run.* attribute.")
    titles = {
        "analyses": "",
        "unpriced_models": "\nCalls with no cost\n",
        "damaged_runs": "\nRuns\n",
        "unmatched_labels": "\nLabels that match nothing (see the table unmatched_labels)\n",
    }
    for name, rows in found.items():
        if rows:
            sys.stdout.write(titles[name])
            write_records(rows, sys.stdout)


@cli.command()
@click.argument("trace_id", metavar="ID")
@store_option
def trace(trace_id: str) -> None:
    """Draw one run as a tree, with time, tokens, cost and duplicated share.

    \b
    Example, with the start of a trace id:
        spanhouse trace 4bf92f35
    """
    from spanhouse.answers.trace import read_trace
    from spanhouse.output import write_records

    headline, spans = read_trace(current_settings().store, trace_id)
    write_records([headline], sys.stdout)
    sys.stdout.write("\n")
    write_records(spans, sys.stdout)

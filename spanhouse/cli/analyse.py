"""The commands that answer questions: query, compare, coverage and trace."""

import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from spanhouse.cli.group import (
    cli,
    current_settings,
    format_option,
    limit_options,
    store_option,
    utf8_text,
    vars_option,
)
from spanhouse.errors import WarehouseError

QUERY_FORMATS = ("table", "csv", "json", "markdown", "parquet")


@cli.command()
@click.argument("sql", required=False, type=utf8_text)
@click.option("-f", "--file", type=click.File("rb"), help="Read the SQL from a file.")
@click.option("--format", "form", type=click.Choice(QUERY_FORMATS), help="Default: by --output's ending, else table.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to a file.")
@vars_option
@click.option("--unpublished", is_flag=True, help="Read what a failing test held back, and all that is loaded.")
@limit_options
@store_option
def query(
    sql: str | None,
    file: BinaryIO | None,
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
    from spanhouse.answers.query import open_querier
    from spanhouse.cli.query_output import write_answer

    if sql and file:
        raise click.UsageError("Give SQL or --file, not both.")
    querier = open_querier(current_settings(), variables, unpublished, threads, memory_limit)
    if file:
        write_answer(querier, _read_sql(file, file.name), form, output, label=file.name)
    elif sql is None and sys.stdin.isatty():
        from spanhouse.cli.shell import run_shell

        run_shell(querier, form or "table")
    elif sql is None or sql == "-":
        write_answer(querier, _read_sql(sys.stdin.buffer, "Standard input"), form, output)
    else:
        write_answer(querier, sql, form, output)


def _read_sql(file: BinaryIO, name: str) -> str:
    try:
        return file.read().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise WarehouseError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None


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
    from spanhouse.answers.compare import compare as compare_designs
    from spanhouse.answers.gate import judge
    from spanhouse.answers.metrics import find_metric
    from spanhouse.cli.comparison_text import write_comparisons
    from spanhouse.cli.rows import to_json

    if (metric is None) != (margin is None):
        raise click.UsageError("A gate needs both --metric and --margin.")
    gated = None if metric is None else find_metric(metric)
    comparisons = compare_designs(current_settings().store, baseline, design, workload, experiment)
    gate = judge(comparisons, gated, margin) if gated and margin is not None else None
    if form == "json":
        click.echo(to_json({"comparisons": [vars(one) for one in comparisons], "gate": vars(gate) if gate else None}))
    else:
        write_comparisons(comparisons, gate, form, sys.stdout)
    sys.exit(1 if gate and not gate.passed else 0)


@cli.command()
@click.option("--workload", type=utf8_text, metavar="TEXT", help="Default: all of them together.")
@format_option("text", "json")
@store_option
def coverage(workload: str | None, form: str) -> None:
    """Say which analyses your data can answer, and what would unlock the rest.

    \b
    Example:
        spanhouse coverage
    """
    from spanhouse.answers.coverage import gather_coverage
    from spanhouse.cli.coverage_text import write_coverage
    from spanhouse.cli.rows import to_json

    found = gather_coverage(current_settings().store, workload)
    if form == "json":
        click.echo(to_json(vars(found)))
    else:
        write_coverage(found, sys.stdout)


@cli.command()
@click.argument("trace_id", metavar="ID", type=utf8_text)
@store_option
def trace(trace_id: str) -> None:
    """Draw one run as a tree, with time, tokens, cost and duplicated share.

    \b
    Example, with the start of a trace id:
        spanhouse trace 4bf92f35
    """
    from spanhouse.answers.trace import read_trace
    from spanhouse.cli.trace_text import write_trace

    write_trace(read_trace(current_settings().store, trace_id), sys.stdout)

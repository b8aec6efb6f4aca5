"""The command that compares two designs, and gates on the result."""

import sys

import click

from spanhouse.cli.group import (
    cli,
    current_settings,
    format_option,
    store_option,
)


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

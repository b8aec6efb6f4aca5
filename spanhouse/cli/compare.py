"""The command that compares two designs or releases, and gates on the result."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from spanhouse.cli.group import cli, current_settings, format_option, given_store_option, store_option, utf8_text
from spanhouse.cli.slice_options import slice_options
from spanhouse.slices.choice import Slice


@cli.command()
@click.argument("baseline", type=utf8_text)
@click.argument("design", type=utf8_text)
@click.option("--workload", type=utf8_text, help="Default: each that ran both.")
@click.option("--experiment", type=utf8_text, help="Default: each that ran both.")
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    metavar="METRIC",
    help="Gate on this: score, completion, cost_usd, latency_p95... Repeatable.",
)
@click.option(
    "--margin",
    "margins",
    multiple=True,
    type=click.FloatRange(0),
    help="The loss that the gate allows, in the metric's own unit. One for each --metric.",
)
@click.option(
    "--max-regressions",
    type=click.IntRange(0),
    metavar="N",
    help="Gate on tasks: fail if more than N that the baseline passed now fail.",
)
@click.option(
    "--allow-missing", is_flag=True, help="Let a gate pass though the design lacks tasks, as in a shadow run."
)
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write each task as a JUnit case.")
@slice_options
@format_option("text", "markdown", "json")
@store_option
def compare(
    baseline: str,
    design: str,
    workload: str | None,
    experiment: str | None,
    metrics: tuple[str, ...],
    margins: tuple[float, ...],
    max_regressions: int | None,
    allow_missing: bool,
    junit: Path | None,
    chosen: Slice,
    form: str,
) -> None:
    """Compare two designs on the same tasks or, with --by release, two releases.

    With --max-regressions it is a gate, which exits 1 if more tasks broke. With --metric and --margin it is one too,
    which exits 1 unless every loss greater than its margin is ruled out. Either fails if the design lacks tasks.

    \b
    Example, failing if any task that passed now fails:
        spanhouse compare loop planner --max-regressions 0
    Or failing unless the score is shown to fall by less than 2 points:
        spanhouse compare loop planner --metric score --margin 0.02
    And a canary against the release before it:
        spanhouse compare 2.3 2.4 --by release
    """
    from spanhouse.answers.compare import compare as compare_arms
    from spanhouse.answers.gate import Allowance, judge
    from spanhouse.answers.metrics import find_metric
    from spanhouse.cli.comparison_text import write_comparisons
    from spanhouse.cli.rows import to_json
    from spanhouse.cli.task_lists import task_results, tasks_for_json
    from spanhouse.output_files import replacing
    from spanhouse.pipeline.checks.results import write_junit

    if len(metrics) != len(margins):
        raise click.UsageError("A gate needs both --metric and --margin, in pairs.")
    if (chosen.by or "").lower() == "release" and (max_regressions is not None or junit):
        raise click.UsageError(
            "--max-regressions and --junit need designs, since releases are not paired by task. "
            "Name each side in run.design, or gate with --metric and --margin."
        )
    store, store_words = current_settings().store, given_store_option()
    allowances = [Allowance(find_metric(name), margin) for name, margin in zip(metrics, margins, strict=True)]
    comparisons = compare_arms(store, baseline, design, workload, experiment, chosen)
    is_gate = bool(allowances) or max_regressions is not None
    gate = judge(comparisons, allowances, max_regressions, allow_missing) if is_gate else None
    if junit:
        with replacing(junit, store) as draft:
            write_junit([case for one in comparisons for case in task_results(one, allow_missing, store_words)], draft)
    if form == "json":
        listed = [vars(one) | {"tasks": tasks_for_json(one, store_words)} for one in comparisons]
        click.echo(to_json({"comparisons": listed, "gate": asdict(gate) if gate else None}))
    else:
        write_comparisons(comparisons, gate, chosen, store_words, form, sys.stdout)
    sys.exit(1 if gate and not gate.passed else 0)

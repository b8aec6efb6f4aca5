"""How often comparisons, gates, findings and alarms err, on made-up runs of known truth. Prints Markdown tables."""

from collections.abc import Iterator
from functools import cache

import click
import numpy as np
from made_up_runs import modelled
from made_up_weeks import watch_tables
from numpy.typing import NDArray

from spanhouse.answers.metrics import comparison_metrics
from spanhouse.db.connections import records, run

Columns = dict[str, NDArray[np.generic]]
Figures = dict[str, NDArray[np.float64]]

# How a design can lose: not at all; a little on every task; or much on one task in fifteen.
LOSSES = ("none", "even", "rare")
# The standard deviation of each amount's logarithm, between tasks and between runs of one task.
SPREADS = {"cost_usd": (1.0, 0.2), "input_tokens": (0.3, 0.06), "wall_seconds": (0.5, 0.2)}
FINDINGS = [
    f"finding_{kind}"
    for kind in ("worse_design", "cheaper_design", "slower_tail", "factor_effect", "hidden_class_gain", "worse_release")
]
DAYS = 5
# Each column of a table of metrics: how the design loses, and the event that is counted.
CELLS = {
    "False pass, even loss": ("even", "passes"),
    "False pass, rare loss": ("rare", "passes"),
    "False verdict": ("none", "has_verdict"),
    "Equal design passes": ("none", "passes"),
    "Even loss is found": ("even", "is_worse"),
}


def figures(
    rng: np.random.Generator, task: NDArray[np.int64], visit: NDArray[np.int64], loses: str, where: NDArray[np.bool_]
) -> Figures:
    """Each run's figures. Runs of one `task` share its size and odds; those of one `visit` share their luck too."""

    def by_visit() -> NDArray[np.float64]:
        return rng.random(int(visit.max()) + 1)[visit]

    is_struck = where & (by_visit() < 1 / 15) & (loses == "rare")
    is_even = where & (loses == "even")
    times = np.where(is_struck, 8, np.where(is_even, 1.2, 1))
    completion = (by_visit() < np.where(is_even, 0.88, 0.98)) & ~is_struck
    score = completion & (by_visit() < rng.beta(0.6, 0.2, task.max() + 1)[task])
    amounts = {
        name: times * rng.lognormal(0, between, task.max() + 1)[task] * rng.lognormal(0, within, len(task))
        for name, (between, within) in SPREADS.items()
    }
    amounts["input_tokens"] = np.round(1000 * amounts["input_tokens"])
    return {"score": score.astype(float), "completion": completion.astype(float), **amounts}


def as_runs(drawn: Figures) -> Columns:
    others: Columns = {name: values for name, values in drawn.items() if name != "completion"}
    return others | {"outcome": np.where(drawn["completion"] == 1, "completed", "failed")}


def evaluations(rng: np.random.Generator, count: int, designs: int, tasks: int, loses: str) -> Columns:
    """Each design runs each task once, and the last design is the one that loses. Each workload is one experiment."""
    workload, design, task = np.indices((count, designs, tasks)).reshape(3, -1)
    drawn = figures(rng, workload * tasks + task, np.arange(len(task)), loses, design == designs - 1)
    names = {"workload": workload, "experiment": np.full(len(task), "eval"), "design": design, "task_id": task}
    return as_runs(drawn) | names


def canaries(rng: np.random.Generator, count: int, releases: int, conversations: int, loses: str) -> Columns:
    """The first release has three times the traffic of each other. A conversation has two turns on average."""
    workload, share, _ = np.indices((count, releases + 2, conversations)).reshape(3, -1)
    conversation = np.repeat(np.arange(len(share)), rng.geometric(0.5, len(share)))
    release = np.maximum(share - 2, 0)[conversation]
    day = np.datetime64("2026-06-01", "s") + rng.integers(DAYS, size=len(share)) * np.timedelta64(1, "D")
    return as_runs(figures(rng, conversation, conversation, loses, release == releases - 1)) | {
        "workload": workload[conversation],
        "experiment": np.full(len(release), "production"),
        "release": release,
        "conversation_id": conversation,
        "started_at": day[conversation],
    }


@cache
def true_values(loses: str) -> dict[str, float]:
    """From a million runs."""
    each = np.arange(1_000_000)
    drawn = figures(np.random.default_rng(0), each, each, loses, each >= 0)
    percentiles = {f"latency_p{rank}": float(np.percentile(drawn["wall_seconds"], rank)) for rank in (50, 95, 99)}
    return {name: float(values.mean()) for name, values in drawn.items()} | percentiles


def true_loss(metric: str, loses: str) -> float:
    return abs(true_values(loses)[metric] - true_values("none")[metric])


def rates(runs: Columns, mart: str, loses: str) -> dict[str, dict[str, float]]:
    """By metric: how often the gate passes, the verdict is worse, and there is any verdict.

    The margin is the true loss, which is the hardest case. For an equal design it is the even loss."""
    margins = ", ".join(
        f"('{name}', {true_loss(name, loses.replace('none', 'even'))})" for name in comparison_metrics()
    )
    with modelled(runs, [mart]) as connection:
        rows = records(
            connection,
            f"""select metric, avg(coalesce(worst_loss <= margin, false)::integer) as passes,
                avg((verdict = 'worse')::integer) as is_worse,
                avg((verdict != 'none measurable')::integer) as has_verdict
            from {mart} inner join (values {margins}) as margins (metric, margin) using (metric)
            where baseline = '0' group by metric""",
        )
    return {row["metric"]: row for row in rows}


def metric_table(rng: np.random.Generator, is_paired: bool, counts: dict[int, int]) -> Iterator[str]:
    draw, mart = (evaluations, "design_comparisons") if is_paired else (canaries, "unpaired_comparisons")
    found = {
        (size, loses): rates(draw(rng, count, 2, size, loses), mart, loses)
        for size, count in counts.items()
        for loses in LOSSES
    }
    yield f"| Metric | {' | '.join(CELLS)} |"
    yield "|---|---|---|---|---|---|"
    for metric in comparison_metrics():
        cells = [
            " / ".join(f"{100 * found[size, loses][metric][event]:.1f}".removesuffix(".0") for size in counts)
            for loses, event in CELLS.values()
        ]
        yield f"| `{metric}` | {' | '.join(cells)} |"


def finding_rate(runs: Columns, count: int) -> float:
    with modelled(runs, FINDINGS) as connection:
        found = " union ".join(f"select workload from {name}" for name in FINDINGS)
        return 100 * len(run(connection, found)) / count


def finding_table(rng: np.random.Generator, scale: float) -> Iterator[str]:
    yield "| Arms | Size | Experiments | Any finding, all equal | Any finding, one has the even loss |"
    yield "|---|---|---|---|---|"
    for noun, arms, size, most in (
        ("designs", 2, 45, 600),
        ("designs", 2, 200, 300),
        ("designs", 5, 45, 300),
        ("designs", 10, 100, 60),
        ("designs", 30, 100, 60),
        ("releases", 2, 30, 600),
        ("releases", 2, 300, 150),
        ("releases", 8, 100, 150),
    ):
        count, cells = max(1, round(most * scale)), []
        for loses in ("none", "even"):
            runs = (evaluations if noun == "designs" else canaries)(rng, count, arms, size, loses)
            if noun == "designs":
                runs["class"] = runs["task_id"].astype(int) % 3
                runs["factors"] = np.char.add(np.char.add("{prompt=", runs["design"].astype(str)), "}")
            cells.append(f"{finding_rate(runs, count):.1f}")
        yield f"| {arms} {noun} | {size} | {count} | {' | '.join(cells)} |"


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["paired", "unpaired", "findings", "watch"]))
@click.option("--scale", default=1.0, show_default=True, help="Multiplies the number of experiments.")
@click.option("--seed", default=1, show_default=True)
def main(parts: tuple[str, ...], scale: float, seed: int) -> None:
    """Simulate these parts, or all four. Every figure is a percentage of experiments."""
    sizes = {"paired": {10: 1000, 50: 1000, 100: 1000, 400: 400}, "unpaired": {15: 1000, 100: 500, 400: 150}}
    for part in parts or (*sizes, "findings", "watch"):
        rng = np.random.default_rng(seed)
        if part == "findings":
            title, lines = "Findings", finding_table(rng, scale)
        elif part == "watch":
            title, lines = "Watching", watch_tables(rng, scale)
        else:
            counts = {size: max(1, round(count * scale)) for size, count in sizes[part].items()}
            title, lines = f"{part.title()}: experiments by size {counts}", metric_table(rng, part == "paired", counts)
        click.echo("\n".join([title, "", *lines, ""]))


if __name__ == "__main__":
    main()

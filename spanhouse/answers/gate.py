"""The gate of `spanhouse compare`: limits on the loss in each metric, on the tasks that broke, and on those not run."""

from dataclasses import dataclass
from math import isfinite

from spanhouse.answers.compare import Comparison
from spanhouse.answers.metrics import Metric
from spanhouse.errors import WarehouseError
from spanhouse.wording import counted, whole


@dataclass(frozen=True)
class Allowance:
    metric: Metric
    margin: float

    def __post_init__(self) -> None:
        if not isfinite(self.margin):
            raise WarehouseError(f"The margin of {self.metric.name} must be a finite number.")
        if self.metric.unit == "share" and self.margin >= 1:
            raise WarehouseError(
                f"A margin of {self.margin:g} would pass any {self.metric.name}, which runs from 0 to 1. "
                f"For {self.margin:g} of 100, write {self.margin / 100:g}."
            )


@dataclass
class Check:
    # A metric, `regressions` or `missing_tasks`.
    metric: str
    margin: float
    passed: bool
    reason: str


@dataclass
class Gate:
    passed: bool
    checks: list[Check]


def judge(
    comparisons: list[Comparison], allowances: list[Allowance], max_regressions: int | None, allow_missing: bool
) -> Gate:
    """Passes only when every loss greater than its margin is ruled out, so too little data fails."""
    if len(comparisons) > 1:
        places = "; ".join(f"{found.workload} / {found.experiment}" for found in comparisons)
        raise WarehouseError(
            f"A gate needs one comparison. Choose with --workload, --experiment or --where from: {places}."
        )
    [found] = comparisons
    checks = [_check_margin(found, allowance.metric.name, allowance.margin) for allowance in allowances]
    if max_regressions is not None:
        checks.append(_check_regressions(found, max_regressions))
    # A margin already assumes the worst of a task whose figure is unknown.
    if not allow_missing and (lack := _lack_of_tasks(found, counts_unknown=max_regressions is not None)):
        checks.append(
            Check("missing_tasks", 0, False, f"{lack} If that is meant, as in a shadow run, add --allow-missing.")
        )
    return Gate(all(check.passed for check in checks), checks)


def _check_regressions(found: Comparison, most: int) -> Check:
    compared = sum(task.is_compared for task in found.tasks)
    if not compared:
        reason = (
            "No task has a known outcome on both sides, so no regression can be ruled out. See why: spanhouse coverage."
        )
        return Check("regressions", most, False, reason)
    broken = len(found.tasks_that("broke"))
    reason = f"{whole(broken)} of {counted(compared, 'task')} broke; the limit is {whole(most)}."
    if not found.has_scores:
        reason += " No run has a score, so a task passes if it completes with no failure class."
    return Check("regressions", most, broken <= most, reason)


def _lack_of_tasks(found: Comparison, counts_unknown: bool) -> str:
    """Empty if the design lacks none."""
    of_baseline = counted(sum(task.baseline is not None for task in found.tasks), "task")
    sentences = []
    if missing := found.tasks_that("missing"):
        sentences.append(f"The design has no run of {whole(len(missing))} of the baseline's {of_baseline}.")
    if counts_unknown and (unknown := found.tasks_that("unknown")):
        sentences.append(f"The design is paused or unscored on {whole(len(unknown))} of the baseline's {of_baseline}.")
    return " ".join(sentences)


def _check_margin(found: Comparison, metric: str, margin: float) -> Check:
    rows, unit = (found.unpaired, "conversation") if found.unpaired else (found.metrics, "task")
    row = next((row for row in rows if row["metric"] == metric), None)
    if row is None:
        return Check(metric, margin, False, f"The two share no task, so no loss in {metric} can be ruled out.")
    size, needed, worst_loss = row[f"{unit}s"], row[f"{unit}s_needed"], row["worst_loss"]
    if size < needed:
        reason = f"The gate needs {needed} {unit}s with a known {metric} on each side, and has {size}."
        return Check(metric, margin, False, reason)
    if worst_loss is None:
        reason = f"Too many runs have no known {metric} to rule out any loss in it. See why: spanhouse coverage."
        return Check(metric, margin, False, reason)
    loss = f"a loss of up to {worst_loss:.4g} cannot be ruled out" if worst_loss > 0 else "any loss is ruled out"
    reason = f"On {counted(size, unit)}, {loss} in {metric}; the margin is {margin:g}."
    if unmeasured := row.get("unmeasured_tasks"):
        reason += f" That assumes the worst of {counted(unmeasured, 'task')} on which only the baseline's is known."
    return Check(metric, margin, worst_loss <= margin, reason)

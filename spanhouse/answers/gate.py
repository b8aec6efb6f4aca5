"""The gate of `spanhouse compare`: whether a design is shown to lose no more than a margin, in each metric."""

from dataclasses import dataclass
from math import isfinite

from spanhouse.answers.compare import Comparison
from spanhouse.answers.metrics import Metric
from spanhouse.errors import WarehouseError
from spanhouse.wording import counted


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
    metric: str
    margin: float
    passed: bool
    reason: str


@dataclass
class Gate:
    passed: bool
    checks: list[Check]


def judge(comparisons: list[Comparison], allowances: list[Allowance]) -> Gate:
    """Passes only when every loss greater than its margin is ruled out, so too little data fails."""
    if len(comparisons) > 1:
        places = "; ".join(f"{found.workload} / {found.experiment}" for found in comparisons)
        raise WarehouseError(
            f"A gate needs one comparison. Choose with --workload, --experiment or --where from: {places}."
        )
    checks = [_check(comparisons[0], allowance.metric.name, allowance.margin) for allowance in allowances]
    return Gate(all(check.passed for check in checks), checks)


def _check(found: Comparison, metric: str, margin: float) -> Check:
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

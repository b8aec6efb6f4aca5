"""The gate of `spanhouse compare`: whether a design is shown to lose no more than a margin."""

from dataclasses import dataclass

from spanhouse.answers.compare import Comparison
from spanhouse.answers.metrics import Metric
from spanhouse.errors import WarehouseError


@dataclass
class Gate:
    metric: str
    margin: float
    passed: bool
    reason: str


def judge(comparisons: list[Comparison], metric: Metric, margin: float) -> Gate:
    """Passes only when a loss greater than the margin is ruled out, so too little data fails."""
    if len(comparisons) > 1:
        places = ", ".join(f"{found.workload} / {found.experiment}" for found in comparisons)
        raise WarehouseError(f"A gate needs one experiment. Choose with --workload and --experiment from: {places}.")
    name = metric.name
    row = next((row for row in comparisons[0].metrics if row["metric"] == name), {"tasks": 0, "worst_loss": None})
    tasks, worst_loss = row["tasks"], row["worst_loss"]
    if worst_loss is None:
        return Gate(name, margin, False, f"{tasks} paired tasks are too few to rule out any loss in {name}.")
    found = f"a loss of up to {worst_loss:.4g} cannot be ruled out" if worst_loss > 0 else "any loss is ruled out"
    return Gate(name, margin, worst_loss <= margin, f"On {tasks} tasks, {found} in {name}; the margin is {margin:g}.")

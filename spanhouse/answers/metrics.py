"""The metrics on which designs are compared, from the seed that the comparison models read."""

from dataclasses import dataclass

from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.seeds import seed_rows


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    # share, usd, tokens or seconds.
    unit: str
    # The column of design_summary that gives it over all runs, if there is one.
    summary_column: str
    # Empty where the report does not draw it.
    chart_title: str
    # The kinds of comparison in which a finding may tell of it.
    findings_between: list[str]


def comparison_metrics() -> dict[str, Metric]:
    """By name, in the order in which they are shown."""
    return {
        row["metric"]: Metric(
            row["metric"],
            row["label"],
            row["unit"],
            row["summary_column"],
            row["chart_title"],
            row["findings_between"].split(),
        )
        for row in seed_rows("comparison_metrics")
    }


def find_metric(name: str) -> Metric:
    metrics = comparison_metrics()
    if name not in metrics:
        raise WarehouseError(
            f"There is no metric '{name}'.{did_you_mean(name, metrics)} Choose from: {', '.join(metrics)}."
        )
    return metrics[name]


def tested_metrics(kind: str) -> dict[str, Metric]:
    return {name: metric for name, metric in comparison_metrics().items() if kind in metric.findings_between}

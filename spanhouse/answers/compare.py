"""`spanhouse compare`: gathers what the marts say of two designs, and what should temper it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spanhouse.db.connections import Connection, records, run
from spanhouse.db.quoting import quote
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.store.reading import open_published

METRICS = (
    *("score", "completion", "cost_usd", "input_tokens"),
    *("wall_seconds", "latency_p50", "latency_p95", "latency_p99"),
)
TABLES = (
    "design_summary",
    "design_comparisons",
    "class_comparisons",
    "failure_composition",
    "windowed_runs",
    "llm_calls",
)
# Hit rates further apart than this move cost enough to be mistaken for an effect of the design.
CACHE_GAP = 0.1
UNKNOWNS = {"unscored_share": "unscored", "unpriced_share": "unpriced", "missing_usage_share": "missing some usage"}

Record = dict[str, Any]


@dataclass
class Comparison:
    workload: str
    experiment: str
    baseline: str
    design: str
    summaries: list[Record]
    metrics: list[Record]
    classes: list[Record]
    failures: list[Record]
    cautions: list[str]


@dataclass
class Gate:
    metric: str
    margin: float
    passed: bool
    reason: str


def compare(store: Path, baseline: str, design: str, workload: str | None, experiment: str | None) -> list[Comparison]:
    """One comparison for each experiment that ran both designs."""
    if baseline == design:
        raise WarehouseError("Name two different designs.")
    connection = open_published(store, *TABLES)
    designs = [name for (name,) in run(connection, "select distinct design from design_summary")]
    for name in (baseline, design):
        if name not in designs:
            raise WarehouseError(f"No run has the design '{name}'.{did_you_mean(name, designs)}")
    both = f"design in ({quote(baseline)}, {quote(design)})"
    shared = run(
        connection, f"select workload, experiment from design_summary where {both} group by all having count(*) = 2"
    )
    chosen = [(w, e) for w, e in sorted(shared) if workload in (None, w) and experiment in (None, e)]
    if not chosen:
        others = ", ".join(f"{w} / {e}" for w, e in sorted(shared)) or "none"
        raise WarehouseError(f"No such experiment ran both designs. The workloads and experiments that did: {others}.")
    return [_Pair(connection, w, e, baseline, design).gather() for w, e in chosen]


def gate(comparisons: list[Comparison], metric: str, margin: float) -> Gate:
    """Passes only when a loss greater than the margin is ruled out, so too little data fails."""
    if len(comparisons) > 1:
        places = ", ".join(f"{found.workload} / {found.experiment}" for found in comparisons)
        raise WarehouseError(f"A gate needs one experiment. Choose with --workload and --experiment from: {places}.")
    row = next((row for row in comparisons[0].metrics if row["metric"] == metric), {"tasks": 0, "worst_loss": None})
    if row["worst_loss"] is None:
        return Gate(metric, margin, False, f"{row['tasks']} paired tasks are too few to rule out any loss in {metric}.")
    passed = row["worst_loss"] <= margin
    found = (
        f"a loss of up to {row['worst_loss']:.4g} cannot be ruled out"
        if row["worst_loss"] > 0
        else "any loss is ruled out"
    )
    return Gate(metric, margin, passed, f"On {row['tasks']} tasks, {found} in {metric}; the margin is {margin:g}.")


@dataclass
class _Pair:
    connection: Connection
    workload: str
    experiment: str
    baseline: str
    design: str

    def gather(self) -> Comparison:
        baseline, design = quote(self.baseline), quote(self.design)
        summaries = self.rows("design_summary", "*", f"order by design = {design}")
        paired = f"and baseline = {baseline} and design = {design}"
        shown = "* exclude (workload, experiment, baseline, design)"
        metrics = sorted(self.rows("design_comparisons", shown, paired), key=lambda row: METRICS.index(row["metric"]))
        quality = "score" if metrics and metrics[0]["tasks"] else "completion"
        classes = self.rows("class_comparisons", shown, f"{paired} and metric = '{quality}' order by task_class")
        counts = ", ".join(
            f"coalesce(sum(runs) filter (design = {name}), 0) as {side}_runs"
            for side, name in (("baseline", baseline), ("design", design))
        )
        failures = self.rows("failure_composition", f"failure_class, {counts}", "group by 1 order by sum(runs) desc, 1")
        cautions = [*self.confounds(summaries), *self.gaps(summaries)]
        undecided = [row for row in (*metrics, *classes) if row["verdict"] == "none measurable" and row["tasks"] > 1]
        if any(row["ci_low"] * row["ci_high"] > 0 for row in undecided):
            cautions.append("An interval that excludes 0 is still none measurable where too few tasks make the gap.")
        return Comparison(
            self.workload, self.experiment, self.baseline, self.design, summaries, metrics, classes, failures, cautions
        )

    def rows(self, table: str, columns: str, rest: str = "") -> list[Record]:
        place = f"workload = {quote(self.workload)} and experiment = {quote(self.experiment)}"
        both = f"design in ({quote(self.baseline)}, {quote(self.design)})"
        return records(self.connection, f"select {columns} from {table} where {place} and {both} {rest}")

    def differing(self, table: str, key: str, value: str) -> list[Record]:
        """The keys whose sets of values are not the same in the two designs."""
        sides = [
            f"list_sort(list(distinct {value}) filter (design = {quote(name)}))"
            for name in (self.baseline, self.design)
        ]
        columns = f"{key} as name, {sides[0]} as before, {sides[1]} as after"
        return self.rows(
            table, columns, f"and {value} is not null group by 1 having before is distinct from after order by 1"
        )

    def confounds(self, summaries: list[Record]) -> Iterator[str]:
        levels = "(select *, unnest(map_entries(factors)) as factor from windowed_runs)"
        if len(factors := self.differing(levels, "factor.key", "factor.value")) > 1:
            names = ", ".join(factor["name"] for factor in factors)
            yield f"The designs differ in {len(factors)} factors ({names}), so no one of them can be credited."
        calls = "(from llm_calls inner join windowed_runs using (trace_id))"
        for models in self.differing(calls, "'model'", "if(is_error, null, model)"):
            before, after = (", ".join(models[side] or ["none known"]) for side in ("before", "after"))
            yield f"The designs call different models: {before} against {after}."
        rates = [summary["cache_hit_rate"] or 0 for summary in summaries]
        if abs(rates[0] - rates[1]) > CACHE_GAP or (min(rates) == 0 and max(rates) > CACHE_GAP / 10):
            yield f"Caching differs, which moves cost: {rates[0]:.0%} of input is cached against {rates[1]:.0%}."

    def gaps(self, summaries: list[Record]) -> Iterator[str]:
        tasks = self.rows("windowed_runs", "task_id, count(distinct design) as designs, count(*) as runs", "group by 1")
        if unnamed := sum(task["runs"] for task in tasks if task["task_id"] is None):
            yield f"{unnamed:,} runs have no run.task_id, so they are unpaired and left out of the differences."
        if unpaired := sum(task["designs"] == 1 for task in tasks if task["task_id"] is not None):
            yield f"{unpaired:,} tasks are unpaired: only one design ran them, so they are left out of the differences."
        for summary in summaries:
            for column, word in UNKNOWNS.items():
                if count := round(summary[column] * summary["runs"]):
                    yield f"{count:,} of the {summary['runs']:,} runs of {summary['design']} are {word}."

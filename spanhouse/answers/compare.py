"""`spanhouse compare`: gathers what the marts say of two designs, and what should temper it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spanhouse.answers.metrics import comparison_metrics
from spanhouse.answers.tables import open_tables
from spanhouse.db.connections import Connection, records, run
from spanhouse.db.quoting import quote
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.wording import Number, percent, whole

# Hit rates further apart than this move cost enough to be mistaken for an effect of the design.
CACHE_GAP = 0.1
# A hit rate above this shows that a design uses the cache.
CACHE_IN_USE = 0.01
UNKNOWNS = {"unscored_share": "unscored", "unpriced_share": "unpriced", "missing_usage_share": "missing some usage"}
# The figures of design_summary that are never paired by task: each one's label, unit and column.
SUMMARY_FIGURES = (
    ("Runs", "runs", "runs"),
    ("Cost per success", "usd", "cost_per_success_usd"),
    ("Cost per 1,000 runs", "usd", "cost_per_thousand_runs_usd"),
    ("Input tokens, p50", "tokens", "input_tokens_p50"),
    ("Input tokens, p95", "tokens", "input_tokens_p95"),
    ("Input tokens, p99", "tokens", "input_tokens_p99"),
    ("Silent failures", "runs", "silent_failures"),
)
DESIGN = "workload experiment design"
PAIRED = f"{DESIGN} baseline metric tasks baseline_value design_value difference ci_low ci_high verdict"
READS = {
    "design_summary": f"{DESIGN} runs cache_hit_rate {' '.join(UNKNOWNS)}",
    "design_comparisons": f"{PAIRED} worst_loss",
    "class_comparisons": f"{PAIRED} task_class",
    "failure_composition": f"{DESIGN} failure_class runs",
    "windowed_runs": f"{DESIGN} trace_id task_id factors",
    "llm_calls": "trace_id model is_error",
}

Record = dict[str, Any]


@dataclass(frozen=True)
class Figure:
    label: str
    unit: str
    # The baseline's, then the design's.
    values: list[Number]


@dataclass
class Comparison:
    workload: str
    experiment: str
    baseline: str
    design: str
    # The baseline's row of design_summary, then the design's.
    summaries: list[Record]
    metrics: list[Record]
    classes: list[Record]
    failures: list[Record]
    cautions: list[str]

    def paired_metrics(self) -> list[Record]:
        return [row for row in self.metrics if row["tasks"]]

    def paired_classes(self) -> list[Record]:
        """They are all on one metric: the score or, where no task has one, completion."""
        return [row for row in self.classes if row["tasks"]]

    def over_all_runs(self) -> list[Figure]:
        """The summary's own figures, then the metrics that no task pairs."""
        paired = {row["metric"] for row in self.paired_metrics()}
        unpaired = [
            (metric.label, metric.unit, metric.summary_column)
            for metric in comparison_metrics().values()
            if metric.summary_column and metric.name not in paired
        ]
        return [
            Figure(label, unit, [summary.get(column) for summary in self.summaries])
            for label, unit, column in (*SUMMARY_FIGURES, *unpaired)
        ]


def compare(store: Path, baseline: str, design: str, workload: str | None, experiment: str | None) -> list[Comparison]:
    """One comparison for each experiment that ran both designs."""
    if baseline == design:
        raise WarehouseError("Name two different designs.")
    connection = open_tables(store, READS)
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
        by_metric = {row["metric"]: row for row in self.rows("design_comparisons", shown, paired)}
        metrics = [by_metric[name] for name in comparison_metrics() if name in by_metric]
        quality = "score" if "score" in by_metric and by_metric["score"]["tasks"] else "completion"
        classes = self.rows("class_comparisons", shown, f"{paired} and metric = '{quality}' order by task_class")
        counts = ", ".join(
            f"coalesce(sum(runs) filter (design = {name}), 0) as {side}_runs"
            for side, name in (("baseline", baseline), ("design", design))
        )
        failures = self.rows("failure_composition", f"failure_class, {counts}", "group by 1 order by sum(runs) desc, 1")
        cautions = [*self.confounds(summaries), *self.gaps(summaries)]
        undecided = [row for row in (*metrics, *classes) if row["verdict"] == "none measurable" and row["tasks"] > 1]
        if any(row["ci_low"] > 0 or row["ci_high"] < 0 for row in undecided):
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
        only_one_caches = min(rates) == 0 and max(rates) > CACHE_IN_USE
        if only_one_caches or abs(rates[0] - rates[1]) > CACHE_GAP:
            before, after = map(percent, rates)
            yield f"Caching differs, which moves cost: {before} of input is cached against {after}."

    def gaps(self, summaries: list[Record]) -> Iterator[str]:
        tasks = self.rows("windowed_runs", "task_id, count(distinct design) as designs, count(*) as runs", "group by 1")
        if unnamed := sum(task["runs"] for task in tasks if task["task_id"] is None):
            yield f"{whole(unnamed)} runs have no run.task_id, so they are unpaired and left out of the differences."
        if unpaired := sum(task["designs"] == 1 for task in tasks if task["task_id"] is not None):
            yield (
                f"{whole(unpaired)} tasks are unpaired: only one design ran them, "
                "so they are left out of the differences."
            )
        for summary in summaries:
            for column, word in UNKNOWNS.items():
                if count := round(summary[column] * summary["runs"]):
                    yield f"{whole(count)} of the {whole(summary['runs'])} runs of {summary['design']} are {word}."

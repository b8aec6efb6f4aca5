"""`spanhouse compare`: gathers what the marts say of two designs or releases.

For a pair that the marts lack, it runs their SQL again. The build then stays linear in designs, and there is no
second definition.
"""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from spanhouse.addresses import Location
from spanhouse.answers.arms import UNKNOWNS, Arms, Pair, caching_gap, undecided_intervals, unknown_runs
from spanhouse.answers.latest_days import latest_days
from spanhouse.answers.metrics import comparison_metrics
from spanhouse.answers.tables import Row, open_tables
from spanhouse.answers.task_changes import Change, Task, read_tasks
from spanhouse.answers.verdicts import UNCONFIRMED, answer_sentence, is_unconfirmed
from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.slices.choice import WHOLE, Slice
from spanhouse.slices.opening import narrowed
from spanhouse.slices.sliced_views import PartsAsExperiments
from spanhouse.store.reading import open_views
from spanhouse.wording import Number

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
PLACE = "workload experiment"
COMPARED = f"{PLACE} baseline metric baseline_value difference ci_low ci_high verdict"
RELEASE_READS = {
    "unpaired_comparisons": (
        f"{COMPARED} dimension level level_value runs baseline_runs basis first_day last_day caveat "
        "conversations conversations_needed worst_loss"
    ),
    "windowed_runs": (
        f"{PLACE} design release environment trace_id task_id factors started_at trial conversation_id succeeded score"
    ),
    "llm_calls": "trace_id model is_error",
    "runs": f"{PLACE} design release",
}
DESIGN_READS = RELEASE_READS | {
    "design_summary": f"{PLACE} design runs cache_hit_rate {' '.join(UNKNOWNS)}",
    "design_comparisons": f"{COMPARED} design design_value tasks tasks_needed unmeasured_tasks worst_loss",
    "class_comparisons": f"{COMPARED} design design_value tasks task_class",
    "failure_composition": f"{PLACE} design failure_class runs",
    "int_task_runs": f"{PLACE} design",
}
READS = {"design": DESIGN_READS, "release": RELEASE_READS}
# It says which verdicts are confirmed.
SOUND = "int_sound_differences"
# A period takes the place of `window_days`.
ALL_HISTORY = datetime(1, 1, 1, tzinfo=UTC)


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
    # What `baseline` and `design` name: design or release.
    dimension: str
    baseline: str
    design: str
    # The verdicts of the paired tasks, in the words of the report.
    answer: str = ""
    # The baseline's row of design_summary, then the design's. Releases have none.
    summaries: list[Row] = field(default_factory=list)
    # Paired by task.
    metrics: list[Row] = field(default_factory=list)
    classes: list[Row] = field(default_factory=list)
    # Only where no task is paired.
    unpaired: list[Row] = field(default_factory=list)
    failures: list[Row] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    # Every task that either design ran. Releases have none.
    tasks: list[Task] = field(default_factory=list)
    # Whether any run of those tasks has a score.
    has_scores: bool = False

    def tasks_that(self, change: Change) -> list[Task]:
        return [task for task in self.tasks if task.change == change]

    def paired_metrics(self) -> list[Row]:
        return [row for row in self.metrics if row["tasks"]]

    def quality(self) -> str:
        """The metric that says which design does the job better."""
        return "score" if any(row["metric"] == "score" for row in self.paired_metrics()) else "completion"

    def paired_classes(self) -> list[Row]:
        """They are all on the metric of quality."""
        return [row for row in self.classes if row["tasks"]]

    def unpaired_metrics(self) -> list[Row]:
        return [row for row in self.unpaired if row["conversations"]]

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


def compare(
    store: Location, baseline: str, design: str, workload: str | None, experiment: str | None, chosen: Slice = WHOLE
) -> list[Comparison]:
    """One comparison for each experiment that ran both. By release, the two are releases; any other `by` splits."""
    dimension = "release" if (chosen.by or "").lower() == "release" else "design"
    if (chosen.by or "").lower() == dimension:
        chosen = replace(chosen, by=None)
    if baseline == design:
        raise WarehouseError(f"Name two different {dimension}s.")
    connection = open_tables(store, READS[dimension], optional={SOUND: ""})
    _check_names(connection, dimension, [baseline, design])
    pair = Pair(dimension, baseline, design, workload, experiment)
    if not pair.arms(connection, "runs"):
        anywhere = replace(pair, workload=None, experiment=None).arms(connection, "runs")
        others = ", ".join(f"{arms.workload} / {arms.experiment}" for arms in anywhere) or "none"
        raise WarehouseError(
            f"No such experiment ran both {dimension}s. The workloads and experiments that did: {others}."
        )
    in_window = pair.arms(connection)
    if in_window and not chosen:
        comparisons = [_gather_as_now(store, arms, chosen) for arms in in_window]
        if all(found.metrics or found.unpaired for found in comparisons):
            return comparisons
    has_period = chosen.since or chosen.until
    comparisons = _compare_again(store, pair, chosen) if in_window or has_period else []
    if not comparisons and not has_period:
        comparisons = _compare_beyond_window(store, pair, chosen)
    if not comparisons:
        raise WarehouseError(f"No experiment ran both {dimension}s among the runs {chosen or 'that the marts count'}.")
    return comparisons


def _compare_again(store: Location, pair: Pair, chosen: Slice) -> list[Comparison]:
    return [_gather_as_now(store, arms, chosen) for arms in _arms_within(store, pair, chosen)]


def _arms_within(store: Location, pair: Pair, chosen: Slice) -> list[Arms]:
    """The marts hold neither a slice nor, among many arms, every pair. Their SQL is run again on these two alone."""
    views = narrowed(open_views(store), replace(chosen, where=(*chosen.where, pair.condition())), PartsAsExperiments)
    views.need(READS[pair.dimension])
    if pair.dimension == "design" and SOUND in views.tables:
        views.need([SOUND])
    # Under a split, each part is an experiment with a name of its own.
    return replace(pair, experiment=None).arms(views.connection)


def _compare_beyond_window(store: Location, pair: Pair, chosen: Slice) -> list[Comparison]:
    """Whoever names an old release wants it compared, though `window_days` keeps it out of the marts."""
    comparisons = _compare_again(store, pair, replace(chosen, since=ALL_HISTORY))
    for found in comparisons:
        found.cautions.append("The two did not both run within window_days, so their older runs are counted too.")
    return comparisons


def _check_names(connection: Connection, dimension: str, names: list[str]) -> None:
    def known(column: str) -> list[str]:
        return [name for (name,) in run(connection, f"select distinct {column} from runs") if name is not None]

    levels = known(dimension)
    for name in names:
        if name not in levels:
            hint = " To compare releases, add --by release." if name in known("release") else did_you_mean(name, levels)
            raise WarehouseError(f"No run has the {dimension} '{name}'.{hint}")


def _gather_as_now(store: Location, arms: Arms, chosen: Slice) -> Comparison:
    """An unpaired comparison whose days no longer tell of the present is made again, on the latest days."""
    found = _gather(arms)
    # The parts of a split cannot be told apart in a condition on runs.
    if not found.unpaired or chosen.by or not (latest := latest_days(arms, found.unpaired[0]["basis"])):
        return found
    pair = Pair(arms.dimension, arms.baseline, arms.level, arms.workload, arms.experiment)
    [recent_arms] = _arms_within(store, pair, replace(chosen, where=(*chosen.where, latest.condition)))
    recent = _gather(recent_arms)
    return replace(recent, cautions=[*recent.cautions, latest.caution], tasks=found.tasks, has_scores=found.has_scores)


def _gather(arms: Arms) -> Comparison:
    found = Comparison(arms.workload, arms.experiment, arms.dimension, arms.baseline, arms.level)
    found.cautions += arms.confounds()
    if arms.dimension == "design":
        _add_designs(found, arms)
    if not found.paired_metrics():
        rows = arms.compared("unpaired_comparisons", "level", f"and dimension = {quote(arms.dimension)}")
        found.unpaired = _in_order(rows)
        found.cautions[:0] = {row["caveat"] for row in rows}
    _add_doubts(found, arms)
    found.answer = _answer(found)
    found.cautions += undecided_intervals([*found.metrics, *found.classes, *found.unpaired])
    return found


def _add_designs(found: Comparison, arms: Arms) -> None:
    found.summaries = arms.rows("design_summary", "*", f"order by design = {quote(arms.level)}")
    found.metrics = _in_order(arms.compared("design_comparisons", "design"))
    on_quality = f"and metric = '{found.quality()}' order by task_class"
    found.classes = arms.compared("class_comparisons", "design", on_quality)
    counts = ", ".join(
        f"coalesce(sum(runs) filter (design = {quote(name)}), 0) as {side}_runs"
        for side, name in (("baseline", arms.baseline), ("design", arms.level))
    )
    found.failures = arms.rows(
        "failure_composition", f"failure_class, {counts}", "group by 1 order by sum(runs) desc, 1"
    )
    found.tasks, found.has_scores = read_tasks(arms), arms.has_scores()
    found.cautions += [*caching_gap(found.summaries), *arms.unpaired_tasks(), *arms.thinned_runs()]
    found.cautions += unknown_runs(found.summaries)


def _add_doubts(found: Comparison, arms: Arms) -> None:
    sound = arms.rows_of_experiment(SOUND)
    successors = [row for row in found.unpaired if arms.dimension == "release" and row.get("is_successor")]
    for kind, rows in (("design", found.metrics), ("class", found.classes), ("release", successors)):
        for row in rows:
            pair = {"subject": row.get("task_class", ""), "arm": arms.level, "baseline": arms.baseline}
            row["is_unconfirmed"] = sound is not None and is_unconfirmed(kind, row | pair, sound)
    if any(row["is_unconfirmed"] for row in (*found.metrics, *found.classes, *successors)):
        found.cautions.append(UNCONFIRMED)


def _answer(found: Comparison) -> str:
    metrics = {row["metric"]: row for row in found.paired_metrics()}
    if not metrics:
        return ""
    classes = [row | {"subject": row["task_class"], "baseline": found.baseline} for row in found.paired_classes()]
    return answer_sentence(found.design, found.quality(), {found.baseline: metrics}, classes)


def _in_order(rows: list[Row]) -> list[Row]:
    by_metric = {row["metric"]: row for row in rows}
    return [by_metric[name] for name in comparison_metrics() if name in by_metric]

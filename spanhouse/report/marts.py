"""What the page reads of each mart.

A project can replace any mart with a model of other columns. Each is checked against its entry here before it is read,
so that such a mart costs only its own panel, and any error that comes later is a bug of ours.
"""

from collections import defaultdict
from dataclasses import dataclass

from spanhouse.answers.tables import Row, published_columns
from spanhouse.db.connections import records
from spanhouse.db.quoting import quote_name
from spanhouse.names import name_or_stand_in
from spanhouse.store.views import Views

# A workload and an experiment.
Place = tuple[str, str]

FRACTIONAL_TYPES = ("DOUBLE", "FLOAT", "DECIMAL")
DAY_TYPES = ("DATE", "TIMESTAMP")
# The columns that a trace can fill with any text. A pair's sides are too, where they are levels of a factor.
FREE_TEXTS = {"stage", "tool", "kind", "failure_class", "failure_type", "cause", "task_class", "subject"}
SIDES = {"baseline", "level", "arm"}


class UnreadableMartError(Exception):
    """Says why, in a sentence for the page."""


@dataclass(frozen=True)
class Mart:
    """Every mart also has `workload` and `experiment`. The names of columns have spaces between them."""

    name: str
    texts: str
    # Numbers that every row must have.
    counts: str = ""
    # Numbers that may be unknown.
    figures: str = ""
    # Numbers that are unknown, too, where the mart has no such column.
    optional: str = ""
    # Totals that are also read as `estimated_NAME`. A mart without that column gives the total itself.
    estimated: str = ""
    booleans: str = ""
    # These are read as text, as in 2026-09-01.
    days: str = ""


SUMMARY = Mart(
    "design_summary",
    texts="design",
    counts="runs",
    optional="mean_score latency_p50 latency_p95 commitment_seconds input_tokens_p50 input_tokens_p95 "
    "cost_per_thousand_runs_usd unpriced_share unscored_share rootless_share paused_runs "
    "estimated_failed_runs estimated_ended_runs",
)
COVERAGE = Mart("coverage", texts="design analysis unlock", counts="position runs", figures="share")
SPEND = Mart(
    "daily_spend",
    texts="design model",
    days="day",
    counts="calls unpriced_calls",
    figures="input_tokens output_tokens cache_read_tokens cache_write_tokens "
    "cost_usd input_cost_usd output_cost_usd cache_read_cost_usd cache_write_cost_usd",
)
SPEND_CHANGES = Mart("spend_changes", texts="", days="day")
UNPRICED = Mart("unpriced_models", texts="model reason", counts="calls")
COMPOSITION = Mart("input_composition", texts="design kind tool", figures="cost_usd share")
CACHE_MISSES = Mart("cache_misses", texts="design cause", counts="calls missed_tokens", figures="cost_usd")
TURNS = Mart("turn_costs", texts="design", counts="turn runs", figures="input_tokens_mean cost_per_run_usd")
PLAN_LENGTHS = Mart("plan_length_histogram", texts="design plan_length", counts="runs pct")
CLASS_SCORES = Mart("class_scores", texts="design task_class", counts="runs", figures="scored_runs mean_score")
PASS_RATES = Mart("pass_rates", texts="design", counts="k tasks", figures="pass_any pass_all")
STAGE_INPUT = Mart(
    "stage_summary",
    texts="design stage",
    counts="runs",
    figures="position calls input_tokens measured_input_tokens cache_read_tokens uncached_duplicated_tokens",
    estimated="runs input_tokens cache_read_tokens uncached_duplicated_tokens",
)
STAGE_COST = Mart("stage_summary", texts="design stage", figures="position cost_share survival restated")
FLAGS = Mart("flag_outcomes", texts="design kind", counts="raised", figures="changed false_positives value")
TOOLS = Mart(
    "tool_usage",
    texts="design tool",
    counts="calls errors",
    figures="offered_runs",
    optional="unrun_runs repeats repeat_cost_usd error_cost_usd",
)
FAILURES = Mart(
    "failure_causes",
    texts="design failure_class failure_type outcome cause",
    counts="runs silent_runs rootless_runs",
    figures="share",
)
DISTRIBUTIONS = Mart(
    "run_distributions",
    texts="design measure",
    counts="bin_start bin_width runs replanned_runs",
    estimated="runs replanned_runs",
    booleans="is_open_ended",
)
TIME = Mart("time_composition", texts="design kind subject", figures="seconds share")
SEGMENTS = Mart("segments", texts="design metric subject", counts="runs", figures="figure others_figure")
CALL_HEALTH = Mart("call_health", texts="design stage", figures="calls errors truncated_replies")
STAGE_REPEATS = Mart("stage_summary", texts="design stage", figures="repeats")
TRENDS = Mart("daily_trends", texts="design", days="day", figures="runs success_rate latency_p95 cost_per_run_usd")

DIFFERENCE = "baseline_value difference ci_low ci_high"


def _comparisons(name: str, texts: str) -> Mart:
    return Mart(name, texts=f"{texts} baseline metric verdict", counts="tasks", figures=DIFFERENCE)


DESIGN_COMPARISONS = _comparisons("design_comparisons", "design")
CLASS_COMPARISONS = _comparisons("class_comparisons", "design task_class")
FACTOR_EFFECTS = _comparisons("factor_effects", "factor level")
UNPAIRED = Mart(
    "unpaired_comparisons",
    texts="dimension level baseline metric verdict caveat first_day",
    counts="runs baseline_runs",
    figures=f"{DIFFERENCE} level_value p_value",
    booleans="is_successor",
)
BEST_DESIGNS = Mart("best_designs", texts="best_design metric")
SOUND_DIFFERENCES = Mart(
    "int_sound_differences", texts="kind subject level baseline metric verdict", counts="difference"
)


def with_names_only(row: Row) -> Row:
    free = FREE_TEXTS | SIDES if "factor" in row or row.get("kind") == "factor" else FREE_TEXTS
    return row | {column: name_or_stand_in(row[column]) for column in free if row.get(column)}


class MartReader:
    """Runs each query once for the whole page, however many sections ask for it."""

    def __init__(self, views: Views) -> None:
        self.views = views
        self._sources: dict[Mart, str] = {}
        self._rows: dict[str, dict[Place, list[Row]]] = {}

    def source(self, mart: Mart) -> str:
        """A subquery that gives the mart's listed columns, and no others."""
        if mart not in self._sources:
            self._sources[mart] = self._checked_source(mart)
        return self._sources[mart]

    def can_read(self, mart: Mart) -> bool:
        try:
            self.source(mart)
        except UnreadableMartError:
            return False
        return True

    def source_or_empty(self, mart: Mart) -> str:
        """For a join that should add only NULLs where the mart cannot be read."""
        if self.can_read(mart):
            return self.source(mart)
        texts = [f"null::varchar as {name}" for name in f"workload experiment {mart.texts} {mart.days}".split()]
        numbers = [f"null::double as {name}" for name in f"{mart.counts} {mart.figures} {mart.optional}".split()]
        return f"(select {', '.join(texts + numbers)} where false)"

    def rows(self, sql: str, place: Place) -> list[Row]:
        if sql not in self._rows:
            self._rows[sql] = defaultdict(list)
            for row in records(self.views.connection, sql):
                self._rows[sql][row["workload"], row["experiment"]].append(with_names_only(row))
        return self._rows[sql][place]

    def _checked_source(self, mart: Mart) -> str:
        if mart.name not in self.views.tables:
            raise UnreadableMartError(f"The model {mart.name} has not been published.")
        self.views.need([mart.name])
        types = published_columns(self.views.connection, mart.name)
        casts = {name: "varchar" for name in f"workload experiment {mart.texts}".split() if name in types}
        casts |= {name: "boolean" for name in mart.booleans.split() if types.get(name) == "BOOLEAN"}
        casts |= {name: "date::varchar" for name in mart.days.split() if types.get(name, "").startswith(DAY_TYPES)}
        for name in f"{mart.counts} {mart.figures} {mart.optional}".split():
            kind = types.get(name, "")
            if kind.startswith(FRACTIONAL_TYPES) and not kind.endswith("]"):
                casts[name] = "double"
            elif kind.endswith(("INT", "INTEGER")):
                casts[name] = "hugeint"
        needed = f"workload experiment {mart.texts} {mart.counts} {mart.figures} {mart.booleans} {mart.days}".split()
        lacking = [name for name in needed if name not in casts] or self._with_nulls(mart)
        if lacking:
            raise UnreadableMartError(f"The published {mart.name} lacks what the report reads: {', '.join(lacking)}.")
        columns = [f"{quote_name(name)}::{kind} as {quote_name(name)}" for name, kind in casts.items()]
        columns += [f"null::double as {name}" for name in mart.optional.split() if name not in casts]
        for name in mart.estimated.split():
            estimate = f"estimated_{name}"
            columns.append(f"try_cast({estimate if estimate in types else name} as double) as {estimate}")
        return f"(select {', '.join(columns)} from {mart.name})"

    def _with_nulls(self, mart: Mart) -> list[str]:
        if not mart.counts:
            return []
        tests = ", ".join(f"bool_or({quote_name(name)} is null) as {quote_name(name)}" for name in mart.counts.split())
        [has_null] = records(self.views.connection, f"select {tests} from {mart.name}")
        return [f"a value of {name} in every row" for name in has_null if has_null[name]]

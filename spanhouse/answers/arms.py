"""The two designs or releases that are compared in one experiment, and what should temper their comparison."""

from collections.abc import Iterator
from dataclasses import dataclass

from spanhouse.answers.tables import Row, has_table
from spanhouse.db.connections import Connection, records, run
from spanhouse.db.quoting import quote
from spanhouse.wording import percent, whole

# Hit rates further apart than this move cost enough to be mistaken for an effect of the design.
CACHE_GAP = 0.1
# A hit rate above this shows that a design uses the cache.
CACHE_IN_USE = 0.01
UNKNOWNS = {"unscored_share": "unscored", "unpriced_share": "unpriced", "missing_usage_share": "missing some usage"}


@dataclass(frozen=True)
class Arms:
    connection: Connection
    workload: str
    experiment: str
    # The column of runs that names them: design or release.
    dimension: str
    baseline: str
    level: str

    def rows(self, table: str, columns: str, rest: str = "") -> list[Row]:
        """From a table with rows for each arm."""
        return records(self.connection, f"select {columns} from {table} where {self.condition()} {rest}")

    def rows_of_experiment(self, table: str) -> list[Row] | None:
        """None if the connection was not given that table."""
        if not has_table(self.connection, table):
            return None
        return records(self.connection, f"from {table} where {self._place()}")

    def condition(self) -> str:
        """In SQL, for the rows of either arm."""
        return f"{self._place()} and {self.dimension} in ({quote(self.baseline)}, {quote(self.level)})"

    def has_scores(self) -> bool:
        return bool(self.rows("windowed_runs", "score", "and task_id is not null and score is not null limit 1"))

    def compared(self, mart: str, level_column: str, rest: str = "") -> list[Row]:
        """From a mart with rows for each pair."""
        columns = f"* exclude (workload, experiment, baseline, {level_column})"
        pair = f"baseline = {quote(self.baseline)} and {level_column} = {quote(self.level)}"
        return records(self.connection, f"select {columns} from {mart} where {self._place()} and {pair} {rest}")

    def confounds(self) -> Iterator[str]:
        arms = f"The {self.dimension}s"
        levels = "(select *, unnest(map_entries(factors)) as factor from windowed_runs)"
        if len(factors := self._differing(levels, "factor.key", "factor.value")) > 1:
            names = ", ".join(factor["name"] for factor in factors)
            yield f"{arms} differ in {len(factors)} factors ({names}), so no one of them can be credited."
        calls = "(from llm_calls inner join windowed_runs using (trace_id))"
        for models in self._differing(calls, "'model'", "if(is_error, null, model)"):
            yield f"{arms} call different models: {_against(models)}."
        for environments in self._differing("windowed_runs", "'environment'", "environment"):
            yield f"{arms} ran in different environments: {_against(environments)}."

    def unpaired_tasks(self) -> Iterator[str]:
        tasks = self.rows("windowed_runs", "task_id, count(distinct design) as designs, count(*) as runs", "group by 1")
        if unnamed := sum(task["runs"] for task in tasks if task["task_id"] is None):
            yield f"{whole(unnamed)} runs have no run.task_id, so they cannot be paired."
        if unpaired := sum(task["designs"] == 1 for task in tasks if task["task_id"] is not None):
            yield (
                f"{whole(unpaired)} tasks are unpaired: only one design ran them, "
                "so they are left out of the differences."
            )

    def thinned_runs(self) -> Iterator[str]:
        [exported] = self.rows("windowed_runs", "count(task_id) as runs")
        [paired] = self.rows("int_task_runs", "count(*) as runs")
        if left_out := exported["runs"] - paired["runs"]:
            yield (
                f"{whole(left_out)} runs are left out of the differences, since they were sampled at a higher rate "
                "than others of their design."
            )

    def _place(self) -> str:
        return f"workload = {quote(self.workload)} and experiment = {quote(self.experiment)}"

    def _differing(self, table: str, key: str, value: str) -> list[Row]:
        """The keys whose sets of values are not the same in the two arms."""
        before, after = (
            f"list_sort(list(distinct {value}) filter ({self.dimension} = {quote(name)}))"
            for name in (self.baseline, self.level)
        )
        return self.rows(
            table,
            f"{key} as name, {before} as before, {after} as after",
            f"and {value} is not null group by 1 having before is distinct from after order by 1",
        )


@dataclass(frozen=True)
class Pair:
    """The two that were named, and where to look for them. None is anywhere."""

    dimension: str
    baseline: str
    level: str
    workload: str | None
    experiment: str | None

    def condition(self) -> str:
        """In SQL, on runs."""
        places = {"workload": self.workload, "experiment": self.experiment}
        conditions = [f"{column} = {quote(name)}" for column, name in places.items() if name is not None]
        return " and ".join([f"{self.dimension} in ({quote(self.baseline)}, {quote(self.level)})", *conditions])

    def arms(self, connection: Connection, table: str = "windowed_runs") -> list[Arms]:
        """For each experiment in which this table has runs of both."""
        places = run(
            connection,
            f"""select workload, experiment from {table} where {self.condition()}
            group by all having count(distinct {self.dimension}) = 2 order by all""",
        )
        return [
            Arms(connection, workload, experiment, self.dimension, self.baseline, self.level)
            for workload, experiment in places
        ]


def caching_gap(summaries: list[Row]) -> Iterator[str]:
    rates = [summary["cache_hit_rate"] or 0 for summary in summaries]
    only_one_caches = min(rates) == 0 and max(rates) > CACHE_IN_USE
    if only_one_caches or abs(rates[0] - rates[1]) > CACHE_GAP:
        first, second = (f"{percent(row['cache_hit_rate'])} in {row['design']}" for row in summaries)
        yield f"Caching differs, which moves cost. The share of input that is cached is {first}, and {second}."


def unknown_runs(summaries: list[Row]) -> Iterator[str]:
    for summary in summaries:
        for column, word in UNKNOWNS.items():
            if count := round(summary[column] * summary["runs"]):
                yield f"{whole(count)} of the {whole(summary['runs'])} runs of {summary['design']} are {word}."


def undecided_intervals(rows: list[Row]) -> Iterator[str]:
    undecided = [row for row in rows if row["verdict"] == "none measurable" and row["ci_low"] is not None]
    if any(row["ci_low"] > 0 or row["ci_high"] < 0 for row in undecided):
        yield (
            "Some intervals exclude 0, yet the verdict is none measurable: "
            "a sample this small could differ as much by chance."
        )


def _against(sets: Row) -> str:
    return " against ".join(", ".join(sets[side] or ["none known"]) for side in ("before", "after"))

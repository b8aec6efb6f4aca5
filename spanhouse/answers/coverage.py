"""`spanhouse coverage`: what the data can answer, and what would unlock the rest."""

from dataclasses import dataclass

from spanhouse.addresses import Location
from spanhouse.answers.tables import Row, open_tables, published_columns
from spanhouse.db.connections import records
from spanhouse.db.quoting import quote

READS = {
    "coverage": "workload analysis position runs answerable_runs unlock unit share measured total",
    "unpriced_models": "workload model reason calls",
    "unmatched_labels": "file reason",
    "windowed_runs": "workload has_root spans_with_dropped_attributes unreadable_facts",
}


@dataclass
class Coverage:
    analyses: list[Row]
    unpriced_models: list[Row]
    damaged_runs: list[Row]
    unmatched_labels: list[Row]

    def worth_unlocking(self) -> list[Row]:
        """The analyses for which more data would help these runs, with the most useful first."""
        return sorted((row for row in self.analyses if row["priority"] is not None), key=lambda row: row["priority"])


def gather_coverage(store: Location, workload: str | None) -> Coverage:
    connection = open_tables(store, READS)
    where = f"where workload = {quote(workload)}" if workload else ""
    # A table that an earlier release built, or a project's own, may not say which analyses matter.
    priority = "own.priority" if "priority" in published_columns(connection, "coverage") else "position"
    queries = {
        "analyses": f"""
            select
                analysis,
                -- Designs that are measured in different units are weighed by their runs.
                case
                    when min(own.unit) = max(own.unit) then sum(measured) / nullif(sum(total), 0)
                    else weighted_avg(own.share, own.runs)
                end as share,
                sum(answerable_runs) as answerable_runs,
                sum(own.runs) as runs,
                coalesce(
                    arg_max(own.unlock, ({priority} is not null, (1 - own.share) * own.runs)) filter (own.share < 1), ''
                ) as unlock,
                if(min(own.unit) = max(own.unit), min(own.unit), 'runs') as unit,
                min({priority}) filter (own.share < 1) as priority
            from coverage as own {where} group by analysis, position order by position""",
        "unpriced_models": f"""
            select model, reason, sum(calls) as calls from unpriced_models {where}
            group by all order by calls desc, model, reason""",
        "damaged_runs": f"""
            select count(*) filter (not has_root) as with_no_root,
                count(*) filter (spans_with_dropped_attributes > 0) as with_dropped_attributes,
                count(unreadable_facts) as with_unreadable_facts
            from windowed_runs {where}""",
        "unmatched_labels": "select file, reason, count(*) as labels from unmatched_labels group by all order by all",
    }
    return Coverage(**{name: records(connection, sql) for name, sql in queries.items()})

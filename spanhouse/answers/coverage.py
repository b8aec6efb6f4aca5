"""`spanhouse coverage`: what the data can answer, and what would unlock the rest."""

from pathlib import Path
from typing import Any

from spanhouse.db.connections import records
from spanhouse.db.quoting import quote
from spanhouse.store.reading import open_published


def gather_coverage(store: Path, workload: str | None) -> dict[str, list[dict[str, Any]]]:
    connection = open_published(store, "coverage", "unpriced_models", "unmatched_labels", "windowed_runs")
    where = f"where workload = {quote(workload)}" if workload else ""
    queries = {
        "analyses": f"""
            select analysis, sum(answerable_runs) / sum(runs) as share, sum(answerable_runs) as answerable_runs,
                sum(runs) as runs, if(sum(answerable_runs) < sum(runs), unlock, '') as unlock
            from coverage {where} group by analysis, position, coverage.unlock order by position""",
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
    return {name: records(connection, sql) for name, sql in queries.items()}

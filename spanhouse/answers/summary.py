"""What a build ends with: the whole picture, the costliest models, and the first findings or what was looked for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spanhouse.answers.findings import read_findings
from spanhouse.answers.tables import rows_if_published
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views

Row = dict[str, Any]
SHOWN_FINDINGS = 5
READS = {
    "overview": "runs first_started_at last_started_at failed_runs paused_runs rootless_runs latency_p50 latency_p95 "
    "judge_cost_usd sampling_probability calls unpriced_calls cost_usd input_tokens output_tokens cache_hit_rate "
    "synthetic_runs",
    "daily_spend": "model cost_usd unpriced_calls",
    "failure_causes": "cause runs",
    "looked_for": "topic was_enough needs what has",
}
MODELS = """select model, sum(cost_usd) as cost_usd, sum(unpriced_calls) as unpriced_calls
    from daily_spend group by model order by cost_usd desc nulls last, unpriced_calls desc, model"""
CAUSES = "select cause, sum(runs) as runs from failure_causes group by cause order by runs desc, cause"


@dataclass(frozen=True)
class Summary:
    overview: Row | None
    models: list[Row]
    findings: list[Row]
    looked_for: list[Row]
    causes: list[Row]


def read_summary(store: Path) -> Summary:
    views = open_views(store)
    with views.connection:
        overview = summary_rows(views, "overview", "from overview")
        return Summary(
            overview=overview[0] if overview else None,
            models=summary_rows(views, "daily_spend", MODELS),
            findings=read_findings(views, SHOWN_FINDINGS),
            looked_for=summary_rows(views, "looked_for", "from looked_for"),
            causes=summary_rows(views, "failure_causes", CAUSES),
        )


def summary_rows(views: Views, table: str, sql: str) -> list[Row]:
    return rows_if_published(views, table, READS[table], sql)

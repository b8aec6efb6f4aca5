"""What a build ends with: the last day, the news, the whole picture, and the findings or what was looked for."""

from dataclasses import dataclass

from spanhouse.addresses import Location
from spanhouse.answers.findings import read_changes, read_findings
from spanhouse.answers.tables import Row, rows_if_published
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views

READS = {
    "overview": "runs first_started_at last_started_at failed_runs paused_runs rootless_runs latency_p50 latency_p95 "
    "judge_cost_usd sampling_probability calls unpriced_calls cost_usd input_tokens output_tokens cache_hit_rate "
    "synthetic_runs",
    "daily_spend": "model cost_usd unpriced_calls",
    "last_day": "workload day runs usual_runs failure_rate usual_failure_rate latency_p95 usual_latency_p95 cost_usd "
    "usual_cost_usd",
    "builds": "status",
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
    last_days: list[Row]
    changes: list[Row]
    is_first: bool

    @property
    def is_nightly(self) -> bool:
        """Whether there are days to compare, and a reader has seen the whole picture before."""
        return bool(self.last_days) and not self.is_first


def read_summary(store: Location) -> Summary:
    views = open_views(store)
    with views.connection:
        overview = summary_rows(views, "overview", "from overview")
        return Summary(
            overview=overview[0] if overview else None,
            models=summary_rows(views, "daily_spend", MODELS),
            findings=read_findings(views),
            looked_for=summary_rows(views, "looked_for", "from looked_for"),
            last_days=summary_rows(
                views, "last_day", "from last_day order by day desc, cost_usd desc, runs desc, workload"
            ),
            changes=read_changes(views),
            is_first=len(summary_rows(views, "builds", "from builds where status = 'published' limit 2")) < 2,
            causes=summary_rows(views, "failure_causes", CAUSES),
        )


def summary_rows(views: Views, table: str, sql: str) -> list[Row]:
    return rows_if_published(views, table, READS[table], sql)

"""Reads the findings, which a project may have replaced with a table of other columns."""

from pathlib import Path
from typing import Any

from spanhouse.answers.tables import published_columns
from spanhouse.db.connections import records
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views

NAMES = ("workload", "experiment", "design")
TEXTS = (*NAMES, "subject", "baseline", "headline", "advice", "uncertainty", "chart", "query")
NUMBERS = ("cost_usd", "risk_runs")


def read_findings(views: Views, count: int) -> list[dict[str, Any]]:
    """The first findings, each with how many there are in all as `total`. A column that the table lacks is None."""
    if "findings" not in views.tables:
        return []
    views.need(["findings"])
    present = published_columns(views.connection, "findings")
    if "headline" not in present:
        return []
    kinds = dict.fromkeys(TEXTS, "varchar") | dict.fromkeys(NUMBERS, "double")
    columns = [f"try_cast({name if name in present else 'null'} as {kind}) as {name}" for name, kind in kinds.items()]
    order = "order by rank" if "rank" in present else ""
    return records(
        views.connection,
        f"""select {", ".join(columns)}, count(*) over () as total from findings where headline is not null
        {order} limit {count}""",
    )


def place_of(finding: dict[str, Any]) -> str:
    return " / ".join(finding[name] for name in NAMES if finding[name] is not None)


def top_findings(store: Path, count: int = 3) -> list[str]:
    """Each as one line: its place, if it has one, and its headline."""
    views = open_views(store)
    with views.connection:
        findings = read_findings(views, count)
    return [f"{place}: {row['headline']}" if (place := place_of(row)) else row["headline"] for row in findings]

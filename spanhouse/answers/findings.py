"""Reads the findings, which a project may have replaced with a table of other columns."""

import shlex
from collections.abc import Sequence
from typing import Any

from spanhouse.addresses import Location
from spanhouse.answers.tables import published_columns, rows_if_published
from spanhouse.db.connections import records
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.slices.opening import require
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views
from spanhouse.wording import name_in_sentence, percent, usd, usd_in_sentence

Finding = dict[str, Any]

NAMES = ("workload", "experiment", "design")
TEXTS = ("kind", "subject", "baseline", "headline", "history", "advice", "uncertainty", "chart", "query", "stake_is")
NUMBERS = ("figure", "cost_usd", "risk_runs", "spend_share", "cost_per_thousand_runs_usd", "saved_usd")
TYPES = (
    dict.fromkeys(("id", "status", *NAMES, *TEXTS, "paid_by"), "varchar")
    | dict.fromkeys(("first_seen", "last_seen", "changed_on"), "date")
    | dict.fromkeys(NUMBERS, "double")
    | {"example_trace_ids": "varchar[]"}
)
# In the order in which changes are told.
STATUSES = ("new", "worse", "fixed", "ongoing", "dismissed", "ended")
NEWS = STATUSES[:3]


def read_findings(views: Views, table: str = "findings") -> list[Finding]:
    """In order of rank. A column that the table lacks is None."""
    if table not in views.tables:
        return []
    views.need([table])
    present = published_columns(views.connection, table)
    if "headline" not in present:
        return []
    columns = [f"try_cast({name if name in present else 'null'} as {kind}) as {name}" for name, kind in TYPES.items()]
    # Each part of a split has its own ranks.
    order = "order by rank, cost_usd desc, risk_runs desc" if "rank" in present else ""
    return records(views.connection, f"select {', '.join(columns)} from {table} where headline is not null {order}")


def read_changes(views: Views) -> list[Finding]:
    """The findings, present or past, whose status the latest publication was the first to give."""
    if "finding_changes" not in views.tables:
        return []
    views.need(["finding_changes", "builds"])
    latest = "select max(build_id) from builds where status = 'published'"
    ids = {
        row["id"] for row in records(views.connection, f"select id from finding_changes where build_id = ({latest})")
    }
    every = [*read_findings(views), *read_findings(views, "past_findings")] if ids else []
    return sorted((found for found in every if found["id"] in ids), key=lambda found: STATUSES.index(found["status"]))


def list_findings(store: Location, which: str, workload: str | None) -> list[Finding]:
    """`which` is present, past or changes."""
    views = open_views(store)
    with views.connection:
        require(views, "findings")
        if workload is not None:
            rows = rows_if_published(
                views, "design_summary", "workload", "select distinct workload from design_summary"
            )
            if workload not in (known := [row["workload"] for row in rows]):
                raise WarehouseError(f"There is no workload '{workload}'.{did_you_mean(workload, known)}")
        table = "past_findings" if which == "past" else "findings"
        found = read_changes(views) if which == "changes" else read_findings(views, table)
    return [finding for finding in found if workload in (None, finding["workload"])]


def place_of(finding: Finding) -> str:
    return " / ".join(finding[name] for name in NAMES if finding[name] is not None)


def as_line(finding: Finding) -> str:
    """Its place, if it has one, and its headline."""
    place = place_of(finding)
    return f"{place}: {finding['headline']}" if place else str(finding["headline"])


def money_at_stake(finding: Finding) -> str:
    """As in "Would save $12.40, 18% of the design's spend, $3.10 for 1,000 runs". Empty if it has no price."""
    if finding["cost_usd"] is None:
        return ""
    parts = [usd_in_sentence(finding["cost_usd"])]
    if finding["spend_share"] is not None:
        parts.append(f"{percent(finding['spend_share'])} of {_whose_spend(finding)}")
    if finding["cost_per_thousand_runs_usd"] is not None:
        parts.append(f"{usd(finding['cost_per_thousand_runs_usd'])} for 1,000 runs")
    if finding["stake_is"] == "saving":
        return f"Would save {', '.join(parts)}"
    return f"Cost {', '.join(parts)}; a fix may save only part of it"


def _whose_spend(finding: Finding) -> str:
    if finding["paid_by"] is not None:
        return f"the spend of {name_in_sentence(finding['paid_by'])}"
    return "the design's spend" if finding["design"] is not None else "the experiment's spend"


def examples_of(finding: Finding) -> list[str]:
    return [trace_id for trace_id in finding["example_trace_ids"] or [] if trace_id]


def trace_command(trace_id: str, store_option: Sequence[str]) -> str:
    """What to type to read an example. `store_option` is what the command needs in order to find the store."""
    arguments = ["--messages", "--", trace_id] if trace_id.startswith("-") else [trace_id, "--messages"]
    return shlex.join(["spanhouse", "trace", *store_option, *arguments])

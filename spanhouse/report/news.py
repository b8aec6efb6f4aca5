"""What has changed: the findings that are new, worse or fixed, and each finding's days."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from spanhouse.answers import summary_wording
from spanhouse.answers.findings import read_findings
from spanhouse.answers.summary import summary_rows
from spanhouse.answers.tables import Row, published_columns
from spanhouse.db.connections import records
from spanhouse.db.quoting import quote
from spanhouse.report import marts
from spanhouse.report.charts import calendar
from spanhouse.report.marts import MartReader
from spanhouse.slices.sliced_views import SlicedViews
from spanhouse.store.views import Views
from spanhouse.wording import Number, finite, percent, seconds, usd

MIN_DAYS = 3
MAX_FIXED = 50
MAX_WORKLOADS = 50
# In a finding's `history`, what comes before the findings that were folded into it.
SYMPTOMS = "At the same time:"
COUNTS = {"id", "day", "measure", "hits", "trials"}
# What a regression's rate is, where it is no share.
MEASURES: dict[str, tuple[str, Callable[[Number], str]]] = {
    "cost_per_run": ("Cost of a run", usd),
    "latency": ("Mean time of a run", seconds),
    "tool_time": ("Mean time of a call", seconds),
    "model_time": ("Mean time of a call", seconds),
    "score": ("Loss of score", percent),
}


@dataclass(frozen=True)
class Days:
    """A small chart of one figure by day."""

    title: str
    days: list[str]
    # Each as a share of the highest, or None for a day with no figure.
    heights: list[float | None]
    said: list[str]
    highest: str
    # The place among `days` of the one on which the finding began, got worse or was fixed, and a word for which.
    change: int | None
    change_is: str
    # The places of the days that have been so since.
    since: range


def read_news(views: Views, findings: Sequence[Row]) -> Row:
    fixed = [found for found in read_findings(views, "past_findings") if found["status"] == "fixed"]
    fixed.sort(key=lambda found: found["changed_on"] or date.min, reverse=True)
    return {
        "alarms": [found for status in ("new", "worse") for found in findings if found["status"] == status],
        "fixed": fixed[:MAX_FIXED],
        "fixed_count": len(fixed),
        "savings": [found["saved_usd"] for found in fixed if found["saved_usd"]],
    }


def own_history(finding: Row) -> str:
    return str(finding["history"] or "").partition(SYMPTOMS)[0].strip()


def symptoms(finding: Row) -> str:
    return "".join(str(finding["history"] or "").partition(SYMPTOMS)[1:])


def read_last_days(views: Views) -> list[Row]:
    """`views` may be narrowed, but not split."""
    rows = summary_rows(views, "last_day", f"from last_day order by runs desc, workload limit {MAX_WORKLOADS}")
    return [row | {"said": summary_wording.last_day(row)} for row in rows]


def add_days(reader: MartReader, findings: Sequence[Row]) -> None:
    """Gives each finding of production its `days`: its own rate or, with no counts, its workload's like figure."""
    counts = _counts(reader.views, [found["id"] for found in findings if found["id"]])
    for found in findings:
        if own := counts.get((found["id"], found["experiment"])):
            title, say = MEASURES.get(own[0]["measure"], ("Its rate", percent))
            found["days"] = _days(found, title, say, own)
        elif (found["experiment"] or "").partition(", ")[0] == "production":
            found["days"] = _workload_days(reader, found)


def _counts(views: Views, ids: Sequence[str]) -> dict[tuple[str, str], list[Row]]:
    if not ids or "daily_counts" not in views.tables:
        return {}
    views.need(["daily_counts"])
    if not published_columns(views.connection, "daily_counts").keys() >= COUNTS:
        return {}
    sql = f"""select id, 'production' as experiment, day::date::varchar as day, measure,
            sum(hits) / sum(trials) as value
        from daily_counts where id in ({", ".join(map(quote, ids))}) group by all"""
    if isinstance(views, SlicedViews) and views.chosen.by:
        sql = views.for_each_part(sql, ["daily_counts"], with_column=False)
    by_finding = defaultdict(list)
    for row in records(views.connection, sql):
        by_finding[row["id"], row["experiment"]].append(row)
    return by_finding


def _workload_days(reader: MartReader, found: Row) -> Days | None:
    """The figure that its stake is in."""
    say: Callable[[Number], str]
    if found["risk_runs"] is not None:
        mart, title, say = marts.TRENDS, "The workload's failures", percent
        value = "1 - sum(success_rate * runs) / sum(runs) filter (success_rate is not null)"
    elif found["cost_usd"] is not None:
        mart, title, say, value = marts.SPEND, "The workload's spend", usd, "sum(cost_usd)"
    elif found["chart"] in ("latency", "releases", "time"):
        mart, title, say, value = marts.TRENDS, "The slowest design's p95", seconds, "max(latency_p95)"
    else:
        return None
    sql = f"select workload, experiment, day, {value} as value from {reader.source_or_empty(mart)} group by all"
    return _days(found, title, say, reader.rows(sql, (found["workload"], found["experiment"])))


def _days(found: Row, title: str, say: Callable[[Number], str], rows: Sequence[Row]) -> Days | None:
    known = {row["day"]: value for row in rows if (value := finite(row["value"])) is not None}
    days = calendar(known)
    values = [known.get(day) for day in days]
    highest = max((value or 0 for value in values), default=0)
    if sum(value is not None for value in values) < MIN_DAYS or highest <= 0:
        return None
    changed = str(found["changed_on"])
    # On the first day, there is nothing to show that it had not begun before.
    change = days.index(changed) if changed in days[1:] else None
    change_is = "began"
    if found["status"] == "fixed":
        change_is = "fixed"
    elif change and found["first_seen"] and found["first_seen"] < found["changed_on"]:
        change_is = "rose"
    last_day = days[-1] if change_is == "fixed" else str(found["last_seen"] or days[-1])
    since = range(change, sum(day <= last_day for day in days)) if change else range(0)
    heights = [None if value is None else max(0, value) / highest for value in values]
    return Days(title, days, heights, list(map(say, values)), say(highest), change, change_is, since)

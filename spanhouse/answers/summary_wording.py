"""The figures of the whole picture, in the words that both a build's summary and the report use."""

from spanhouse.answers.tables import Row
from spanhouse.names import name_or_stand_in
from spanhouse.wording import clipped, counted, number, percent, seconds, usd, whole

SHOWN_NAMES = 3


def period(overview: Row) -> str:
    """Empty if no run has a time."""
    if not overview["first_started_at"]:
        return ""
    first, last = f"{overview['first_started_at']:%F}", f"{overview['last_started_at']:%F}"
    return f"on {first}" if first == last else f"from {first} to {last}"


def sample(overview: Row) -> str:
    """Empty if every run was kept."""
    share = overview["sampling_probability"]
    if share >= 1:
        return ""
    return f"Runs were sampled at rates as low as {percent(share)}, and totals count only those exported"


def traffic_failure_rate(totals: Row) -> float | None:
    """None if no run has ended, or if the table is a project's own, or an older one, that has no estimates."""
    ended = totals.get("estimated_ended_runs")
    return totals["estimated_failed_runs"] / ended if ended else None


def judges(overview: Row) -> str:
    return f"Judges cost {usd(overview['judge_cost_usd'])} more" if overview["judge_cost_usd"] else ""


def estimates(overview: Row) -> str:
    """Empty if every count was reported, or if an earlier release published the overview."""
    if not overview.get("estimated_calls"):
        return ""
    calls = f"the output of {counted(overview['estimated_calls'], 'call')}, whose logged counts were placeholders"
    if not (overview["estimated_cost_usd"] and overview["cost_usd"]):
        return f"Estimates stand for {calls}"
    share = percent(overview["estimated_cost_usd"] / overview["cost_usd"])
    return f"{usd(overview['estimated_cost_usd'])}, or {share} of the spend, rests on estimates of {calls}"


def subscriptions(overview: Row) -> str:
    is_relevant = overview.get("subscription_runs") and overview["cost_usd"]
    return "These are the API's list prices, and not what a subscription costs" if is_relevant else ""


def failures(overview: Row) -> str:
    parts = [f"{whole(overview['failed_runs'])} of {counted(overview['runs'], 'run')}"]
    if overview["sampling_probability"] < 1 and (rate := traffic_failure_rate(overview)) is not None:
        parts.append(f"{percent(rate)} allowing for sampling")
    if overview["paused_runs"]:
        parts.append(f"{whole(overview['paused_runs'])} paused for a person")
    if overview["rootless_runs"]:
        parts.append(f"{whole(overview['rootless_runs'])} with no root span, and so no outcome")
    return "; ".join(parts)


def last_day(row: Row) -> str:
    """Of a row of `last_day`, as in "78 runs (usually 75), 31% failed (5%), p95 8 s (4 s), $1.20 ($1.10)"."""
    figures = (
        ("runs", "{} runs", number),
        ("failure_rate", "{} failed", percent),
        ("latency_p95", "p95 {}", seconds),
        ("cost_usd", "{}", usd),
    )
    parts: list[str] = []
    for name, words, say in figures:
        if row[name] is not None:
            usual = row[f"usual_{name}"]
            beside = "" if usual is None else f" ({'' if parts else 'usually '}{say(usual)})"
            parts.append(words.format(say(row[name])) + beside)
    return ", ".join(parts)


def causes(rows: list[Row]) -> str:
    """What the failed runs ended on, commonest first."""
    known = [f"{name_or_stand_in(row['cause'])} {whole(row['runs'])}" for row in rows if row["cause"] is not None]
    unknown = sum(row["runs"] for row in rows if row["cause"] is None)
    if not known:
        return "The traces show none; label failed runs with a failure_class" if unknown else ""
    if rows[0]["cause"] is None:
        return f"The traces show none for {counted(unknown, 'run')}; the others ended on {first_few(known)}"
    return first_few(known) + (f"; the traces show none for {counted(unknown, 'run')}" if unknown else "")


def shortfall(topic: Row) -> str:
    """Of a row of `looked_for` that had too little data."""
    return f"{topic['topic']}: needs {topic['needs']} {topic['what']}, has {topic['has']}"


def model_name(row: Row) -> str:
    return clipped(row["model"] or "an unnamed model")


def first_few(names: list[str]) -> str:
    more = len(names) - SHOWN_NAMES
    return ", ".join(names[:SHOWN_NAMES]) + (f" and {whole(more)} more" if more > 0 else "")

"""The summary that ends a build, as text."""

import shlex
from collections.abc import Iterator, Sequence

from spanhouse.answers.findings import NEWS
from spanhouse.answers.summary import Summary
from spanhouse.answers.summary_wording import (
    causes,
    estimates,
    failures,
    first_few,
    judges,
    last_day,
    model_name,
    period,
    sample,
    shortfall,
    subscriptions,
)
from spanhouse.answers.tables import Row
from spanhouse.cli.findings_text import as_text
from spanhouse.escaping import printable
from spanhouse.wording import clipped, counted, number, percent, seconds, usd, whole

SHOWN = 5


def describe_summary(summary: Summary, store_option: Sequence[str]) -> str:
    """`store_option` is what another command needs in order to find the same store."""
    news = [change for change in summary.changes if summary.is_nightly or change["status"] in NEWS]
    parts = [_last_days(summary.last_days), _listed("News:", news, store_option, "findings", "--changes")]
    if summary.is_nightly:
        parts.append(_standing(summary, bool(news), store_option))
    else:
        if summary.overview:
            parts.append(_picture(summary.overview, summary.models, summary.causes))
        others = [finding for finding in summary.findings if finding not in news]
        parts.append(_listed("Other findings:" if news else "Findings:", others, store_option, "report"))
        if not summary.findings and summary.looked_for and summary.overview and summary.overview["runs"]:
            parts.append(_no_findings(summary.looked_for))
    return "\n".join(printable(line) for lines in map(list, parts) if lines for line in ("", *lines))


def _last_days(rows: list[Row]) -> Iterator[str]:
    yield from (f"{row['day']}  {clipped(row['workload'])}: {last_day(row)}" for row in rows[:SHOWN])
    if len(rows) > SHOWN:
        yield f"The table last_day has {counted(len(rows) - SHOWN, 'more workload')}."


def _standing(summary: Summary, has_news: bool, store_option: Sequence[str]) -> Iterator[str]:
    findings, overview = summary.findings, summary.overview
    if overview and overview["cost_usd"]:
        yield f"Spend {period(overview)} was {_spend(overview, summary.models)}"
    command = shlex.join(["spanhouse", "findings", *store_option])
    standing = f"{counted(len(findings), 'finding')} in all: {command}" if findings else "No findings."
    yield standing if has_news else f"No news. {standing}"


def _picture(overview: Row, models: list[Row], failure_causes: list[Row]) -> Iterator[str]:
    if not overview["runs"]:
        yield "No runs to count. `spanhouse coverage` says why."
        if overview["calls"]:
            yield f"Traces that each hold several runs spent {_spend(overview, models)}"
        return
    figures = {
        "Runs": _runs(overview),
        "Spend": _spend(overview, models),
        "Prices": subscriptions(overview),
        "Estimated": estimates(overview),
        "Unpriced": _unpriced(overview, models),
        "Tokens": _tokens(overview),
        "Failures": failures(overview),
        "Causes": causes(failure_causes),
        "Latency": _latency(overview),
    }
    yield from (f"{name:<10}{text}" for name, text in figures.items() if text)


def _runs(overview: Row) -> str:
    counts = [whole(overview["runs"]), f"with {counted(overview['calls'], 'model call')}", period(overview)]
    return ". ".join(filter(None, [", ".join(filter(None, counts)), sample(overview)]))


def _spend(overview: Row, models: list[Row]) -> str:
    costs = [f"{model_name(row)} {usd(row['cost_usd'])}" for row in models if row["cost_usd"]]
    text = usd(overview["cost_usd"]) + (f": {first_few(costs)}" if costs else "")
    return ". ".join(filter(None, [text, judges(overview)]))


def _unpriced(overview: Row, models: list[Row]) -> str:
    if not overview["unpriced_calls"]:
        return ""
    names = first_few([model_name(row) for row in models if row["unpriced_calls"]])
    return f"{counted(overview['unpriced_calls'], 'call')} to {names}, for want of a price or of usage"


def _tokens(overview: Row) -> str:
    if overview["input_tokens"] is None and overview["output_tokens"] is None:
        return "not reported"
    rate = overview["cache_hit_rate"]
    cache = "cache reads are not reported" if rate is None else f"cache hit rate {percent(rate)}"
    return f"{number(overview['input_tokens'])} in, {number(overview['output_tokens'])} out; {cache}"


def _latency(overview: Row) -> str:
    if overview["latency_p50"] is None:
        return "not known, since the runs have no times"
    return f"median {seconds(overview['latency_p50'])}, p95 {seconds(overview['latency_p95'])}"


def _listed(title: str, findings: list[Row], store_option: Sequence[str], *command_for_all: str) -> Iterator[str]:
    if findings:
        yield title
    for finding in findings[:SHOWN]:
        yield from as_text(finding, store_option)
    if len(findings) > SHOWN:
        yield f"{whole(len(findings) - SHOWN)} more: {shlex.join(['spanhouse', *command_for_all, *store_option])}"


def _no_findings(looked_for: list[Row]) -> Iterator[str]:
    topics = [row["topic"] for row in looked_for if row["was_enough"]]
    yield f"No findings. Looked for: {'; '.join(topics)}." if topics else "No findings."
    if short := [row for row in looked_for if not row["was_enough"]]:
        yield "Too little data to look for:"
        yield from (f"  - {shortfall(row)}" for row in short)

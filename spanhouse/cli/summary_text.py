"""The summary that ends a build, as text."""

import shlex
from collections.abc import Iterator, Sequence

from spanhouse.answers.findings import as_line, examples_of, money_at_stake, trace_command
from spanhouse.answers.summary import Row, Summary
from spanhouse.answers.summary_wording import (
    causes,
    estimates,
    failures,
    first_few,
    judges,
    model_name,
    period,
    sample,
    shortfall,
    subscriptions,
)
from spanhouse.escaping import printable
from spanhouse.wording import counted, number, percent, seconds, usd, whole


def describe_summary(summary: Summary, store_option: Sequence[str] = ()) -> str:
    """`store_option` is what another command needs in order to find the same store."""
    lines = ["", *_picture(summary.overview, summary.models, summary.causes)] if summary.overview else []
    if summary.findings:
        lines += ["", *_findings(summary.findings, store_option)]
    elif summary.looked_for and summary.overview and summary.overview["runs"]:
        lines += ["", *_no_findings(summary.looked_for)]
    return "\n".join(printable(line) for line in lines)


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


def _findings(findings: list[Row], store_option: Sequence[str]) -> Iterator[str]:
    yield "Findings:"
    for finding in findings:
        yield f"  - {as_line(finding)}"
        if money := money_at_stake(finding):
            yield f"    {money}."
        if finding["advice"]:
            yield f"    {finding['advice']}"
        for trace_id in examples_of(finding)[:1]:
            yield f"    Example: {trace_command(trace_id, store_option)}"
    if more := findings[0]["total"] - len(findings):
        yield f"{whole(more)} more: {shlex.join(['spanhouse', 'report', *store_option])}"


def _no_findings(looked_for: list[Row]) -> Iterator[str]:
    topics = [row["topic"] for row in looked_for if row["was_enough"]]
    yield f"No findings. Looked for: {'; '.join(topics)}." if topics else "No findings."
    if short := [row for row in looked_for if not row["was_enough"]]:
        yield "Too little data to look for:"
        yield from (f"  - {shortfall(row)}" for row in short)

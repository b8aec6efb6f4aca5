"""`spanhouse trace`: one run as a tree."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spanhouse.db.connections import Connection, records, run
from spanhouse.db.quoting import quote
from spanhouse.errors import WarehouseError
from spanhouse.store.reading import open_published

# Deeper levels are numbered, not indented, or a long chain would print a triangle.
MAX_INDENT = 24

Record = dict[str, Any]


def read_trace(store: Path, given_id: str) -> tuple[Record, list[Record]]:
    """The run's headline figures, and a row for each span in the order of the tree."""
    connection = open_published(store, "int_traces", "runs", "spans", "llm_calls")
    trace_id = _whole_id(connection, given_id)
    chosen = f"where trace_id = {quote(trace_id)}"
    summary = "workload, experiment, design, outcome, score, wall_seconds, input_tokens, output_tokens, cost_usd"
    headline = {"trace_id": trace_id} | next(iter(records(connection, f"select {summary} from runs {chosen}")), {})
    spans = records(
        connection,
        f"""
        select
            span_id, parent_span_id, name, is_error, plan_steps,
            round((start_ns - min(start_ns) over ()) / 1e9, 3) as start_s,
            round(duration_ms / 1000, 3) as seconds,
            calls.* exclude (span_id)
        from (from spans {chosen})
        left join (
            select span_id, input_tokens as tokens_in, output_tokens as tokens_out, cost_usd,
                round(duplicated_tokens / nullif(input_tokens, 0), 2) as duplicated_share
            from llm_calls {chosen}
        ) as calls using (span_id)
        order by start_ns, span_id
        """,
    )
    return headline, [_row(branches, span) for branches, span in _walk(spans)]


def _whole_id(connection: Connection, given: str) -> str:
    forms = f"starts_with(trace_id, {quote(given)}) or starts_with(trace_id, {quote(given.lower().removeprefix('0x'))})"
    found = run(
        connection, f"select trace_id from int_traces where {forms} order by trace_id != {quote(given)}, 1 limit 2"
    )
    if not found:
        raise WarehouseError(f"No published trace has an id that begins '{given}'.")
    if len(found) > 1 and found[0][0] != given:
        raise WarehouseError(
            f"Several traces begin '{given}', such as {found[0][0]} and {found[1][0]}. Give more of it."
        )
    return str(found[0][0])


def _walk(spans: list[Record]) -> Iterator[tuple[str, Record]]:
    ids = {span["span_id"] for span in spans}
    children: dict[str, list[Record]] = defaultdict(list)
    for span in spans:
        children[span["parent_span_id"]].append(span)
    # Spans that name each other as parent are under no top, so every span gets a turn at being one.
    for top in sorted(spans, key=lambda span: span["parent_span_id"] in ids):
        pending = [(top, 0, "", "")]
        while pending:
            span, depth, branch, below = pending.pop()
            if span["span_id"] not in ids:
                continue
            ids.remove(span["span_id"])
            yield branch + f"[{depth}] " * (depth > MAX_INDENT), span
            for number, child in enumerate(reversed(children[span["span_id"]])):
                indent = ("│  " if number else "   ") * (depth < MAX_INDENT)
                pending.append((child, depth + 1, below + ("├─ " if number else "└─ "), below + indent))


def _row(branches: str, span: Record) -> Record:
    notes = [f"plan of {span['plan_steps']}"] * (span["plan_steps"] is not None) + ["error"] * span["is_error"]
    figures = ("start_s", "seconds", "tokens_in", "tokens_out", "cost_usd", "duplicated_share")
    label = branches + span["name"][:60] + f" ({', '.join(notes)})" * bool(notes)
    return {"span": label} | {name: "" if span[name] is None else span[name] for name in figures}

"""`spanhouse trace`: one run as a tree."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spanhouse.answers.tables import open_tables
from spanhouse.db.connections import Connection, records, run
from spanhouse.db.quoting import quote
from spanhouse.errors import WarehouseError
from spanhouse.ingest import typed_trace_id_starts, typed_trace_ids

HEADLINE = "workload experiment design outcome score wall_seconds input_tokens output_tokens cost_usd"
READS = {
    "int_traces": "trace_id",
    "runs": f"trace_id {HEADLINE}",
    "spans": "trace_id span_id parent_span_id name is_error plan_steps start_ns duration_ms",
    "llm_calls": "trace_id span_id input_tokens output_tokens cost_usd duplicated_tokens",
}

Record = dict[str, Any]


@dataclass(frozen=True)
class TreeNode:
    span: Record
    # 0 for a span with no parent in the trace.
    depth: int
    is_last_child: bool


@dataclass
class Trace:
    # The run's figures. A trace that is no run has only its id.
    headline: Record
    # Each span, followed by those below it, in the order that they started.
    tree: list[TreeNode]


def read_trace(store: Path, given_id: str) -> Trace:
    connection = open_tables(store, READS)
    trace_id = _whole_id(connection, given_id)
    chosen = f"where trace_id = {quote(trace_id)}"
    runs = records(connection, f"select trace_id, {', '.join(HEADLINE.split())} from runs {chosen}")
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
    return Trace(runs[0] if runs else {"trace_id": trace_id}, list(_walk(spans)))


def _whole_id(connection: Connection, given: str) -> str:
    for whole in typed_trace_ids(given):
        if run(connection, f"select trace_id from int_traces where trace_id = {quote(whole)}"):
            return whole
    begins = " or ".join(f"starts_with(trace_id, {quote(start)})" for start in typed_trace_id_starts(given))
    found = run(connection, f"select trace_id from int_traces where {begins} order by trace_id limit 2")
    if not found:
        raise WarehouseError(f"No published trace has an id that begins '{given}'.")
    if len(found) > 1:
        raise WarehouseError(
            f"Several traces begin '{given}', such as {found[0][0]} and {found[1][0]}. Give more of it."
        )
    return str(found[0][0])


def _walk(spans: list[Record]) -> Iterator[TreeNode]:
    unvisited = {span["span_id"] for span in spans}
    children: dict[str, list[Record]] = defaultdict(list)
    for span in spans:
        children[span["parent_span_id"]].append(span)
    tops = [span for span in spans if span["parent_span_id"] not in unvisited]
    # Spans that name each other as parent are below no top, so any span that is left over then becomes one.
    for top in [*tops, *spans]:
        pending = [TreeNode(top, 0, True)]
        while pending:
            node = pending.pop()
            if node.span["span_id"] in unvisited:
                unvisited.remove(node.span["span_id"])
                yield node
                below = children[node.span["span_id"]]
                pending += [TreeNode(child, node.depth + 1, child is below[-1]) for child in reversed(below)]

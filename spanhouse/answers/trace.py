"""`spanhouse trace`: a run, or each run of a conversation, as a tree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spanhouse.addresses import Location
from spanhouse.answers.tables import Row, among, has_table, open_tables
from spanhouse.answers.typed_ids import traces_named
from spanhouse.db.connections import Connection, records

HEADLINE = "workload experiment design outcome score wall_seconds input_tokens output_tokens cost_usd"
READS = {
    "int_traces": "trace_id",
    "runs": f"trace_id {HEADLINE}",
    "spans": "trace_id span_id parent_span_id name tool is_error plan_steps start_ns end_ns duration_ms",
    "llm_calls": "trace_id span_id input_tokens output_tokens cost_usd duplicated_tokens",
}
ERROR_READS = {"span_errors": "trace_id span_id error"}


@dataclass(frozen=True)
class TreeNode:
    span: Row
    # 0 for a span with no parent in the trace.
    depth: int
    is_last_child: bool


@dataclass
class Trace:
    headline: Row
    # Each span, followed by those below it, in the order that they started.
    tree: list[TreeNode]
    errors: list[Row]


def read_traces(store: Location, given_ids: Sequence[str]) -> list[Trace]:
    """The trace of each id, or each turn of its conversation."""
    with open_tables(store, READS, optional=ERROR_READS) as connection:
        trace_ids = [trace_id for turns in traces_named(connection, given_ids) for trace_id in turns]
        spans = by_trace(_read_spans(connection, trace_ids))
        errors = by_trace(read_errors(connection, trace_ids) if has_table(connection, "span_errors") else [])
        return [
            Trace(headline, list(walk(spans[headline["trace_id"]])), errors[headline["trace_id"]])
            for headline in read_headlines(connection, trace_ids)
        ]


def read_headlines(connection: Connection, trace_ids: list[str]) -> list[Row]:
    """Each run's figures, in the order given. A trace that is no run has only its id."""
    rows = records(connection, f"select trace_id, {', '.join(HEADLINE.split())} from runs where {among(trace_ids)}")
    runs = {row["trace_id"]: row for row in rows}
    return [runs.get(trace_id, {"trace_id": trace_id}) for trace_id in trace_ids]


def read_errors(connection: Connection, trace_ids: list[str]) -> list[Row]:
    """The spans that failed, in the order that they ended, so that an exception's source comes first."""
    return records(
        connection,
        f"""select trace_id, span_id, name, error, coalesce(end_ns, start_ns) as ended_ns
        from (from span_errors where {among(trace_ids)})
        inner join (from spans where {among(trace_ids)}) using (trace_id, span_id)
        order by ended_ns, start_ns desc, span_id""",
    )


def _read_spans(connection: Connection, trace_ids: list[str]) -> list[Row]:
    return records(
        connection,
        f"""
        select
            trace_id, span_id, parent_span_id, name, tool, is_error, plan_steps,
            round((start_ns - min(start_ns) over (partition by trace_id)) / 1e9, 3) as start_s,
            round(duration_ms / 1000, 3) as seconds,
            calls.* exclude (trace_id, span_id)
        from (from spans where {among(trace_ids)})
        left join (
            select trace_id, span_id, input_tokens as tokens_in, output_tokens as tokens_out, cost_usd,
                round(duplicated_tokens / nullif(input_tokens, 0), 2) as duplicated_share
            from llm_calls where {among(trace_ids)}
        ) as calls using (trace_id, span_id)
        order by start_ns, span_id
        """,
    )


def by_trace(rows: list[Row]) -> defaultdict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["trace_id"]].append(row)
    return grouped


def walk(spans: list[Row]) -> Iterator[TreeNode]:
    unvisited = {span["span_id"] for span in spans}
    children: dict[str, list[Row]] = defaultdict(list)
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

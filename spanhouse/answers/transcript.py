"""`spanhouse trace --messages`: what was said in a run or a conversation, each thing once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from spanhouse.addresses import Location
from spanhouse.answers.tables import Row, among, has_table, open_tables
from spanhouse.answers.trace import ERROR_READS, READS, read_errors, read_headlines
from spanhouse.answers.typed_ids import traces_named
from spanhouse.db.connections import Connection, records, run
from spanhouse.db.quoting import quote

TEXT_READS = {
    **READS,
    **ERROR_READS,
    "llm_calls": "trace_id span_id stage model start_ns call_number input_tokens output_tokens cost_usd is_error",
    "tool_calls": "trace_id span_id tool arguments result is_error error ts tool_number call_number duration_ms",
    # `messages` would give a text once for each time that it was sent.
    "int_blocks": "trace_id call_number direction position kind tool digest",
    "int_texts": "trace_id digest text",
}


@dataclass(frozen=True)
class Block:
    kind: str
    tool: str | None
    # None if it was not captured, or is an image or a sound.
    text: str | None


@dataclass
class ModelCall:
    figures: Row
    newly_sent: list[Block] = field(default_factory=list)
    # How many more blocks it was sent, all of which the transcript has already given.
    sent_again: int = 0
    reply: list[Block] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True)
class ToolCall:
    figures: Row


@dataclass(frozen=True)
class Failure:
    """An error of a span that is neither kind of call."""

    name: str
    error: str | None
    span_id: str


Step = ModelCall | ToolCall | Failure


@dataclass
class Turn:
    headline: Row
    steps: list[Step]


def read_transcript(store: Location, given_ids: Sequence[str]) -> list[Turn]:
    with open_tables(store, TEXT_READS, optional={"int_histories": "trace_id span_id blocks"}) as connection:
        conversations = traces_named(connection, given_ids)
        _keep_texts_of(connection, [trace_id for trace_ids in conversations for trace_id in trace_ids])
        return [turn for trace_ids in conversations for turn in _turns(connection, trace_ids)]


def _keep_texts_of(connection: Connection, trace_ids: list[str]) -> None:
    """DuckDB does not carry a list of ids through the views' outer joins, so each would read all the store's text."""
    run(connection, f"create table own_texts as from int_texts where {among(trace_ids)}")
    run(connection, "create or replace view int_texts as from own_texts")


def _turns(connection: Connection, trace_ids: list[str]) -> list[Turn]:
    calls = _model_calls(connection, trace_ids)
    tools = records(
        connection,
        f"select *, epoch_ns(ts) as start_ns from tool_calls where {among(trace_ids)} order by tool_number",
    )
    errors = {(row["trace_id"], row["span_id"]): row for row in read_errors(connection, trace_ids)}
    # Each step with its time, or with its call's number if the log has no times. The sort below is stable, so a tool
    # that starts with its call stays after it.
    timed: dict[str, list[tuple[int, Step]]] = defaultdict(list)
    for (trace_id, _), call in calls.items():
        call.error = errors.pop((trace_id, call.figures["span_id"]), {}).get("error")
        timed[trace_id].append((_moment(call), call))
    for tool in tools:
        errors.pop((tool["trace_id"], tool["span_id"]), None)
        asker = calls.get((tool["trace_id"], tool["call_number"]))
        asked_ns = _moment(asker) if asker else 0
        timed[tool["trace_id"]].append((max(tool["start_ns"] or 0, asked_ns), ToolCall(tool)))
    for row in errors.values():
        timed[row["trace_id"]].append((row["ended_ns"] or 0, Failure(row["name"], row["error"], row["span_id"])))
    turns = [
        Turn(headline, [step for _, step in sorted(timed[headline["trace_id"]], key=lambda pair: pair[0])])
        for headline in read_headlines(connection, trace_ids)
    ]
    _drop_results_given([step for turn in turns for step in turn.steps])
    return turns


def _moment(call: ModelCall) -> int:
    return int(call.figures["start_ns"] or call.figures["call_number"])


def _model_calls(connection: Connection, trace_ids: list[str]) -> dict[tuple[str, int], ModelCall]:
    """By trace and number."""
    columns = ", ".join(TEXT_READS["llm_calls"].split())
    rows = records(connection, f"select {columns} from llm_calls where {among(trace_ids)} order by call_number")
    calls = {(row["trace_id"], row["call_number"]): ModelCall(row) for row in rows}
    # A call that was read from a log has only its new blocks.
    sql = f"select trace_id, span_id, blocks from int_histories where {among(trace_ids)}"
    sizes = run(connection, sql) if has_table(connection, "int_histories") else []
    whole = {(trace_id, span_id): blocks for trace_id, span_id, blocks in sizes}
    for trace_id, number, direction, blocks_sent, *block in run(connection, _new_blocks(trace_ids)):
        # The blocks of a judge, or of a twin that another trace counts, belong to no call of the run.
        if call := calls.get((trace_id, number)):
            (call.reply if direction == "output" else call.newly_sent).append(Block(*block))
            call.sent_again = whole.get((trace_id, call.figures["span_id"]), blocks_sent) - len(call.newly_sent)
    return calls


def _new_blocks(trace_ids: list[str]) -> str:
    """A block is known by its text and by which copy of that text it is in its call, so a second "yes" is new."""
    turn = f"list_position([{', '.join(map(quote, trace_ids))}], trace_id)"
    return f"""
        with blocks as (
            select
                *,
                row_number() over (
                    partition by trace_id, call_number, kind, digest order by direction, position
                ) as copy_number,
                count(*) filter (direction = 'input') over (partition by trace_id, call_number) as blocks_sent
            from int_blocks
            where {among(trace_ids)}
        ),

        shown as (
            select *
            from blocks
            qualify direction = 'output'
                -- A call always shows what it answered, since a server may keep the history and be sent only that.
                or position = blocks_sent
                or 1 = row_number() over (
                    partition by kind, digest, copy_number
                    order by {turn}, call_number, direction, position
                )
        )

        select trace_id, call_number, direction, blocks_sent, kind, tool, text
        from shown
        left join int_texts using (trace_id, digest)
        order by call_number, direction, position"""


def _drop_results_given(steps: list[Step]) -> None:
    """A tool's result is given with the tool, and need not be again with the call that reads it."""
    results = set()
    for step in steps:
        if isinstance(step, ToolCall):
            results |= {step.figures["result"], step.figures["error"]} - {None}
        elif isinstance(step, ModelCall):
            kept = [block for block in step.newly_sent if block.kind != "tool_result" or block.text not in results]
            step.sent_again += len(step.newly_sent) - len(kept)
            step.newly_sent = kept

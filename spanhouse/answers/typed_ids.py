"""Finds the trace or the conversation that an id names, whole or in part."""

from collections.abc import Sequence

from spanhouse.answers.tables import published_columns
from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote
from spanhouse.errors import WarehouseError
from spanhouse.ingest import typed_trace_id_starts, typed_trace_ids


def traces_named(connection: Connection, given_ids: Sequence[str]) -> list[list[str]]:
    """What each id names, in the order given."""
    return [trace_ids for given in dict.fromkeys(given_ids) for trace_ids in _traces_of(connection, given)]


def _traces_of(connection: Connection, given: str) -> list[list[str]]:
    """One trace, or a conversation's in order. Workloads or experiments that share its id each have a list."""
    for whole in typed_trace_ids(given):
        if run(connection, f"select trace_id from int_traces where trace_id = {quote(whole)}"):
            return [[whole]]
    conversations = _conversations_beginning(connection, given.strip())
    if given.strip() in conversations:
        return _turns(connection, given.strip())
    begins = " or ".join(f"starts_with(trace_id, {quote(start)})" for start in typed_trace_id_starts(given))
    traces = [name for (name,) in run(connection, f"select trace_id from int_traces where {begins} order by 1 limit 2")]
    found = [*traces, *conversations]
    if not found:
        raise WarehouseError(f"No published trace or conversation has an id that begins '{given}'.")
    if len(found) > 1:
        kinds = " or ".join(kind for kind, names in (("traces", traces), ("conversations", conversations)) if names)
        raise WarehouseError(f"Several {kinds} begin '{given}', such as {found[0]} and {found[-1]}. Give more of it.")
    return [traces] if traces else _turns(connection, conversations[0])


def _conversations_beginning(connection: Connection, start: str) -> list[str]:
    """The first two. One that is exactly `start` sorts before any other."""
    if "conversation_id" not in published_columns(connection, "runs"):
        return []
    sql = f"select distinct conversation_id from runs where starts_with(conversation_id, {quote(start)})"
    return [name for (name,) in run(connection, f"{sql} order by 1 limit 2")]


def _turns(connection: Connection, conversation_id: str) -> list[list[str]]:
    sql = f"""select list(trace_id order by started_at, trace_id) from runs
        where conversation_id = {quote(conversation_id)} group by workload, experiment order by workload, experiment"""
    return [trace_ids for (trace_ids,) in run(connection, sql)]

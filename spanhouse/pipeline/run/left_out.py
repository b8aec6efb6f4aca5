"""The record of the traces that were too large to model. Such a trace is in no per_trace table, never in only some.

A table lists them by the MD5 of their ids, so that erasing one leaves no id behind. Beside each is a digest of the
memory and the models with which it failed. When either changes, or the trace gains a span, it is tried again.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from spanhouse.db.connections import Connection, records, run
from spanhouse.db.quoting import quote
from spanhouse.store.files import drop_rows
from spanhouse.store.journal import scan_ingested
from spanhouse.store.manifest import INDEX, Table, Tables
from spanhouse.store.writer import Writer


def is_among(digests: Iterable[str]) -> str:
    """A condition on `trace_id`."""
    listed = ", ".join(map(quote, digests))
    return f"md5(trace_id) in ({listed})" if listed else "false"


def worth_trying(table: Table, conditions: str) -> frozenset[str]:
    return frozenset(digest for digest, failed_with in table.left_out.items() if failed_with != conditions)


def leave_out_everywhere(writer: Writer, tables: Tables, conditions: str) -> dict[str, str]:
    """Take what one table lacks out of the rest, or its runs would be published with a part of their figures."""
    per_trace = {name: table for name, table in tables.items() if table.kind == "per_trace"}
    left_out: dict[str, str] = {}
    for table in per_trace.values():
        # What a table that was not selected has yet to try stays worth trying.
        left_out = table.left_out | left_out | {d: table.left_out[d] for d in worth_trying(table, conditions)}
    for name, table in per_trace.items():
        if held := left_out.keys() - table.left_out.keys():
            table = drop_rows(writer.connection, writer.store, name, table, is_among(held))
        tables[name] = replace(table, left_out=left_out)
    return left_out


def tell_tests(connection: Connection, tables: Tables) -> None:
    """For the test that every trace is modelled."""
    digests = {digest for table in tables.values() for digest in table.left_out}
    run(connection, f"set variable left_out = [{', '.join(map(quote, digests))}]")


def name_traces(writer: Writer, left_out: Mapping[str, str]) -> list[dict[str, object]]:
    if not left_out:
        return []
    return records(
        writer.connection,
        f"""select trace_id, ceil(sum(bytes) / 1e6)::bigint as megabytes from {scan_ingested(writer, INDEX)}
        where {is_among(left_out)} group by trace_id order by megabytes desc, trace_id""",
    )

"""Brings a table up to date by making again only the rows that the changed traces bear on.

A built-in model allows that with the config `redone_by`, which says what one of its rows can depend on:

    trace_id                its own trace
    runs.conversation_id    the traces that share this value, in a stored table that the model reads
    runs.EXPRESSION         the same, as for a day. A model that has no `trace_id` gives the value in a column `part`.

An input that has no `trace_id`, such as the prices, may bear on any row. When one changes, the table is made whole.
"""

from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote_name
from spanhouse.pipeline.run.changes import Changes
from spanhouse.project.execution import compute
from spanhouse.project.nodes import Model
from spanhouse.store.files import compact, drop_rows, save_in_pieces, scan
from spanhouse.store.manifest import INDEX, Table


def redo_in_part(
    session: Connection, changes: Changes, model: Model, planned: Table, inputs: list[str]
) -> Table | None:
    """None if the table must be made whole, or if that is as quick. `inputs` are the stored tables that it reads."""
    name, store, old = model.name, changes.store, changes.before[model.name]
    grouping, _, value = model.redone_by.partition(".")
    traces = changes.traces_of(session, inputs)
    if traces is None or (value and grouping not in inputs):
        return None
    has_traces = "trace_id" in changes.columns(session, old)
    if value:
        was, now = (
            f"select trace_id, {value} as part from {scan(store, tables[grouping].files)}"
            for tables in (changes.before, changes.after)
        )
        touched = f"select distinct part from ({was} union all {now}) semi join {traces} using (trace_id)"
        parts = changes.hold(session, touched)
        # Runs with no conversation have nothing in common, but runs with no day are summed as one part.
        same = "=" if has_traces else "is not distinct from"
        mates = f"select trace_id from ({now}) as own semi join {parts} as touched on own.part {same} touched.part"
        traces = changes.hold(session, f"from {traces} union {mates}")
    [(count,)] = run(session, f"select count(*) from {traces}")
    if 2 * count > changes.after[INDEX].rows:
        return None

    compute(session, name, changes.narrowed(session, planned.sql, planned.reads, traces), model.file)
    if has_traces:
        changes.record([name], traces)
    # In a list, NULL equals NULL.
    is_outdated = f"trace_id in (from {traces})" if has_traces else f"[part] in (select [part] from {parts})"
    kept = drop_rows(session, store, name, old, is_outdated)
    table = planned.with_files([*kept.files, *save_in_pieces(session, store, name)])
    run(session, f"drop table temp.{quote_name(name)}")
    return compact(session, store, name, table)

"""Brings a table up to date by making again only the rows that the changed traces bear on, as its `scope` tells.

An input that has no `trace_id`, such as the prices, may bear on any row. When one changes, the table is made whole.
"""

from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote_name
from spanhouse.pipeline.run.changes import Changes
from spanhouse.project.execution import compute
from spanhouse.project.nodes import Model
from spanhouse.scopes import GROUPS, RUNS
from spanhouse.store.files import drop_rows, save_in_pieces
from spanhouse.store.manifest import INDEX, Table
from spanhouse.store.merging import compact


def redo_in_part(
    session: Connection, changes: Changes, model: Model, planned: Table, inputs: list[str]
) -> Table | None:
    """None if the table must be made whole, or if that is as quick. `inputs` are the stored tables that it reads."""
    name, store, old = model.name, changes.store, changes.before[model.name]
    traces = changes.traces_of(session, inputs)
    if traces is None:
        return None
    has_traces = "trace_id" in changes.columns(session, old)
    if model.scope in GROUPS:
        column, value = GROUPS[model.scope]
        was, now = (
            f"select trace_id, {value} as part from {store.scan(tables[RUNS].files)}"
            for tables in (changes.before, changes.after)
        )
        touched = f"select distinct part from ({was} union all {now}) semi join {traces} using (trace_id)"
        parts = changes.hold(session, touched)
        # To a built-in model, each run with no conversation stands alone. A project's may take them all as one group.
        same = "=" if model.scope == "conversation" and model.file.is_built_in else "is not distinct from"
        mates = f"select trace_id from ({now}) as own semi join {parts} as touched on own.part {same} touched.part"
        traces = changes.hold(session, f"from {traces} union {mates}")
    [(count,)] = run(session, f"select count(*) from {traces}")
    if 2 * count > changes.after[INDEX].rows:
        return None

    compute(session, name, changes.narrowed(session, planned.sql, planned.reads, traces), model.file)
    if has_traces:
        changes.record([name], traces)
    # In a list, NULL equals NULL.
    is_outdated = f"trace_id in (from {traces})" if has_traces else f"[{column}] in (select [part] from {parts})"
    kept = drop_rows(session, store, name, old, is_outdated)
    table = planned.with_files([*kept.files, *save_in_pieces(session, store, name)])
    run(session, f"drop table temp.{quote_name(name)}")
    return compact(session, store, name, table)

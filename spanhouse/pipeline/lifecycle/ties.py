"""What belongs with each trace, as the models that are tagged for erasure tell it.

The publication knows nothing of what was loaded since, so those models are first brought up to date. What that writes
is never committed. It makes the temporary tables `companions` (trace_id, companion_trace_id), `labelled_traces` and
`recorded_traces` (trace_id, row_key).
"""

from contextlib import suppress
from dataclasses import replace

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote_name
from spanhouse.errors import WarehouseError
from spanhouse.pipeline.lifecycle.doomed import ROW_KEYS
from spanhouse.pipeline.run.runner import Runner, reusable_tables
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.progress import ignore_progress
from spanhouse.project.loader import load_project
from spanhouse.project.selection import Selection
from spanhouse.settings import Settings
from spanhouse.store.manifest import Tables
from spanhouse.store.views import Views
from spanhouse.store.writer import Writer

# By the table to make: the tag of the models that fill it, the name of its second column, and how they give that.
_TIES = {
    "companions": ("erasure_companions", "companion_trace_id", "companion_trace_id"),
    "labelled_traces": ("erasure_labels", "row_key", ROW_KEYS["raw_labels"]),
    "recorded_traces": ("erasure_records", "row_key", ROW_KEYS["raw_events"]),
}


def find_ties(writer: Writer, workers: Workers, settings: Settings) -> None:
    for table, (_, column, _) in _TIES.items():
        run(writer.connection, f"create temporary table {table} (trace_id varchar, {column} varchar)")
    # The publication counts too: its project may have models of its own, and may not be at hand.
    _add_ties(writer, writer.manifest.published)
    # A fault in the project must not hold up an erasure.
    with suppress(WarehouseError):
        _add_ties(writer, _up_to_date(writer, workers, settings))
        return
    _add_ties(writer, _up_to_date(writer, workers, replace(settings, root=None, vars={})))


def _up_to_date(writer: Writer, workers: Workers, settings: Settings) -> Tables:
    project = load_project(settings, clock=writer.clock)
    tags = {tag for tag, _, _ in _TIES.values()}
    tagged = [model.name for model in project.models.values() if tags.intersection(model.tags)]
    needed = {model.name for model in project.upstream(tagged)}
    published = {name: table for name, table in writer.manifest.published.items() if name in needed}
    with writer.store.connect(replace(writer.limits, spill_folder=writer.store.scratch)) as connection:
        apart = replace(writer, connection=connection, manifest=replace(writer.manifest, published=published))
        selection = Selection(needed, [], [])
        runner = Runner(apart, workers, project, selection, ignore_progress, reusable_tables(project, published))
        runner.run({})
    return runner.tables


def _add_ties(writer: Writer, tables: Tables) -> None:
    views = Views(writer.connection, writer.store, tables)
    for table, (tag, _, expression) in _TIES.items():
        for name in [name for name in tables if tag in tables[name].tags]:
            views.need([name])
            run(writer.connection, f"insert into {table} select trace_id, {expression} from {quote_name(name)}")

"""Works out which models are out of date and rebuilds them, starting from what is published."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote_name
from spanhouse.db.sessions import open_sessions, side_by_side, spare_threads_if_tiny
from spanhouse.db.volatility import freeze_clock
from spanhouse.functions.registry import import_ahead
from spanhouse.pipeline.run import fingerprints
from spanhouse.pipeline.run.changes import Changes
from spanhouse.pipeline.run.in_part import redo_in_part
from spanhouse.pipeline.run.left_out import leave_out_everywhere, tell_tests, worth_trying
from spanhouse.pipeline.run.shared_views import READERS_WORTH_HOLDING, SharedViews
from spanhouse.pipeline.run.steps import Step, in_order, needs_in_order
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.progress import Progress
from spanhouse.project.execution import blaming, compute
from spanhouse.project.files import ProjectFile
from spanhouse.project.graph import Project
from spanhouse.project.nodes import TRACED_SOURCES, DataTest, Model
from spanhouse.project.selection import Selection
from spanhouse.project.templates import SOURCES
from spanhouse.scopes import NARROW_SCOPES
from spanhouse.store.files import save, save_in_pieces
from spanhouse.store.journal import scan_ingested
from spanhouse.store.manifest import INDEX, RAW_SPANS, Table, Tables
from spanhouse.store.views import Views
from spanhouse.store.writer import Writer


@dataclass
class Runner:
    writer: Writer
    workers: Workers
    project: Project
    selection: Selection
    progress: Progress
    # The published models that can be kept, if they are still up to date, and the spans that they were made from.
    reusable: Tables
    tables: Tables = field(default_factory=dict)
    # Models that were left as they were, though their inputs or their SQL have changed.
    stale: set[str] = field(default_factory=set)
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    slice_failures: Counter[str] = field(default_factory=Counter)
    left_out: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        writer = self.writer
        raw_bytes = sum(file.bytes for table in TRACED_SOURCES for file in writer.manifest.ingested[table].files)
        self.sessions = open_sessions(writer.connection, writer.limits, raw_bytes)
        first = SharedViews(writer.connection, writer.store, self.tables)
        self.views = {session: SharedViews(session, writer.store, self.tables, first) for session in self.sessions}
        self.changes = Changes(writer.connection, writer.store, self.reusable, self.tables)
        for session in self.sessions:
            freeze_clock(session, writer.clock)

    def run(self, tests: Mapping[str, Step]) -> None:
        """A test runs as soon as what it reads is done, so that no core waits for a long chain of models."""
        ingested = self.writer.manifest.ingested
        self.tables.update({name: ingested[name] for name in (*SOURCES.values(), INDEX)})
        wanted, definitions = self._wanted(), fingerprints.of_definitions(self.project, self.writer.clock)
        stored = [model for model in self.project.models.values() if model.kind != "ephemeral"]
        models = [model for model in stored if model.name in wanted or model.name in self.reusable]

        def steps_of(*kinds: str) -> dict[str, Step]:
            chosen = [model for model in models if model.kind in kinds]
            return {model.name: self._step(model, model.name in wanted, definitions) for model in chosen}

        kept = {model.name: self.reusable[model.name] for model in models if model.name not in wanted}
        self.tables.update(kept)
        self._take(steps_of("seed"), kept, "Loading seeds")
        # The price catalogue is slow to import. The first staging models leave a core free, and later ones do not.
        unbuilt = [model.sql for model in models if model.kind == "table" and model.name not in self.reusable]
        import_ahead("\n".join(unbuilt))
        self._update_per_trace([model for model in models if model.kind == "per_trace"], wanted, definitions)
        # A project's own models may read or make any number of rows, and threads overlap the waits for a bucket.
        if not self.writer.store.is_remote and all(model.file.is_built_in for model in models):
            stored_bytes = sum(file.bytes for table in self.tables.values() for file in table.files)
            spare_threads_if_tiny(self.writer.connection, stored_bytes)
        for session in self.sessions:
            tell_tests(session, self.tables)
        self._take({**steps_of("table", "view"), **tests}, kept, "Building and testing tables")
        # An erasure makes tables again in this order, by their published SQL, which an edited file may differ from.
        for name in in_order({model.name: self.tables[model.name].reads for model in models}):
            model = self.project.models[name]
            is_built_in = name in self.project.wholly_built_in and name not in self.stale
            table = self.tables.pop(name)
            self.tables[name] = replace(table, tags=tuple(model.tags), scope=model.scope, is_built_in=is_built_in)

    def _wanted(self) -> set[str]:
        """The selection, and what it cannot be built without."""
        wanted = set(self.selection.models)
        # Damage is mended whatever was selected, or the table would vanish from under its readers.
        wanted.update(self.writer.manifest.published.keys() - self.reusable.keys())
        for model in reversed(self.project.models.values()):
            if model.name in wanted:
                wanted.update(read for read in model.reads if read not in self.reusable)
        sliced = [
            name for name in wanted if name in self.project.models and self.project.models[name].kind == "per_trace"
        ]
        return wanted | {model.name for model in self.project.upstream(sliced) if model.kind == "seed"}

    def _step(self, model: Model, is_wanted: bool, definitions: dict[str, str]) -> Step:
        sql, reads = self.project.inlined(model.sql, model.reads)

        def update(session: Connection) -> None:
            if model.kind == "seed":
                planned = Table("seed", fingerprint=definitions[model.name])
            else:
                is_ready = all(read in self.tables for read in reads)
                fingerprint = fingerprints.of_query(sql, reads, self.tables, self.writer.clock) if is_ready else ""
                planned = Table(model.kind, (), sql, tuple(reads), fingerprint)
            self._update(self.views[session], model, planned, is_wanted)
            if self.stale.intersection(reads):
                self.stale.add(model.name)

        return Step(reads, update)

    def _take(self, steps: Mapping[str, Step], kept: Tables, activity: str) -> None:
        taken = side_by_side(
            self.sessions, needs_in_order(steps, kept), lambda session, name: steps[name].work(session)
        )
        for done, _ in enumerate(taken, 1):
            self.progress(activity, done, len(steps))

    def _update(self, views: SharedViews, model: Model, planned: Table, is_wanted: bool) -> None:
        old = self.reusable.get(model.name)
        if old and old.fingerprint == planned.fingerprint:
            self.tables[model.name] = old
        elif old and not is_wanted:
            self.stale.add(model.name)
            self.tables[model.name] = old
        else:
            began = time.perf_counter()
            self.tables[model.name] = self._redone_in_part(views.connection, model, planned) or materialize(
                views, model.name, planned, model.file, planned.sql or model.sql, model.scope in NARROW_SCOPES
            )
            if model.kind == "view" and len(self.project.feeds(model.name)) >= READERS_WORTH_HOLDING:
                with blaming(model.file, planned.sql):
                    views.hold(model.name)
            self.seconds[model.name] = time.perf_counter() - began

    def as_published(
        self, node: Model | DataTest, scope: str, sql: str, reads: Sequence[str]
    ) -> tuple[str, list[str]] | None:
        """A query's fingerprint on the publication, and the stored tables that it reads.

        None if it cannot be cut down to the traces that changed. `sql` and `reads` are the node's, inlined.
        """
        inputs = self.changes.stored_inputs(reads) if self.project.can_be_narrowed(scope, node.reads) else None
        return None if inputs is None else (fingerprints.of_query(sql, reads, self.reusable, self.writer.clock), inputs)

    def _redone_in_part(self, session: Connection, model: Model, planned: Table) -> Table | None:
        old = self.reusable.get(model.name)
        if not (old and model.kind == "table" and model.scope in NARROW_SCOPES):
            return None
        if not (published := self.as_published(model, model.scope, planned.sql, planned.reads)):
            return None
        fingerprint, inputs = published
        # It must have been made by the same SQL from the published inputs, and not left stale beside them.
        if fingerprint != old.fingerprint:
            return None
        with blaming(model.file, ""):
            return redo_in_part(session, self.changes, model, planned, inputs)

    def _update_per_trace(self, models: list[Model], wanted: set[str], definitions: dict[str, str]) -> None:
        conditions = fingerprints.digest(self.workers.all_memory, sorted(definitions.items()))
        by_lack: dict[tuple[int, frozenset[str]], set[str]] = defaultdict(set)
        for model in models:
            old, fingerprint = self.reusable.get(model.name), definitions[model.name]
            table = old if old and old.fingerprint == fingerprint else Table("per_trace", fingerprint=fingerprint)
            if (
                not table.files
                or table.watermark < self.writer.manifest.last_load_id
                or worth_trying(table, conditions)
            ):
                if old and model.name not in wanted:
                    table = old
                    self.stale.add(model.name)
                else:
                    by_lack[table.watermark, frozenset(table.left_out)].add(model.name)
            self.tables[model.name] = table
        for names in by_lack.values():
            # Imported here so that a night with nothing new does not wait for Arrow.
            from spanhouse.pipeline.run.per_trace import update_per_trace

            tests, index = self.selection.tests, self.reusable.get(INDEX)
            for result in update_per_trace(
                self.writer, self.workers, self.project, self.tables, index, names, tests, conditions, self.progress
            ):
                self.slice_failures.update(result.failures)
                for name, seconds in result.seconds.items():
                    self.seconds[name] += seconds
        self.left_out = leave_out_everywhere(self.writer, self.tables, conditions)
        for (watermark, _), names in by_lack.items():
            if grown := sorted(name for name in names if _has_only_grown(self.reusable.get(name), self.tables[name])):
                touched = (
                    f"select distinct trace_id from {scan_ingested(self.writer, INDEX)} where load_id > {watermark}"
                )
                self.changes.record(grown, self.changes.hold(self.writer.connection, touched))


def reusable_tables(project: Project, published: Tables, refreshed: Collection[str] = ()) -> Tables:
    """The published models that are still in the project as the same kind, as is all that they were made from.

    The published spans come too, since they tell which traces have changed.
    """
    kinds = dict.fromkeys(SOURCES.values(), "source") | {name: model.kind for name, model in project.models.items()}
    return {name: published[name] for name in (RAW_SPANS, INDEX) if name in published} | {
        name: table
        for name, table in published.items()
        if name in project.models.keys() - refreshed
        and table.kind == kinds[name]
        and all(kinds.get(read, "ephemeral") != "ephemeral" for read in table.reads)
    }


def _has_only_grown(old: Table | None, new: Table) -> bool:
    """Whether a per_trace table differs from the published one only in the traces of new loads."""
    return old is not None and (old.fingerprint, old.left_out) == (new.fingerprint, new.left_out)


def materialize(
    views: Views, name: str, table: Table, origin: ProjectFile | str, sql: str, in_pieces: bool = False
) -> Table:
    """Store a table's rows; for a view, only see that its SQL holds."""
    views.need(table.reads)
    if table.kind == "view":
        with blaming(origin, sql):
            views.create(name, table)
        return table
    compute(views.connection, name, sql, origin)
    connection, store = views.connection, views.store
    files = save_in_pieces(connection, store, name, is_whole=True) if in_pieces else [save(connection, store, name)]
    run(connection, f"drop table temp.{quote_name(name)}")
    return replace(table, files=tuple(files))

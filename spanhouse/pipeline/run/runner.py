"""Works out which models are out of date and rebuilds them, starting from what is published."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote_name
from spanhouse.db.volatility import freeze_clock
from spanhouse.pipeline.run import fingerprints
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.progress import Progress
from spanhouse.project.execution import blaming, compute
from spanhouse.project.files import ProjectFile
from spanhouse.project.graph import Project
from spanhouse.project.nodes import Model
from spanhouse.project.selection import Selection
from spanhouse.project.templates import SOURCES
from spanhouse.store.files import save
from spanhouse.store.manifest import COMPANIONS_TAG, INDEX, LABELS_TAG, Table, Tables
from spanhouse.store.views import Views
from spanhouse.store.writer import Writer


@dataclass
class Runner:
    writer: Writer
    workers: Workers
    project: Project
    selection: Selection
    progress: Progress
    # The published models that can be kept, if they are still up to date.
    reusable: Tables
    tables: Tables = field(default_factory=dict)
    # Models that were left as they were, though their inputs or their SQL have changed.
    stale: set[str] = field(default_factory=set)
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    slice_failures: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.views = Views(self.writer.connection, self.writer.store, self.tables)

    def run(self) -> None:
        freeze_clock(self.writer.connection, self.writer.clock)
        ingested = self.writer.manifest.ingested
        self.tables.update({name: ingested[name] for name in (*SOURCES.values(), INDEX)})
        wanted, definitions = self._wanted(), fingerprints.of_definitions(self.project, self.writer.clock)
        stored = [model for model in self.project.models.values() if model.kind != "ephemeral"]
        models = [model for model in stored if model.name in wanted or model.name in self.reusable]
        for model in models:
            if model.kind == "seed":
                self._update(model, Table("seed", fingerprint=definitions[model.name]), model.name in wanted)
        self._update_per_trace([model for model in models if model.kind == "per_trace"], wanted, definitions)
        across_traces = [model for model in models if model.kind in ("table", "view")]
        for done, model in enumerate(across_traces):
            sql, reads = self.project.inlined(model.sql, model.reads)
            is_ready = all(read in self.tables for read in reads)
            fingerprint = fingerprints.of_query(sql, reads, self.tables, self.writer.clock) if is_ready else ""
            self._update(model, Table(model.kind, (), sql, tuple(reads), fingerprint), model.name in wanted)
            if self.stale.intersection(reads):
                self.stale.add(model.name)
            self.progress("Building tables", done + 1, len(across_traces))
        for model in models:
            self.tables[model.name] = replace(self.tables[model.name], tags=tuple(model.tags))

    def _wanted(self) -> set[str]:
        """The selection, and what it cannot be built without."""
        wanted = set(self.selection.models)
        # Damage is mended whatever was selected, or the table would vanish from under its readers.
        wanted.update(self.writer.manifest.published.keys() - self.reusable.keys())
        for model in reversed(self.project.models.values()):
            if model.name in wanted:
                wanted.update(read for read in model.reads if read not in self.reusable)
        # A partial build must not publish tables without the views by which erasure reads them.
        built = wanted | self.reusable.keys()
        for model in self.project.models.values():
            if {COMPANIONS_TAG, LABELS_TAG}.intersection(model.tags) and built.issuperset(model.reads):
                wanted.add(model.name)
        sliced = [
            name for name in wanted if name in self.project.models and self.project.models[name].kind == "per_trace"
        ]
        return wanted | {model.name for model in self.project.upstream(sliced) if model.kind == "seed"}

    def _update(self, model: Model, planned: Table, is_wanted: bool) -> None:
        old = self.reusable.get(model.name)
        if old and old.fingerprint == planned.fingerprint:
            self.tables[model.name] = old
        elif old and not is_wanted:
            self.stale.add(model.name)
            self.tables[model.name] = old
        else:
            began = time.perf_counter()
            self.tables[model.name] = materialize(self.views, model.name, planned, model.file, planned.sql or model.sql)
            self.seconds[model.name] = time.perf_counter() - began

    def _update_per_trace(self, models: list[Model], wanted: set[str], definitions: dict[str, str]) -> None:
        by_watermark: dict[int, set[str]] = defaultdict(set)
        for model in models:
            old, fingerprint = self.reusable.get(model.name), definitions[model.name]
            table = old if old and old.fingerprint == fingerprint else Table("per_trace", fingerprint=fingerprint)
            if not table.files or table.watermark < self.writer.manifest.last_load_id:
                if old and model.name not in wanted:
                    table = old
                    self.stale.add(model.name)
                else:
                    by_watermark[table.watermark].add(model.name)
            self.tables[model.name] = table
        for names in by_watermark.values():
            # Imported here so that a night with nothing new does not wait for Arrow.
            from spanhouse.pipeline.run.per_trace import update_per_trace

            tests = self.selection.tests
            for result in update_per_trace(
                self.writer, self.workers, self.project, self.tables, names, tests, self.progress
            ):
                self.slice_failures.update(result.failures)
                for name, seconds in result.seconds.items():
                    self.seconds[name] += seconds


def materialize(views: Views, name: str, table: Table, origin: ProjectFile | str, sql: str) -> Table:
    """Store a table's rows; for a view, only see that its SQL holds."""
    views.need(table.reads)
    if table.kind == "view":
        with blaming(origin, sql):
            views.create(name, table)
        return table
    compute(views.connection, name, sql, origin)
    file = save(views.connection, views.store, name)
    run(views.connection, f"drop table temp.{quote_name(name)}")
    return replace(table, files=(file,))

"""Which traces have other rows in this build than in the publication, so that work on the rest can be spared.

A set of traces is a table in the schema `changes`. It may hold a trace that did not change, and never lacks one.
"""

from collections.abc import Iterable
from threading import Lock

from spanhouse.db.connections import Connection, columns_of, run
from spanhouse.db.statements import reading
from spanhouse.store.base import Store
from spanhouse.store.files import files_with, raw_files_with
from spanhouse.store.manifest import INDEX, RAW_SPANS, DataFile, Table, Tables
from spanhouse.store.recent_files import earliest_last_load, files_since


class Changes:
    def __init__(self, connection: Connection, store: Store, before: Tables, after: Tables) -> None:
        self.store, self.before, self.after = store, before, after
        self._traces: dict[str, str] = {}
        # What several models ask, from several sessions, is worked out once.
        self._lock = Lock()
        self._held: dict[str, str] = {}
        self._columns: dict[DataFile, dict[str, str]] = {}
        self._holders: dict[tuple[str, str], list[DataFile]] = {}
        self._since_load: dict[tuple[str, int], int] = {}
        run(connection, "create schema changes")

    def hold(self, session: Connection, sql: str) -> str:
        """The name of a table with this query's rows."""
        with self._lock:
            if sql not in self._held:
                name = f"changes.held_{len(self._held)}"
                run(session, f"create table {name} as {sql}")
                self._held[sql] = name
            return self._held[sql]

    def record(self, names: Iterable[str], traces: str) -> None:
        """Note that these tables are the published ones, but for a set of traces."""
        self._traces.update(dict.fromkeys(names, traces))

    def stored_inputs(self, reads: Iterable[str]) -> list[str] | None:
        """The stored tables behind these names. None if one is not published, or a view on the way has new SQL."""
        found: list[str] = []
        for name in reads:
            old, new = self.before.get(name), self.after[name]
            if old is None or (not new.files and old.sql != new.sql):
                return None
            behind = [name] if new.files else self.stored_inputs(new.reads)
            if behind is None:
                return None
            found += behind
        return list(dict.fromkeys(found))

    def traces_of(self, session: Connection, stored: Iterable[str]) -> str | None:
        """The set of traces that changed in these tables. None if one changed in a way that no trace bounds."""
        changed = [name for name in stored if _digests(self.before[name]) != _digests(self.after[name])]
        for name in (name for name in changed if name not in self._traces):
            if name == RAW_SPANS and INDEX in self.before:
                self._compare_spans(session)
            elif self.after[name].kind == "table":
                self._compare_rows(session, name)
        if not self._traces.keys() >= set(changed):
            return None
        sets = sorted({self._traces[name] for name in changed})
        if len(sets) == 1:
            return sets[0]
        nothing = "select null::varchar as trace_id where false"
        return self.hold(session, " union ".join(f"from {traces}" for traces in sets) or nothing)

    def narrowed(self, session: Connection, sql: str, reads: Iterable[str], traces: str) -> str:
        """The query, seeing only a set of traces in each stored table that has a `trace_id`."""
        return reading({name: self._narrowed_table(session, name, traces) for name in reads}, sql)

    def columns(self, session: Connection, table: Table) -> dict[str, str]:
        """The type of each."""
        first = table.files[0]
        if first not in self._columns:
            self._columns[first] = columns_of(session, self.store.scan([first]))
        return self._columns[first]

    def _narrowed_table(self, session: Connection, name: str, traces: str) -> str:
        table = self.after[name]
        if not table.files:
            return f"({self.narrowed(session, table.sql, table.reads, traces)})"
        if "trace_id" not in self.columns(session, table):
            return self.store.scan(table.files)
        if (name, traces) not in self._holders:
            holders = self._files_with(session, name, traces) if table.files[1:] else []
            self._holders[name, traces] = holders or [table.files[0]]
        return f"{self.store.scan(self._holders[name, traces])} semi join {traces} using (trace_id)"

    def _files_with(self, session: Connection, name: str, traces: str) -> list[DataFile]:
        table, index, is_wanted = self.after[name], self.after[INDEX], f"trace_id in (from {traces})"
        if name == RAW_SPANS:
            return raw_files_with(session, self.store, self.after, name, is_wanted)
        if table.kind != "per_trace":
            return files_with(session, self.store, table.files, is_wanted)
        key = traces, table.watermark
        if key not in self._since_load:
            self._since_load[key] = earliest_last_load(session, self.store, index, table.watermark, traces)
        return files_with(session, self.store, files_since(table, self._since_load[key]), is_wanted)

    def _compare_spans(self, session: Connection) -> None:
        """Each raw file has an index file, so the traces are those of the index files that came or went."""
        was, now = ({file.path for file in tables[INDEX].files} for tables in (self.before, self.after))
        sql = f"select distinct trace_id from {self.store.scan(sorted(was ^ now or now))}"
        self.record([RAW_SPANS], self.hold(session, sql))

    def _compare_rows(self, session: Connection, name: str) -> None:
        """A table that was made again whole is compared with the published one, row for row."""
        old, new = self.before[name], self.after[name]
        columns = self.columns(session, new)
        if columns.get("trace_id") == "VARCHAR" and list(columns.items()) == list(self.columns(session, old).items()):
            was, now = (f"from {self.store.scan(table.files)}" for table in (old, new))
            differing = f"({was} except all {now}) union all ({now} except all {was})"
            self.record([name], self.hold(session, f"select distinct trace_id from ({differing})"))


def _digests(table: Table) -> list[str]:
    return [file.digest for file in table.files]

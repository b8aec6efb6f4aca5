"""Presents a store as if it held only the runs of a slice.

A table whose `scope` is a trace or a conversation keeps the rows of those runs, and so does all that `runs` is made
from. Any other, such as a mart, is made again from the SQL that the manifest recorded, for each part of the slice.
The connection holds these schemas:

    stored    the tables as they were published
    slice     which runs were chosen, and the part that each is in
    parts     the tables, for all the parts at once: see `all_parts.py`
    part_N    the tables, for the runs of one part
    main      what the reader sees: the parts together, with a column that tells them apart
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import duckdb

from spanhouse.db.connections import columns_of, run
from spanhouse.db.quoting import quote, quote_name
from spanhouse.db.statements import reading
from spanhouse.errors import WarehouseError
from spanhouse.functions.registry import provide_functions
from spanhouse.scopes import RUNS
from spanhouse.slices import format_2
from spanhouse.slices.all_parts import PART, PARTS_WORTH_JOINING, for_all_parts, rows_of_part
from spanhouse.slices.choice import Slice
from spanhouse.slices.chosen_runs import choose_runs
from spanhouse.store.manifest import Table, Tables
from spanhouse.store.views import Views


class SlicedViews(Views):
    def __init__(self, stored: Views, chosen: Slice) -> None:
        has_period = bool(chosen.since or chosen.until)
        super().__init__(stored.connection, stored.store, format_2.with_scopes(stored.tables, has_period))
        self.stored, self.chosen = stored, chosen
        self._facts = _sources_of(self.tables, RUNS)
        self._in_parts: set[tuple[int, str]] = set()
        self._in_all_parts: set[str] = set()
        self._is_joined: dict[str, bool] = {}
        self._columns: dict[str, list[str]] = {}
        self._is_remade: dict[str, bool] = {}
        # By this, a period that the reader names takes the place of `window_days`.
        run(self.connection, f"set variable has_period = {has_period}; create schema stored; create schema parts")
        with self._among_stored():
            self.parts = range(1, choose_runs(stored, chosen) + 1)
        for part in self.parts:
            run(self.connection, f"create schema part_{part}")

    def create(self, name: str, table: Table) -> None:
        run(self.connection, f"create or replace view {quote_name(name)} as {self.definition(name)}")
        self.created.add(name)

    def definition(self, name: str) -> str:
        """SQL for what the reader sees of a table."""
        if not self.is_narrowed(name):
            return f"from {self._stored(name)}"
        if not self.chosen.by:
            return f"from {self._in_part(1, name)}"
        if self.is_remade(name):
            return self._united({part: f"from {self._in_part(part, name)}" for part in self.parts}, self._heading(name))
        return f"""select {self._labelled("chosen.value", self.columns_of(name))}
            from {self._stored(name)} as own inner join slice.runs as chosen on own.trace_id = chosen.trace_id"""

    def without_rows(self, name: str) -> str:
        """SQL for the columns that the reader sees of a table. It makes nothing again."""
        return self._united({}, self._heading(name)) if self.is_split(name) else self._heading(name)

    def for_each_part(self, sql: str, reads: Collection[str], with_column: bool) -> str:
        """One query that gives the rows of `sql` for each part in turn. `with_column` lets it use the part's value."""

        def source(part: int, name: str) -> str:
            table = self._in_part(part, name) if part else self._stored(name)
            if with_column and self.is_split(name):
                return f"(select {self._labelled(_value_of(part), self.columns_of(name))} from {table} as own)"
            return table

        queries = {part: reading({name: source(part, name) for name in reads}, sql) for part in (0, *self.parts)}
        heading = f"{queries.pop(0)} limit 0"
        return self._united(queries, heading)

    def columns_of(self, name: str) -> list[str]:
        """The stored ones, in lower case."""
        if name not in self._columns:
            self._columns[name] = [column.lower() for column in columns_of(self.connection, self._stored(name))]
        return self._columns[name]

    def is_split(self, name: str) -> bool:
        return bool(self.chosen.by) and self.is_narrowed(name)

    def is_narrowed(self, name: str) -> bool:
        return self._is_filtered(name) or self.is_remade(name)

    def is_remade(self, name: str) -> bool:
        if name not in self._is_remade:
            self._is_remade[name] = self._must_be_remade(name)
        return self._is_remade[name]

    def _must_be_remade(self, name: str) -> bool:
        table = self.tables[name]
        if name in self._facts or table.scope == "store":
            return False
        if table.scope == "conversation" and self._has_traces(name):
            # Made again from fewer runs, a fifth turn would become a first.
            return False
        if table.scope == "trace":
            return any(map(self.is_remade, table.reads))
        return any(map(self.is_narrowed, table.reads))

    def _is_filtered(self, name: str) -> bool:
        table = self.tables[name]
        if table.scope == "store" or self.is_remade(name):
            return False
        is_by_trace = table.kind in ("source", "per_trace") or table.scope in ("trace", "conversation")
        return (is_by_trace or name in self._facts) and self._has_traces(name)

    def _has_traces(self, name: str) -> bool:
        return "trace_id" in self.columns_of(name)

    def _heading(self, name: str) -> str:
        return f"from {self._stored(name)} limit 0"

    def _united(self, queries: dict[int, str], heading: str) -> str:
        """Each part's query, labelled. `heading` has no rows, and gives the columns even if no run was chosen."""
        columns = [name.lower() for name, *_ in run(self.connection, f"describe {heading}")]
        return " union all by name ".join(
            f"(select {self._labelled(_value_of(part), columns)} from ({query}\n) as own)"
            for part, query in {0: heading, **queries}.items()
        )

    def _labelled(self, value: str, columns: list[str]) -> str:
        """The columns of the table `own`, and the value that its rows were split by."""
        name = str(self.chosen.by)
        if name.lower() not in columns:
            return f"{value} as {quote_name(name)}, own.*"
        if set(columns) >= set(self.columns_of(RUNS)):
            return "own.*"
        # A mart's `model` or `stage` need not mean what a run's attribute of that name does.
        return f"{value} as {quote_name(f'by_{name}')}, own.*"

    def _in_part(self, part: int, name: str) -> str:
        """The name in SQL of a table as one part sees it."""
        if not self.is_narrowed(name):
            return self._stored(name)
        qualified = f"part_{part}.{quote_name(name)}"
        if (part, name) in self._in_parts:
            return qualified
        table = self.tables[name]
        if table.kind == "table" and self._made_at_once(name):
            return rows_of_part(self._in_every_part(name), part)
        if self._is_filtered(name):
            sql = f"from {self._stored(name)} semi join (from slice.runs where part = {part}) using (trace_id)"
        else:
            provide_functions(self.connection, table.sql)
            sql = reading({read: self._in_part(part, read) for read in table.reads}, table.sql)
        kind = "table" if self.is_remade(name) and table.kind == "table" else "view"
        try:
            run(self.connection, f"create or replace {kind} {qualified} as {sql}")
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.Error as error:
            reason = str(error).splitlines()[0]
            raise WarehouseError(f"'{name}' could not be made for the runs {self.chosen}: {reason}") from None
        self._in_parts.add((part, name))
        return qualified

    def _made_at_once(self, name: str) -> bool:
        """Make a table for all the parts in one query, if that can be done and pays."""
        if name not in self._is_joined:
            is_fit = len(self.parts) >= PARTS_WORTH_JOINING and self.tables[name].is_built_in and self.is_remade(name)
            self._is_joined[name] = is_fit and self._try_at_once(name)
        return self._is_joined[name]

    def _try_at_once(self, name: str) -> bool:
        table = self.tables[name]
        sources = {
            read: rows_of_part(self._in_every_part(read)) if self.is_narrowed(read) else self._stored(read)
            for read in table.reads
        }
        provide_functions(self.connection, table.sql)
        try:
            run(self.connection, f"create table parts.{quote_name(name)} as {for_all_parts(table.sql, sources)}")
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.Error:
            # Not all SQL can stand in a lateral join, and one part at a time also needs less memory.
            return False
        return True

    def _in_every_part(self, name: str) -> str:
        """The name in SQL of a narrowed table with the rows of every part, and the part of each."""
        qualified = f"parts.{quote_name(name)}"
        if name not in self._in_all_parts and not self._made_at_once(name):
            if self._is_filtered(name):
                sql = f"""select chosen.part as {PART}, own.* from {self._stored(name)} as own
                    inner join slice.runs as chosen on own.trace_id = chosen.trace_id"""
            else:
                each = (f"select {part} as {PART}, * from {self._in_part(part, name)}" for part in self.parts)
                sql = " union all ".join(each)
            run(self.connection, f"create view {qualified} as {sql}")
            self._in_all_parts.add(name)
        return qualified

    def _stored(self, name: str) -> str:
        if name not in self.stored.created:
            with self._among_stored():
                self.stored.need([name])
        return f"stored.{quote_name(name)}"

    @contextmanager
    def _among_stored(self) -> Iterator[None]:
        """A view finds the tables that it reads in the schema that it was made in."""
        run(self.connection, "use stored")
        try:
            yield
        finally:
            run(self.connection, "use main")


class PartsAsExperiments(SlicedViews):
    """For a reader that lays out each experiment apart: `production` becomes `production, tenant = acme`."""

    def _labelled(self, value: str, columns: list[str]) -> str:
        if "experiment" not in columns:
            return super()._labelled(value, columns)
        label = f"coalesce({quote(f'{self.chosen.by} = ')} || {value}::varchar, {quote(f'no {self.chosen.by}')})"
        return f"own.* replace (concat_ws(', ', own.experiment, {label}) as experiment)"


def _value_of(part: int) -> str:
    """There is no part 0, so that gives a NULL of the right type."""
    return f"(select value from slice.parts where part = {part})"


def _sources_of(tables: Tables, name: str) -> set[str]:
    """A table, and all that it is made from."""
    found = {name}
    for other, table in reversed(tables.items()):
        if other in found:
            found.update(table.reads)
    return found

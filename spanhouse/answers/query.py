"""Ad-hoc queries: SQL, Jinja or a saved analysis in, rows out, and nothing in the store changed."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import duckdb

from spanhouse.answers.jinja_in_sql import as_template
from spanhouse.answers.split_queries import split_query
from spanhouse.db.connections import Connection, find_files_from, resolve_limits, run
from spanhouse.db.quoting import quote, quote_name
from spanhouse.db.statements import as_subquery, single_read, tokens
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.functions.registry import provide_functions
from spanhouse.settings import Settings
from spanhouse.slices.choice import Slice
from spanhouse.slices.opening import narrowed
from spanhouse.slices.run_names import RunNames
from spanhouse.slices.sliced_views import SlicedViews
from spanhouse.store.catalog import public_among
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views

if TYPE_CHECKING:
    from pyarrow import RecordBatchReader

    from spanhouse.project.graph import Project

EXPLAIN = re.compile(r"\s*explain(\s+analyze)?\s", re.IGNORECASE)
SHOW_TABLES = re.compile(r"\s*show\s+tables\s*;?\s*", re.IGNORECASE)
# SQL that asks what tables there are, and so needs them all.
CATALOG_WORDS = {"show", "information_schema", "duckdb_views", "duckdb_columns", "query_table"}
ROWS_PER_FETCH = 2048


@dataclass
class Result:
    """A query that runs as its rows are read, so that they need not fit in memory."""

    connection: Connection
    sql: str

    def rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        """The columns' names, and the rows."""
        cursor = self.connection.execute(self.sql)
        chunks = iter(lambda: cursor.fetchmany(ROWS_PER_FETCH), [])
        return [column[0] for column in cursor.description], (row for chunk in chunks for row in chunk)

    def batches(self) -> "RecordBatchReader":
        return self.connection.sql(self.sql).to_arrow_reader()


@dataclass
class Plan:
    """The answer to EXPLAIN."""

    text: str


def open_querier(
    settings: Settings,
    variables: Mapping[str, Any],
    chosen: Slice,
    unpublished: bool,
    threads: int | None,
    memory_limit: str | None,
) -> "Querier":
    limits = resolve_limits(threads, memory_limit) if threads or memory_limit else None
    views = open_views(settings.store, unpublished, limits)
    find_files_from(views.connection, settings.root)
    return Querier(settings, views, chosen, variables)


@dataclass
class Querier:
    settings: Settings
    stored: Views
    chosen: Slice
    variables: Mapping[str, Any]
    # It is loaded with the first query, which may read a var that nothing else does.
    project: "Project | None" = None

    @cached_property
    def views(self) -> Views:
        """The tables as the slice and the vars make them."""
        if not self.variables:
            return narrowed(self.stored, self.chosen)
        from spanhouse.pipeline.run.under_vars import ViewsUnderVars

        return narrowed(ViewsUnderVars(self.stored, self.project or self._load_project(), self.variables), self.chosen)

    @cached_property
    def _public_tables(self) -> list[str]:
        return sorted(public_among(self.stored.store.read_manifest().catalog, self.stored.tables))

    @contextmanager
    def answer(self, text: str, label: str) -> Iterator[Result | Plan]:
        """Read the rows within the block: a query can fail at any of them, and its error is explained here."""
        sql = self._resolve(text, label)
        try:
            if explain := EXPLAIN.match(sql):
                yield Plan(run(self.views.connection, explain[0] + self._checked(sql[explain.end() :], text))[0][1])
            else:
                yield Result(self.views.connection, self._checked(sql, text))
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.Error as error:
            raise WarehouseError(self._explained(sql, str(error))) from None

    def names(self) -> list[str]:
        """Of every public table and its columns."""
        return sorted({name for table in self._public_tables for name in (table, *self._columns_of(table))})

    def cancel(self) -> None:
        """Drop a query that was interrupted, so that the next one can run."""
        self.views.connection.abort()

    def _columns_of(self, table: str) -> list[str]:
        if isinstance(self.views, SlicedViews):
            described = self.views.without_rows(table)
        else:
            self.views.need([table])
            described = quote_name(table)
        return [column for column, *_ in run(self.views.connection, f"describe {described}")]

    def _resolve(self, text: str, label: str) -> str:
        """The SQL for the name of a saved analysis or a table, or for text with Jinja in it."""
        if SHOW_TABLES.fullmatch(text):
            # DuckDB's own answer would include the internal views that the public ones read.
            return f"select unnest([{', '.join(map(quote, self._public_tables))}]::varchar[]) as name"
        name = text.strip().removesuffix(";").lower()
        if re.fullmatch(r"[\w-]+", name):
            return self._resolve_name(name)
        if template := as_template(text):
            return _rendered(self._load_project(template), template, label)
        return text

    def _resolve_name(self, name: str) -> str:
        project = self._load_project()
        if analysis := project.analyses.get(name):
            return self._with_var_by(_rendered(project, analysis.text, analysis.label), project)
        if name in self.views.tables:
            return f"from {quote_name(name)}"
        hint = did_you_mean(name, [*project.analyses, *self.views.tables])
        raise WarehouseError(f"'{name}' is no saved analysis or table.{hint} Run `spanhouse ls` to see them all.")

    def _with_var_by(self, sql: str, project: "Project") -> str:
        """The var `by` of a saved analysis may name an attribute, which is then a column of `windowed_runs`."""
        name = str(project.templates.variables.get("by"))
        if quote_name(name) not in sql or "windowed_runs" not in _words(sql) & self.views.tables.keys():
            return sql
        self.views.need(["runs"])
        names = RunNames(self.views.connection, "stored.runs" if isinstance(self.views, SlicedViews) else "runs")
        value = names.expression(name, "The var `by`")
        if value == quote_name(name):
            return sql
        return f"with windowed_runs as (select *, {value} as {quote_name(name)} from windowed_runs) {as_subquery(sql)}"

    def _load_project(self, template: str = "") -> "Project":
        # Imported here so that plain SQL does not wait for Jinja and YAML.
        from spanhouse.project.loader import load_project

        self.project = load_project(self.settings, self.variables, query=template)
        return self.project

    def _checked(self, sql: str, typed: str) -> str:
        """SQL that can only read, with the views that it needs in place."""
        try:
            statement = single_read(self.views.connection, sql)
        except WarehouseError as error:
            raise WarehouseError(f"The query was not run: {error}") from None
        provide_functions(self.views.connection, sql)
        words, tables = _words(sql), self.views.tables
        reads = tables.keys() if words & CATALOG_WORDS else words & tables.keys()
        asks_for_rows = not words & {"describe", *CATALOG_WORDS}
        if isinstance(self.views, SlicedViews) and asks_for_rows and any(map(self.views.is_split, reads)):
            return split_query(self.views, statement, typed, reads)
        self.views.need(reads)
        return as_subquery(statement)

    def _explained(self, sql: str, message: str) -> str:
        views = self.views
        if missing := re.match(r"Catalog Error: Table with name \"?(\w+)\"? does not exist", message):
            hint = did_you_mean(missing[1].lower(), views.tables)
            advice = (
                "Run `spanhouse ls` to see them all." if "raw_spans" in views.tables else "Run `spanhouse build` first."
            )
            return f"There is no published table '{missing[1]}'.{hint} {advice}"
        if missing := re.search(r'(?:Referenced column|does not have a column named) "(\w+)"', message):
            columns = [column for table in _words(sql) & views.tables.keys() for column in self._columns_of(table)]
            if missing[1] not in columns and (hint := did_you_mean(missing[1].lower(), columns)):
                return f"There is no column '{missing[1]}'.{hint}"
        if isinstance(views, SlicedViews):
            # The line that DuckDB quotes may be of the SQL that theirs was put in.
            return message.partition("\n\nLINE ")[0]
        # Take out the `select * from (` that their SQL was put in, and move the caret below it back by as much.
        return re.sub(r"\n\nLINE 1: select \* from \((.*)\n {15}", r"\n\nLINE 1: \1\n", message)


def _rendered(project: "Project", template: str, label: str) -> str:
    rendered = project.templates.render(template, label)
    sql, _ = project.inlined(rendered.sql.rstrip().removesuffix(";"), rendered.reads)
    return sql


def _words(sql: str) -> set[str]:
    """A phrase in quotes names no table, whatever words it has."""
    code = " ".join(token for _, token in tokens(sql) if not (token.startswith("'") and " " in token))
    return set(re.findall(r"\w+", code))

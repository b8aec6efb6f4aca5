"""Ad-hoc queries: SQL, Jinja or a saved analysis in, rows out, and nothing in the store changed."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import duckdb

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote_name
from spanhouse.db.statements import as_subquery, single_read
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.functions.registry import provide_functions
from spanhouse.output import WRITERS, printable, replacing
from spanhouse.settings import Settings
from spanhouse.store.views import Views

EXPLAIN = re.compile(r"\s*explain(\s+analyze)?\s", re.IGNORECASE)
# SQL that asks what tables there are, and so needs them all.
CATALOG_WORDS = {"show", "information_schema", "duckdb_views", "duckdb_columns", "query_table"}
FORMAT_BY_SUFFIX = {".csv": "csv", ".json": "json", ".md": "markdown", ".parquet": "parquet"}


@dataclass
class Querier:
    settings: Settings
    views: Views
    variables: Mapping[str, Any]

    def write(self, text: str, form: str | None, output: Path | None = None, label: str = "query") -> None:
        form = form or FORMAT_BY_SUFFIX.get(output.suffix.lower() if output else "", "table")
        if form == "parquet" and not output and sys.stdout.isatty():
            raise WarehouseError("Parquet is not for a terminal. Pass --output FILE.")
        sql = self._resolve(text, label)
        with self._explaining_errors(sql):
            explain = found[0] if (found := EXPLAIN.match(sql)) else ""
            checked = self._checked(sql.removeprefix(explain))
            if explain:
                sys.stdout.write(printable(run(self.views.connection, explain + checked)[0][1], keep="\n") + "\n")
            elif output:
                with (
                    replacing(output, self.settings.store) as draft,
                    draft.open("w", encoding="utf-8", newline="") as out,
                ):
                    self._write_rows(checked, form, out)
            else:
                self._write_rows(checked, form, sys.stdout)

    def _write_rows(self, sql: str, form: str, out: TextIO) -> None:
        if form == "parquet":
            import pyarrow.parquet as pq

            batches = self.views.connection.sql(sql).to_arrow_reader()
            with pq.ParquetWriter(out.buffer, batches.schema, compression="zstd") as writer:
                for batch in batches:
                    writer.write_batch(batch)
        else:
            result = self.views.connection.execute(sql)
            rows = (row for chunk in iter(lambda: result.fetchmany(2048), []) for row in chunk)
            WRITERS[form]([column[0] for column in result.description], rows, out)

    def _resolve(self, text: str, label: str) -> str:
        """The SQL for a saved analysis's name, or for text with Jinja in it. Plain SQL skips loading the project."""
        name = text.strip().removesuffix(";").lower()
        is_name = re.fullmatch(r"[\w-]+", name)
        if not (is_name or self.variables or re.search(r"\{[{%#]", text)):
            return text
        from spanhouse.project.loader import load_project

        project = load_project(self.settings, self.variables, query=text)
        if is_name and name in project.analyses:
            text, label = project.analyses[name].text, project.analyses[name].label
        elif is_name and name in self.views.tables:
            return f"from {quote_name(name)}"
        elif is_name:
            hint = did_you_mean(name, [*project.analyses, *self.views.tables])
            raise WarehouseError(f"'{name}' is no saved analysis or table.{hint} Run `spanhouse ls` to see them all.")
        rendered = project.templates.render(text, label)
        return project.inlined(rendered.sql.rstrip().removesuffix(";"), rendered.reads)[0]

    def _checked(self, sql: str) -> str:
        """SQL that can only read, with the views that it needs in place."""
        try:
            statement = single_read(self.views.connection, sql)
        except WarehouseError as error:
            raise WarehouseError(f"The query was not run: {error}") from None
        provide_functions(self.views.connection, sql)
        words, tables = _words(sql), self.views.tables
        self.views.need(tables if words & CATALOG_WORDS else words & tables.keys())
        return as_subquery(statement)

    @contextmanager
    def _explaining_errors(self, sql: str) -> Iterator[None]:
        try:
            yield
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.Error as error:
            raise WarehouseError(self._explained(sql, str(error))) from None

    def _explained(self, sql: str, message: str) -> str:
        views = self.views
        if missing := re.match(r"Catalog Error: Table with name \"?(\w+)\"? does not exist", message):
            hint = did_you_mean(missing[1].lower(), views.tables)
            advice = (
                "Run `spanhouse ls` to see them all." if "raw_spans" in views.tables else "Run `spanhouse build` first."
            )
            return f"There is no published table '{missing[1]}'.{hint} {advice}"
        if missing := re.search(r'(?:Referenced column|does not have a column named) "(\w+)"', message):
            named = views.created & _words(sql)
            columns = [row[0] for table in named for row in run(views.connection, f"describe {quote_name(table)}")]
            if missing[1] not in columns and (hint := did_you_mean(missing[1].lower(), columns)):
                return f"There is no column '{missing[1]}'.{hint}"
        # The user did not write the subquery that their SQL was put in.
        return re.sub(r"\n\nLINE 1: select \* from \((.*)\n {15}", r"\n\nLINE 1: \1\n", message)


def _words(sql: str) -> set[str]:
    return set(re.findall(r"\w+", sql.lower()))

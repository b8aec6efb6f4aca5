"""Reads the YAML beside the models: their docs, and tests in dbt's words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.project.file_sources import BUILT_IN_SOURCE, LOCATION
from spanhouse.project.files import ProjectFile
from spanhouse.project.nodes import DataTest, Documentation, Guide, UnitTest
from spanhouse.project.templates import SOURCES, Templates
from spanhouse.project.yaml_files import Entry
from spanhouse.seeds import seed_rows
from spanhouse.slices.choice import Slice, as_moment

TOP_KEYS = ("version", "models", "seeds", "sources", "unit_tests", "vars")
TABLE_KEYS = ("name", "description", "columns", "columns_from", "guide", "tests", "data_tests", "flip_if", "meta")
TEST_CONFIG = ("severity", "where", "warn_if", "error_if", "fail_calc", "limit", "enabled", "tags", "meta")
SOURCE_KEYS = ("name", "description", "tables", "config", "meta")
FRESHNESS_KEYS = ("freshness", "loaded_at_field")


def tags_of(entry: Entry) -> list[str]:
    tags = entry.get("tags") or []
    return [str(tag) for tag in (tags if isinstance(tags, list) else [tags])]


@dataclass
class Properties:
    templates: Templates
    model_files: Mapping[str, ProjectFile]
    docs: dict[str, Documentation] = field(default_factory=dict)
    configs: dict[str, Entry] = field(default_factory=dict)
    tests: dict[str, DataTest] = field(default_factory=dict)
    unit_tests: list[UnitTest] = field(default_factory=list)

    def read(self, file: ProjectFile, document: Entry) -> None:
        document.allow(TOP_KEYS)
        for entry in (*document.entries("models"), *document.entries("seeds")):
            if name := self._model(file, entry.allow((*TABLE_KEYS, "config")), "name"):
                self._table(entry, name, f"ref('{name}')")
                if "meta" in entry:
                    self.templates.meta[name] = entry.entry("meta")
                if "config" in entry:
                    self.configs[name] = entry.entry("config")
        for source in document.entries("sources"):
            self._source(source)
        for entry in document.entries("unit_tests"):
            entry.allow(("name", "description", "model", "given", "expect", "overrides", "config"))
            if name := self._model(file, entry, "model"):
                self._unit_test(entry, name, file.is_built_in)

    def add_singular(self, file: ProjectFile) -> None:
        rendered = self.templates.render(file.text, file.label)
        config = Entry(rendered.config, file.label).allow([key for key in TEST_CONFIG if key != "where"])
        test = DataTest(file.name, "data", file.label, rendered.sql, rendered.reads, file=file)
        opening = takewhile(lambda line: line.startswith("--"), file.text.splitlines())
        test.reason = " ".join(line.removeprefix("--").strip() for line in opening)
        self._add(test, config)

    def _model(self, file: ProjectFile, entry: Entry, key: str) -> str | None:
        """The model an entry is about. What is built in says nothing about a project's replacement."""
        name = entry.value(key, str).lower()
        if name not in self.model_files:
            raise entry.error(key, f"there is no model '{name}'.{did_you_mean(name, self.model_files)}")
        return None if file.is_built_in and not self.model_files[name].is_built_in else name

    def _source(self, source: Entry) -> None:
        source_name = source.value("name", str).lower()
        is_built_in = source_name == BUILT_IN_SOURCE
        source.allow((*SOURCE_KEYS, *FRESHNESS_KEYS, *([] if is_built_in else ["schema"])))
        config_keys = (*FRESHNESS_KEYS, *([] if is_built_in else [LOCATION, "meta"]))
        for entry in source.entries("tables"):
            entry.allow((*TABLE_KEYS, "config", *FRESHNESS_KEYS, *([] if is_built_in else ["identifier"])))
            name = entry.choice("name", SOURCES) if is_built_in else entry.value("name", str).lower()
            table = self.templates.sources[f"{source_name}.{name}"]
            self._table(entry, table, f"source('{source_name}', '{name}')")
            settings = entry.like({})
            for level in (source, entry):
                settings.update({key: level[key] for key in FRESHNESS_KEYS if key in level})
                settings.update(level.entry("config").allow(config_keys))
            self._freshness(f"freshness_{source_name}_{name}", table, settings)

    def _table(self, entry: Entry, name: str, reference: str) -> None:
        docs = self.docs.setdefault(name, Documentation())
        docs.description = entry.value("description", str, docs.description).strip()
        if "guide" in entry:
            _read_guide(entry.entry("guide"), docs)
        if "columns_from" in entry:
            # A built-in seed whose rows each name a column and describe it.
            for row in seed_rows(entry.value("columns_from", str)):
                docs.columns[next(iter(row.values()))] = row["description"]
        for generic, arguments in _listed_tests(entry):
            self._generic(generic, arguments, name, reference, None)
        for column in entry.entries("columns"):
            column.allow(("name", "description", "tests", "data_tests", "data_type", "meta", "quote"))
            column_name = column.value("name", str)
            docs.columns[column_name] = column.value("description", str, docs.columns.get(column_name, "")).strip()
            for generic, arguments in _listed_tests(column):
                self._generic(
                    generic, arguments, name, reference, f'"{column_name}"' if column.get("quote") else column_name
                )
        for decision in entry.entries("flip_if"):
            self._decision(decision, name, reference)

    def _generic(self, generic: str, entry: Entry, table: str, reference: str, column: str | None) -> None:
        generic = generic.removeprefix("dbt_utils.")
        if f"test_{generic}" not in self.templates.macro_files:
            known = [name.removeprefix("test_") for name in self.templates.macro_files if name.startswith("test_")]
            raise entry.error("", f"there is no generic test '{generic}'.{did_you_mean(generic, known)}")
        own = ("name", "description", "config", "arguments", "test_name")
        flat = {key: value for key, value in entry.items() if key not in (*own, *TEST_CONFIG)}
        arguments = ({"column_name": column} if column else {}) | flat | entry.entry("arguments")
        config = entry.like({key: entry[key] for key in TEST_CONFIG if key in entry})
        config.update(entry.entry("config").allow(TEST_CONFIG))
        with self.templates.recording(entry.locate()) as rendered:
            macro = self.templates.macro(f"test_{generic}")
            accepted = [name for name in getattr(macro, "arguments", ()) if name != "model"]
            for key in arguments.keys() - accepted if not getattr(macro, "catch_kwargs", False) else ():
                hint = did_you_mean(key, [*accepted, *TEST_CONFIG, *own])
                raise WarehouseError(f"the test '{generic}' takes no '{key}'.{hint}")
            model = self._filtered(reference, config)
            sql = macro(model=model, **{key: self.templates.evaluate(value) for key, value in arguments.items()})
        config = config.like(rendered.config | config)
        name = "_".join(filter(None, (generic, table, re.sub(r"\W+", "_", column or "").strip("_"))))
        test = DataTest(entry.value("name", str, name), "data", entry.locate(), sql, rendered.reads)
        test.reason = entry.value("description", str, "").strip()
        self._add(test, config, numbered="name" not in entry)
        if not self.docs[table].key and "where" not in config and config.get("enabled", True):
            self.docs[table].key = _key_tested(generic, arguments)

    def _decision(self, entry: Entry, table: str, reference: str) -> None:
        entry.allow(("name", "when", "reason", "min_runs", "runs", "where", "since", "severity", "enabled", "tags"))
        when, runs, min_runs = (
            entry.value("when", str),
            entry.value("runs", str, "runs"),
            entry.value("min_runs", int, 30),
        )
        with self.templates.recording(entry.locate("when")) as rendered:
            model, condition = self._filtered(reference, entry), self.templates.evaluate(when)
            since = as_moment(entry.get("since"), "since")
        sql = f"select * from {model} where ({condition})" + (f" and {runs} >= {min_runs}" if min_runs else "")
        test = DataTest(entry.value("name", str, f"flip_if_{table}"), "decision", entry.locate(), sql, rendered.reads)
        test.reason, test.runs = entry.value("reason", str).strip(), Slice(since=since)
        self._add(test, entry, numbered="name" not in entry)

    def _freshness(self, name: str, table: str, settings: Entry) -> None:
        freshness = settings.entry("freshness").allow(("warn_after", "error_after", "filter"))
        if not freshness:
            return
        conditions = {}
        for key in ("warn_after", "error_after"):
            limit = freshness.entry(key).allow(("count", "period"))
            minutes = {"minute": 1, "hour": 60, "day": 1440}
            conditions[key] = (
                f"> {limit.value('count', int) * minutes[limit.choice('period', minutes)]}" if limit else "< 0"
            )
        sql = (
            "select greatest(0, ceil(epoch(now() - latest) / 60))::bigint as minutes_old, latest from (select coalesce("
            f"max({settings.value('loaded_at_field', str, 'loaded_at')}), to_timestamp(0)) as latest "
            f"from {table} where {freshness.value('filter', str, 'true')})"
        )
        test = DataTest(name, "freshness", freshness.locate(), sql, [table])
        test.reason = "The newest row is too old. The count is its age in minutes."
        config = {"warn_if": conditions["warn_after"], "error_if": conditions["error_after"]}
        self._add(test, settings.like(config | {"fail_calc": "max(minutes_old)"}))

    def _filtered(self, reference: str, config: Entry) -> str:
        model, where = self.templates.evaluate(reference), self.templates.evaluate(config.value("where", str, ""))
        return f"(select * from {model} where {where})" if where else str(model)

    def _add(self, test: DataTest, config: Entry, numbered: bool = False) -> None:
        """A name that was chosen replaces the test that had it; a name that was made up gets a number."""
        with self.templates.recording(test.place):
            config = config.like({key: self.templates.evaluate(value) for key, value in config.items()})
        test.severity = config.choice("severity", ("error", "warn"), "error")
        test.warn_if = config.value("warn_if", str, test.warn_if)
        test.error_if = config.value("error_if", str, test.error_if)
        test.fail_calc = config.value("fail_calc", str, test.fail_calc)
        test.tags = tags_of(config)
        if config.get("limit") is not None:
            test.sql = f"select * from ({test.sql}\n) limit {config.value('limit', int)}"
        stem, number = test.name, 1
        while test.name in self.tests and (numbered or not self.tests[test.name].is_built_in):
            number += 1
            test.name = f"{stem}_{number}"
        self.tests.pop(test.name, None)
        if config.value("enabled", bool, True):
            self.tests[test.name] = test

    def _unit_test(self, entry: Entry, model: str, is_built_in: bool) -> None:
        given = {}
        for item in entry.entries("given"):
            reference = item.allow(("input", "rows", "format")).value("input", str)
            with self.templates.recording(item.locate("input")) as rendered:
                self.templates.evaluate(reference)
            if not rendered.reads:
                raise item.error("input", f"'input' must be a ref or a source, such as ref('{reference}').")
            given[rendered.reads[0]] = item
        entry.value("expect", dict)
        variables: dict[str, Any] = entry.entry("overrides").allow(("vars",)).entry("vars")
        tags = tags_of(entry.entry("config").allow(("tags", "meta")))
        expect = entry.entry("expect").allow(("rows", "format"))
        self.unit_tests.append(
            UnitTest(entry.value("name", str), entry, model, is_built_in, given, expect, variables, tags)
        )


def _read_guide(entry: Entry, docs: Documentation) -> None:
    def texts(within: Entry, key: str) -> list[str]:
        items: list[Any] = within.value(key, list, [])
        return [str(item) for item in items]

    joins = entry.allow(("key", "joins", "notes")).entry("joins")
    docs.guide = Guide({str(other): texts(joins, other) for other in joins}, texts(entry, "notes"))
    docs.key = texts(entry, "key") or docs.key


def _key_tested(generic: str, arguments: Mapping[str, Any]) -> list[str]:
    """The columns that a test holds to be unique, if it is such a test."""
    if generic == "unique":
        return [str(arguments.get("column_name"))]
    columns = arguments.get("combination_of_columns") if generic == "unique_combination_of_columns" else None
    return [str(column) for column in columns] if isinstance(columns, list) else []


def _listed_tests(entry: Entry) -> Iterator[tuple[str, Entry]]:
    """Each test's generic name and its options, in any of the three ways that dbt lets one be written."""
    for key in ("tests", "data_tests"):
        items: list[Any] = entry.value(key, list, [])
        for item in items:
            if isinstance(item, str):
                yield item, entry.like({}, key)
            elif isinstance(item, Entry) and "test_name" in item:
                yield item.value("test_name", str), item
            elif isinstance(item, Entry) and len(item) == 1:
                [generic] = item
                yield generic, item.entry(generic)
            else:
                raise entry.error(key, "a test is a name, or a name with its options indented below it.")

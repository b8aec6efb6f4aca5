"""Renders Jinja SQL with dbt's words: ref, source, var, config and macros."""

import re
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cache, partial
from typing import Any

import jinja2

from spanhouse.db.quoting import quote, quote_name
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.ingest import vocabulary
from spanhouse.project.files import BUILT_IN_LABEL, ProjectFile
from spanhouse.project.template_cache import compile_built_in
from spanhouse.seeds import seed_rows
from spanhouse.settings import MEDIA_KINDS, TOKEN_KINDS, Settings

SOURCES = {
    "spans": "raw_spans",
    "events": "raw_events",
    "labels": "raw_labels",
    "loads": "loads",
    "rejects": "rejects",
    "builds": "builds",
    "model_builds": "model_builds",
    "test_results": "test_results",
    "finding_changes": "finding_changes",
}
MACRO_HEADER = re.compile(r"\{%-?\s*(macro|test)\s+(\w+)\s*\(")
_REQUIRED = object()


class Text(str):
    """A var's value. Written out with its quotes doubled, so that `'{{ var("x") }}'` is always one string."""


@dataclass
class Rendered:
    sql: str = ""
    reads: list[str] = field(default_factory=list)
    config: dict[str, Any] = field(default_factory=dict)
    vars: set[str] = field(default_factory=set)


def literal(value: object) -> str:
    """A Python value as SQL."""
    if value is None:
        return "null"
    if isinstance(value, bool | int | float):
        return f"({value})" if value < 0 else str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, date):
        return f"{quote(value.isoformat())}::timestamptz"
    return quote(value)


class Templates:
    def __init__(
        self, settings: Settings, models: Collection[str], variables: Mapping[str, Any], clock: datetime
    ) -> None:
        self.models, self.variables = models, dict(variables)
        # The table of each source, by a name such as `raw.spans`.
        self.sources = {f"raw.{name}": table for name, table in SOURCES.items()}
        self.macro_files: dict[str, ProjectFile] = {}
        # By model, the `meta` of its YAML.
        self.meta: dict[str, Mapping[str, Any]] = {}
        self.has_replaced_macros = False
        self._modules: dict[ProjectFile, Any] = {}
        self._current = Rendered()
        self._labels: set[str] = set()
        self._environment = jinja2.Environment(
            undefined=jinja2.StrictUndefined,
            extensions=["jinja2.ext.do"],
            finalize=lambda value: value.replace("'", "''") if isinstance(value, Text) else value,
        )
        self._expression = cache(self._environment.compile_expression)
        self._environment.filters |= {"literal": literal, "identifier": quote_name, "raw_sql": lambda text: text[:]}
        self._environment.globals |= {
            "ref": self._ref,
            "source": self._source,
            "var": self._var,
            "config": self._config,
            "fail": _fail,
            "settings": settings,
            "seed_rows": seed_rows,
            "vocabulary": vocabulary,
            "token_kinds": list(TOKEN_KINDS),
            "media_kinds": list(MEDIA_KINDS),
            "model_names": sorted(models),
            "meta_of": lambda model: self.meta.get(model, {}),
            "render": self.evaluate,
            "run_started_at": clock,
        }

    def add_macros(self, file: ProjectFile) -> None:
        """A file is compiled only when one of its macros is called."""
        for kind, name in MACRO_HEADER.findall(file.text):
            macro = f"test_{name}" if kind == "test" else name
            self.has_replaced_macros |= macro in self.macro_files and self.macro_files[macro].is_built_in
            self.macro_files[macro] = file
            self._environment.globals[macro] = partial(self._call_macro, macro)

    def render(self, text: str, label: str) -> Rendered:
        with self.recording(label) as rendered:
            rendered.sql = self._compile(text, label).render()
        return rendered

    @contextmanager
    def recording(self, place: str) -> Iterator[Rendered]:
        """Collects what is read and configured meanwhile, and points any mistake at its file and line."""
        self._current = Rendered()
        try:
            yield self._current
        except jinja2.TemplateSyntaxError as error:
            raise WarehouseError(f"{error.filename or place}:{error.lineno}: {error.message}") from None
        except (WarehouseError, jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self._labels]
            own = [frame for frame in frames if not frame.filename.startswith(BUILT_IN_LABEL)] or frames
            where = f"{own[-1].filename}:{own[-1].lineno}" if own and not re.search(r":\d+$", place) else place
            undefined = re.fullmatch(r"'(\w+)' is undefined", str(error))
            hint = did_you_mean(undefined[1], self._environment.globals) if undefined else ""
            raise WarehouseError(f"{where}: {str(error).rstrip('.') + '.' + hint if hint else error}") from None

    @contextmanager
    def overriding(self, variables: Mapping[str, Any]) -> Iterator[None]:
        before, self.variables = self.variables, {**self.variables, **variables}
        try:
            yield
        finally:
            self.variables = before

    def macro(self, name: str) -> Callable[..., str]:
        file = self.macro_files[name]
        if file not in self._modules:
            text = re.sub(r"(\{%-?\s*)test\s+(\w+)", r"\1macro test_\2", file.text)
            self._modules[file] = self._compile(re.sub(r"(\{%-?\s*)endtest", r"\1endmacro", text), file.label).module
        macro: Callable[..., str] = getattr(self._modules[file], name)
        return macro

    def evaluate(self, value: Any) -> Any:
        """A value from YAML, where dbt takes `ref('x')` with or without braces."""
        if isinstance(value, list):
            return [self.evaluate(item) for item in value]
        if isinstance(value, str) and (plain := re.fullmatch(r"ref\('(\w+)'\)", value)):
            # There are hundreds of these, and Jinja would compile each.
            return self._ref(plain[1])
        if isinstance(value, str) and re.fullmatch(r"\s*(ref|source|var)\s*\(.*\)\s*", value):
            return self._expression(value)()
        if isinstance(value, str) and "{{" in value:
            return self._environment.from_string(value).render()
        return value

    def _compile(self, text: str, label: str) -> jinja2.Template:
        self._labels.add(label)
        if label.startswith(BUILT_IN_LABEL):
            code = compile_built_in(self._environment, text, label)
        else:
            code = self._environment.compile(text, label, label)
        # Each render copies the globals, which is slow for the chain of mappings that Jinja would wrap them in.
        return jinja2.Template.from_code(self._environment, code, self._environment.globals)

    def _call_macro(self, name: str, /, *args: Any, **kwargs: Any) -> str:
        return self.macro(name)(*args, **kwargs)

    def _ref(self, name: str) -> str:
        if name.lower() not in self.models:
            hint = did_you_mean(name, self.models)
            raise WarehouseError(f"ref('{name}') matches no model.{hint} Run `spanhouse ls` to see all models.")
        return self._read(name.lower())

    def _source(self, source: str, table: str) -> str:
        if (label := f"{source}.{table}".lower()) not in self.sources:
            known = ", ".join("source('{}', '{}')".format(*name.split(".")) for name in self.sources)
            raise WarehouseError(f"source('{source}', '{table}') matches no source. There are: {known}.")
        return self._read(self.sources[label])

    def _read(self, table: str) -> str:
        if table not in self._current.reads:
            self._current.reads.append(table)
        return quote_name(table)

    def _var(self, name: str, default: Any = _REQUIRED) -> Any:
        self._current.vars.add(name)
        value = self.variables.get(name, default)
        if value is _REQUIRED:
            hint = did_you_mean(name, self.variables)
            raise WarehouseError(f"var('{name}') is not set.{hint} Set it under [vars], or pass --vars '{name}: ...'.")
        return _as_text(default if value is None and default is not _REQUIRED else value)

    def _config(self, **options: Any) -> str:
        self._current.config |= options
        return ""


def _as_text(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return Text(value) if isinstance(value, str) else value


def _fail(message: str) -> None:
    raise WarehouseError(message)

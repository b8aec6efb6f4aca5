"""Small hand-made traces, and a project folder that runs the real command."""

import hashlib
import json
import os
import re
import subprocess
import sys
from contextlib import chdir, nullcontext
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

import spanhouse
from spanhouse.cli import cli
from spanhouse.db.connections import records
from spanhouse.store.writer import Writer

ROOT = Path(__file__).parent.parent
START = 1_780_000_000  # 2026-05-28
PRICES = '[prices."test-model"]\ninput = 2\noutput = 10\ncache_read = 0.5\ncache_write = 4\n'
# A model that builds in a moment, for tests of the store and the runner.
SPAN_COUNTS = """{{ config(materialized='per_trace') }}
select trace_id, count(distinct span_id) as spans from {{ source('raw', 'spans') }} group by trace_id"""
TOTAL = "{{ config(materialized='table') }} select sum(spans) as spans from {{ ref('span_counts') }}"


def trace_id(name):
    return hashlib.md5(str(name).encode()).hexdigest()


def any_value(value):
    if isinstance(value, bool):
        return {"boolValue": value}
    if isinstance(value, int | float):
        return {"intValue": str(value)} if isinstance(value, int) else {"doubleValue": value}
    return {"stringValue": value if isinstance(value, str) else json.dumps(value)}


def key_values(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items() if value is not None]


def span(trace, name, parent=None, start=0, end=None, attributes=None, *, error=False, events=(), **extra):
    """Spans are named by words, and timed in seconds from START. `label` gives one a name apart from its id."""
    return {
        "traceId": trace_id(trace),
        "spanId": trace_id(name)[:16],
        "parentSpanId": trace_id(parent)[:16] if parent else "",
        "name": extra.pop("label", name),
        "startTimeUnixNano": str(round(start * 10**9) + START * 10**9),
        "endTimeUnixNano": str(round((start + 1 if end is None else end) * 10**9) + START * 10**9),
        "attributes": key_values(attributes or {}),
        "status": {"code": 2 if error else 0},
        "events": [{"name": event, "timeUnixNano": "1", "attributes": key_values(values)} for event, values in events],
    } | extra


def chat(tokens=100, output=10, sent=None, model="test-model", **more):
    messages = sent and [{"role": "user", "parts": [{"type": "text", "content": text}]} for text in sent]
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": model,
        "gen_ai.usage.input_tokens": tokens,
        "gen_ai.usage.output_tokens": output,
        "gen_ai.input.messages": messages,
    } | more


def run_of(trace, tokens=100, seconds=2, at=0, **facts):
    """A root with these facts, and one call."""
    root = span(trace, "root", None, at, at + seconds, {f"run.{name}": value for name, value in facts.items()})
    return [span(trace, "call", "root", at, at + 1, chat(tokens)), root]


def otlp(spans):
    """A line for each span, whose `scope` key, if any, names its instrumentation."""
    resource = {"attributes": key_values({"service.name": "desk"})}
    scoped = (
        {"scope": _scope(one.get("scope", "test")), "spans": [{k: one[k] for k in one if k != "scope"}]}
        for one in spans
    )
    return "".join(
        json.dumps({"resourceSpans": [{"resource": resource, "scopeSpans": [group]}]}) + "\n" for group in scoped
    )


def _scope(given):
    return given if isinstance(given, dict) else {"name": given}


def prose(seed, chars):
    return "".join(hashlib.sha256(f"{seed}-{n}".encode()).hexdigest() for n in range(chars // 64 + 1))[:chars]


class Folder:
    has_views = False

    def __init__(self, path, settings=PRICES):
        self.path, self.store = Path(path), Path(path) / "warehouse"
        if settings is not None:
            self.write("spanhouse.toml", settings)

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = otlp(content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run(self, *arguments, status=0, input=None):
        # pytest's workers keep the cores busy already, so a second thread would only add work.
        if arguments[0] == "build" and "--threads" not in arguments:
            arguments = (*arguments, "--threads", 1)
        with (
            chdir(self.path),
            nullcontext() if self.has_views else patch.object(Writer, "commit_with_views", Writer.commit),
        ):
            result = CliRunner().invoke(cli, [str(argument) for argument in arguments], input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "spanhouse", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.path, text=True, **pipes | options)

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--format", "json", status=status).stdout)

    def rows(self, sql, *options):
        return [tuple(row.values()) for row in self.json("query", sql, *options)]

    def one(self, sql, *options):
        [row] = self.rows(sql, *options)
        return row[0] if len(row) == 1 else row

    def with_views(self):
        """Have commands write warehouse.duckdb. That is a tenth of a small build, and few tests read it."""
        self.has_views = True
        return self

    def with_quick_models(self):
        self.write("models/span_counts.sql", SPAN_COUNTS)
        self.write("models/total.sql", TOTAL)
        return self

    def quick_build(self, *arguments, status=0):
        return self.json("build", *arguments, "--select", "+total+", status=status)

    def build_core(self, *arguments, also=""):
        """Runs, calls, texts and what `also` selects. The marts and findings are half of a small build."""
        return self.run("build", *arguments, "--select", f"+core {also}")

    def derived_tables(self, store=None):
        """Every model's rows, less what records the loads themselves."""
        skipped = (
            "raw_",
            "loads",
            "rejects",
            "builds",
            "model_builds",
            "test_results",
            "finding_changes",
            "stg_labels",
            "stg_stale_labels",
            "unmatched_labels",
            "int_text_places",
            "int_all_text_places",
            "int_all_span_texts",
        )
        with spanhouse.connect(store or self.store) as connection:
            names = [name for (name,) in connection.sql("show tables").fetchall() if not name.startswith(skipped)]
            return {name: sorted(map(repr, records(connection, f"from {name}"))) for name in names}

    def stray_files(self):
        manifest = json.loads((self.store / "manifest.json").read_text())
        tables = [table for state in ("ingested", "published", "held_back") for table in manifest[state].values()]
        named = {file["path"] for table in tables for file in table["files"]} | set(manifest["retired"])
        named |= {"manifest.json", "warehouse.duckdb", "writer.lock", "writer.txt"}
        return {os.path.relpath(path, self.store) for path in self.store.rglob("*") if path.is_file()} - named


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def documented(page, start):
    """The words of the one command on a page that begins so."""
    [line] = [line for block in code_blocks(page, "sh") for line in block.splitlines() if line.startswith(start)]
    return line.split()

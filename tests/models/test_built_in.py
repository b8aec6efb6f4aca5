"""What the package promises of its own models, and the demo."""

import io
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from kit import Folder

import spanhouse
from spanhouse.cli.map_text import write_map
from spanhouse.db.volatility import is_volatile
from spanhouse.pipeline.checks.unit_tests import run_unit_tests
from spanhouse.project import catalog
from spanhouse.project.files import find_files
from spanhouse.project.loader import load_project
from spanhouse.project.nodes import TRACED_SOURCES
from spanhouse.project.scope_rule import check_scope
from spanhouse.project.yaml_files import read_yaml
from spanhouse.settings import Settings

PROJECT = load_project(Settings(None, Path()))
PUBLIC_MODELS = {
    name for name, model in PROJECT.models.items() if model.kind != "seed" and not name.startswith(("stg_", "int_"))
}


@pytest.fixture(scope="module")
def public_tables():
    return catalog.describe_all(PROJECT)


def test_every_unit_test_passes():
    results = list(run_unit_tests(PROJECT, PROJECT.unit_tests))
    assert len(results) > 60
    assert [result for result in results if result.status != "pass"] == []


def test_leaving_out_the_unit_tests_leaves_out_nothing_else():
    lean = load_project(Settings(None, Path()), with_built_in_unit_tests=False)
    assert (lean.models, lean.tests, lean.docs, lean.unit_tests) == (PROJECT.models, PROJECT.tests, PROJECT.docs, [])


def test_every_public_model_with_a_rule_has_a_unit_test():
    untested = PUBLIC_MODELS - {test.model for test in PROJECT.unit_tests}
    # Each of these only picks or joins rows.
    assert untested == {"design_comparisons", "factor_effects", "judge_calls", "span_errors"}


def test_every_stored_grain_is_tested():
    stored = {name for name, model in PROJECT.models.items() if model.kind in ("seed", "table", "per_trace")}
    # A block's position is a row number, and there are ten for each call.
    assert stored - {test.reads[0] for test in PROJECT.tests if test.name.startswith("unique")} == {"int_blocks"}


def test_no_model_is_rebuilt_every_night_for_nothing():
    assert [model.name for model in PROJECT.models.values() if model.kind != "seed" and is_volatile(model.sql)] == []
    later = load_project(Settings(None, Path()), clock=datetime(2100, 1, 1, tzinfo=UTC))
    assert [name for name, model in later.models.items() if model.sql != PROJECT.models[name].sql] == []


def test_every_public_column_is_described(public_tables):
    assert [(t.name, row["column"]) for t in public_tables for row in t.columns if not row["description"]] == []


def test_the_map_is_short_and_names_every_public_table(public_tables):
    write_map(public_tables, out := io.StringIO())
    words = set(re.findall(r"\w+", out.getvalue()))
    assert len(out.getvalue()) < 10_000
    assert {table.name for table in public_tables} <= words
    assert [word for word in words if word.startswith(("stg_", "int_"))] == []
    assert "tool_usage [D, tool]" in " ".join(out.getvalue().split())


def test_the_keys_and_joins_that_the_map_gives_hold_on_the_demo(public_tables, demo):
    with spanhouse.connect(demo.store) as connection:
        for table in (table for table in public_tables if table.guide):
            [(rows, keys)] = connection.sql(
                f"select count(*), count(distinct ({', '.join(table.key)})) from {table.name}"
            ).fetchall()
            assert rows == keys, table.name
            for other, columns in table.guide.joins.items():
                joined = f"select count(*) from {table.name} inner join {other} using ({', '.join(columns)})"
                assert rows / 2 < connection.sql(joined).fetchall()[0][0] <= rows, joined


def test_a_search_needs_every_word_and_puts_names_first(public_tables):
    found = [(row["table"], row["column"]) for row in catalog.search(public_tables, "CACHE read")]
    assert found.index(("runs", "cache_read_tokens")) < found.index(("cache_misses", "missed_tokens"))
    assert ("runs", "cache_write_tokens") not in found


def test_no_description_is_of_a_column_that_is_gone():
    documents = [read_yaml(file) for file in find_files(None, ("models",), (".yml",))]
    entries = [entry for document in documents for key in ("models", "seeds") for entry in document.entries(key)]
    types = catalog.column_types(PROJECT, PROJECT.models)
    named = [(entry["name"], column["name"]) for entry in entries for column in entry.entries("columns")]
    assert [(table, column) for table, column in named if column not in types[table]] == []


@pytest.mark.parametrize(
    "model", [model for model in PROJECT.sliced if model.check_per_trace], ids=lambda model: model.name
)
def test_per_trace_models_keep_the_rule(model):
    assert check_scope(model, "trace", [*TRACED_SOURCES, *(sliced.name for sliced in PROJECT.sliced)]) is None


def test_the_demo_has_rows_for_every_mart(public_tables, demo):
    marts = [table.name for table in public_tables if table.name in PROJECT.models]
    # A row there is a warning, and the demo gives none.
    assert [name for name in marts if not demo.one(f"select count(*) from {name}")] == ["unread_usage"]


@pytest.mark.slow
def test_the_demo_prints_the_five_analyses_and_touches_no_existing_store(tmp_path, monkeypatch):
    folder = Folder(tmp_path)
    folder.write("spanhouse-demo/mine.txt", "kept")
    monkeypatch.setenv("SPANHOUSE_STORE", str(tmp_path / "real"))
    output = folder.run("demo").stdout
    names = ("plan_length_histogram", "replan_rates", "class_scores", "duplicated_input", "flag_outcomes", "synthetic")
    assert [name for name in names if name not in output] == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["spanhouse-demo", "spanhouse-demo-2", "spanhouse.toml"]
    assert "not empty" in folder.run("demo", "spanhouse-demo", status=2).stderr


def test_an_empty_store_builds(folder):
    assert folder.json("build")["status"] == "published"
    assert folder.rows("from design_summary") == []
    assert "no runs" in folder.run("coverage").stdout

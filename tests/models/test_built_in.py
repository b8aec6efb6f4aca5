"""What the package promises of its own models, and the demo."""

from pathlib import Path

import pytest
from kit import Folder

from spanhouse.pipeline.checks.unit_tests import run_unit_tests
from spanhouse.project import catalog
from spanhouse.project.loader import load_project
from spanhouse.project.nodes import TRACED_SOURCES
from spanhouse.project.per_trace_rule import check_per_trace
from spanhouse.settings import Settings

PROJECT = load_project(Settings(None, Path()))


def test_every_unit_test_passes():
    results = list(run_unit_tests(PROJECT, PROJECT.unit_tests))
    assert len(results) > 60
    assert [result for result in results if result.status != "pass"] == []


def test_every_model_with_a_rule_has_a_unit_test():
    tested = {test.model for test in PROJECT.unit_tests}
    untested = {name for name, model in PROJECT.models.items() if model.kind != "seed"} - tested
    assert untested == {"design_comparisons", "factor_effects"}  # Each only picks rows of int_comparisons.


def test_every_grain_is_tested():
    assert set(PROJECT.models) - {test.reads[0] for test in PROJECT.tests if test.name.startswith("unique")} == set()


def test_every_public_column_is_described_and_no_other():
    tables = catalog.public_tables(PROJECT)
    types = catalog.column_types(PROJECT, tables)
    described = {table: {name for name, text in PROJECT.docs[table].columns.items() if text} for table in tables}
    assert described == {table: set(types[table]) for table in tables}


@pytest.mark.parametrize(
    "model", [model for model in PROJECT.sliced if model.check_per_trace], ids=lambda model: model.name
)
def test_per_trace_models_keep_the_rule(model):
    assert check_per_trace(model, [*TRACED_SOURCES, *(sliced.name for sliced in PROJECT.sliced)]) is None


def test_the_demo_has_rows_for_every_mart(demo):
    marts = [name for name in catalog.public_tables(PROJECT) if name in PROJECT.models]
    assert [name for name in marts if not demo.one(f"select count(*) from {name}")] == []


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

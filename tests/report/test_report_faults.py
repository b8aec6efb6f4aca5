"""The report of a build that was held back or of replaced models, and a bug of our own."""

import shutil

import pytest

from spanhouse.report import breakdowns, marts
from spanhouse.report.page import render_report
from spanhouse.store.reading import open_views

from .pages import charts_of, words
from .small_project import MARKUP, built

pytestmark = pytest.mark.slow


@pytest.fixture
def project(small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "project")
    for name in ("models", "tests"):
        (folder / name).mkdir()
    return folder


def test_a_build_that_was_held_back_is_announced(project):
    (project / "tests" / "never_passes.sql").write_text("select 1 as fault")
    text = words(render_report(built(project, status="held_back")).decode())
    assert "was held back by a test, so these figures are from an earlier one" in text
    assert "1 test failed" in text
    assert "never_passes" in text


def test_replaced_models_cost_only_their_own_part_of_the_page(project):
    (project / "models" / "findings.sql").write_text("select 'Our own finding' as headline")
    (project / "models" / "pass_rates.sql").write_text("select 1 as anything")
    columns = "select workload, experiment, design, 'x' as {} from design_summary"
    (project / "models" / "class_scores.sql").write_text(
        columns.format("task_class, runs, runs as scored_runs, 'high' as mean_score, 1 as share")
    )
    (project / "models" / "failure_causes.sql").write_text(
        columns.format(
            "failure_class, 'x' as failure_type, 'x' as outcome, runs, null::integer as silent_runs, "
            "0 as rootless_runs, 1 as share, 'x' as cause, 'x' as cause_kind"
        )
    )
    (project / "models" / "overview.sql").write_text("select 1 as runs")
    page = render_report(built(project)).decode()
    assert "Our own finding" in words(page)
    assert "The published pass_rates lacks what the report reads: workload, " in words(page)
    assert "class_scores lacks what the report reads: mean_score." in words(page)
    assert "failure_causes lacks what the report reads: a value of silent_runs in every row." in words(page)
    assert "The totals are missing" in words(page)
    assert "22 runs 10% failed" in words(page)
    assert charts_of(page, MARKUP, "latency")


@pytest.mark.parametrize("mart", [marts.SUMMARY, marts.TOOLS], ids=lambda mart: mart.name)
def test_a_built_in_mart_has_every_optional_column(small, mart):
    views = open_views(small / "warehouse")
    views.need([mart.name])
    assert set(mart.optional.split()) - set(views.connection.table(mart.name).columns) == set()


@pytest.mark.parametrize("bug", [KeyError, TypeError])
def test_a_bug_in_a_panel_is_not_blamed_on_the_project(small, monkeypatch, bug):
    def broken(*arguments, **options):
        raise bug("ours")

    monkeypatch.setattr(breakdowns, "bars", broken)
    with pytest.raises(bug, match="ours"):
        render_report(small / "warehouse")

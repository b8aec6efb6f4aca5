"""The findings as a whole. Each rule has its unit tests in the YAML beside its model."""

import json
import shutil
import time

import pytest
from click.testing import CliRunner

from spanhouse.answers.findings import top_findings
from spanhouse.cli import cli
from spanhouse.db.connections import records, run
from spanhouse.demo.scenario import write_project
from spanhouse.pipeline.build import build
from spanhouse.project.loader import load_project
from spanhouse.settings import load_settings
from spanhouse.store.reading import open_published


def built(folder, *paths, **options):
    settings = load_settings(folder / "warehouse", start=folder)
    summary = build(settings, [str(path) for path in paths], **options)
    assert summary.status == "published", summary.error
    return settings


def rows(settings, sql):
    with open_published(settings.store) as connection:
        return records(connection, sql)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings") / "demo"
    write_project(folder, time.time())
    return built(folder, folder / "exports")


@pytest.fixture
def project(demo, tmp_path):
    """A copy of the built demo, with a folder for its own models."""
    folder = shutil.copytree(demo.root, tmp_path / "project", ignore=shutil.ignore_patterns("exports"))
    (folder / "models").mkdir()
    return folder


def test_the_demo_has_an_example_of_every_kind(demo):
    kinds = {name.removeprefix("finding_") for name in load_project(demo).models if name.startswith("finding_")}
    assert {row["kind"] for row in rows(demo, "from findings")} == kinds


def test_every_built_in_finding_is_complete_and_inside_its_interval(demo):
    for finding in rows(demo, "from findings"):
        assert all(finding[column] for column in ("advice", "uncertainty", "chart", "query"))
        assert finding["ci_low"] is None or finding["ci_low"] <= finding["figure"] <= finding["ci_high"]


def test_every_query_returns_the_figure_of_its_finding(demo):
    with open_published(demo.store) as connection:
        for finding in records(connection, "from findings"):
            cells = [cell for row in run(connection, finding["query"]) for cell in row if isinstance(cell, int | float)]
            # A plan's share is shown as a percentage, and silent failures as their count.
            expected = {"one_step_plans": 100 * finding["figure"], "silent_failures": finding["risk_runs"]}
            assert pytest.approx(expected.get(finding["kind"], finding["figure"])) in cells, finding["kind"]


def test_a_loop_is_not_blamed_for_its_own_history(demo):
    [loop] = rows(demo, "from duplicated_input where design = 'loop'")
    assert loop["duplicated_share"] > 0.5
    assert rows(demo, "from findings where kind = 'resent_input' and design = 'loop'") == []


def test_too_little_data_gives_no_finding(project):
    settings = built(project, variables={"finding_min_sample": 421, "finding_min_tasks": 51})
    assert top_findings(settings.store) == []


def test_a_project_adds_findings_with_few_columns(project):
    (project / "models" / "finding_bare.sql").write_text("select 'Only a headline' as headline")
    (project / "models" / "finding_large.sql").write_text(
        "select 'shop' as workload, 'Refunds doubled' as headline, 1e6 as risk_runs, 'high' as figure, 1 as extra"
    )
    settings = built(project)
    assert top_findings(settings.store, 1) == ["shop: Refunds doubled"]
    assert "Only a headline" in top_findings(settings.store, 100)
    assert rows(settings, "select kind, figure from findings where rank = 1") == [{"kind": "large", "figure": None}]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select 1 as anything", []),
        ("select 7 as headline, 3 as design", ["3: 7"]),
        ("select unnest([2, 1, 0]) as rank, unnest(['b', 'a', null]) as headline", ["a", "b"]),
    ],
)
def test_findings_may_be_replaced_by_any_table(project, sql, expected):
    (project / "models" / "findings.sql").write_text(sql)
    assert top_findings(built(project).store) == expected


def test_a_query_finds_its_rows_whatever_the_names(project):
    names = ["it's", "$design", "{{ 1 }}", "two\nlines", "nul\0", "back\\slash", "", "'; select 1 --", "日本語"]
    values = ", ".join(f"(decode(from_hex('{name.encode().hex()}')), {at})" for at, name in enumerate(names, 30))
    (project / "models" / "duplicated_input.sql").write_text(
        f"""select name as workload, name as experiment, name as design, measured_runs,
            0.5::double as cross_stage_share, 0.5::double as duplicated_share, 1::double as measured_share,
            null::double as duplicated_cost_usd
        from (values {values}) as named (name, measured_runs)"""
    )
    settings = built(project)
    found = {}
    for finding in rows(settings, "from findings where kind = 'resent_input'"):
        arguments = ["query", finding["query"], "--format", "json", "--store", str(settings.store)]
        [row] = json.loads(CliRunner().invoke(cli, arguments).stdout)
        found[finding["design"]] = row["measured_runs"]
    assert found == {name: at for at, name in enumerate(names, 30)}

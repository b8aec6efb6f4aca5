"""The findings as a whole. Each rule has its unit tests in the YAML beside its model."""

import json
import shutil

import pytest
from click.testing import CliRunner

from spanhouse.answers.findings import as_line, list_findings, money_at_stake
from spanhouse.answers.summary import read_summary
from spanhouse.cli import cli
from spanhouse.db.connections import records
from spanhouse.pipeline.build import build
from spanhouse.settings import load_settings
from spanhouse.slices.opening import open_published


def built(folder, *paths, **options):
    settings = load_settings(folder / "warehouse", start=folder)
    summary = build(settings, [str(path) for path in paths], **options)
    assert summary.status == "published", summary.error
    return settings


def rows(settings, sql):
    with open_published(settings.store) as connection:
        return records(connection, sql)


def top_findings(store):
    return [as_line(finding) for finding in read_summary(store).findings]


@pytest.fixture(scope="module")
def demo(demo):
    return load_settings(demo.store, start=demo.path)


@pytest.fixture
def project(demo, tmp_path):
    """A copy of the built demo, with a folder for its own models."""
    folder = shutil.copytree(demo.root, tmp_path / "project", ignore=shutil.ignore_patterns("exports"))
    (folder / "models").mkdir()
    return folder


def test_every_built_in_finding_is_complete_and_inside_its_interval(demo):
    for finding in rows(demo, "from findings"):
        assert all(finding[column] for column in ("advice", "uncertainty", "chart", "query"))
        assert finding["ci_low"] is None or finding["ci_low"] <= finding["figure"] <= finding["ci_high"]


def test_every_query_returns_the_figure_and_stake_of_its_finding(demo):
    with open_published(demo.store) as connection:
        for finding in records(connection, "from findings"):
            [row] = records(connection, finding["query"])
            for column in ("figure", "cost_usd", "risk_runs"):
                if finding[column] is not None:
                    assert float(row[column]) == pytest.approx(finding[column]), (finding["kind"], column)


def test_examples_are_runs_of_the_findings_own_place(demo):
    strays = """from (
            select kind, (workload, experiment, design) as place, unnest(example_trace_ids) as trace_id from findings
        )
        left join runs as run using (trace_id)
        where (run.workload, run.experiment, if(place[3] is null, null, run.design)) is distinct from place"""
    assert rows(demo, strays) == []


def test_every_finding_has_examples_and_the_worst_comes_first(demo):
    assert rows(demo, "select kind from findings where len(example_trace_ids) not between 1 and 5") == []
    [late] = rows(demo, "from findings where kind = 'missed_commitment' and experiment = 'production'")
    slowest = "from runs where workload = 'support' and experiment = 'production' order by wall_seconds desc limit 5"
    assert late["example_trace_ids"] == [run["trace_id"] for run in rows(demo, slowest)]


def test_nothing_is_found_twice(demo):
    place = "kind, workload, experiment, design, subject, baseline"
    assert rows(demo, f"select {place} from findings group by all having count(*) > 1") == []


def test_production_comes_first(demo):
    is_experiment = [row["experiment"] != "production" for row in rows(demo, "from findings order by rank")]
    assert is_experiment == sorted(is_experiment)


def test_the_saving_from_replacing_a_design_is_a_share_of_what_that_design_spends(demo):
    place = "experiment = 'topology' and design = 'five-stage'"
    [dear] = rows(demo, f"select sum(cost_usd)::double as usd from runs where {place}")
    findings = list_findings(demo.store, "present", "support")
    [found] = [found for found in findings if (found["kind"], found["baseline"]) == ("cheaper_design", "five-stage")]
    assert f"{found['cost_usd'] / dear['usd']:.0%} of the spend of `five-stage`" in money_at_stake(found)


def test_a_loop_is_not_blamed_for_its_own_history(demo):
    [loop] = rows(demo, "from duplicated_input where design = 'loop'")
    assert loop["duplicated_share"] > 0.5
    assert rows(demo, "from findings where kind = 'resent_input' and design = 'loop'") == []


@pytest.mark.slow
def test_only_counts_are_found_in_too_few_runs(project):
    settings = built(project, variables={"finding_min_sample": 421, "finding_min_tasks": 51})
    counts = "cache_misses failing_tool large_results regression repeated_requests repeated_tool_calls spend_change"
    counts += " failure_cause"
    assert {row["kind"] for row in rows(settings, "from findings")} == set(counts.split())


@pytest.mark.slow
def test_a_project_adds_findings_with_few_columns(project):
    (project / "models" / "finding_bare.sql").write_text("select 'Only a headline' as headline")
    (project / "models" / "finding_large.sql").write_text(
        "select 'shop' as workload, 'Refunds doubled' as headline, 1e6 as risk_runs, 'high' as figure, 1 as extra"
    )
    looks_for = {
        "topic": "refunds",
        "needs": 9,
        "what": "refunds",
        "has": "select 4 from {{ ref('overview') }} limit 1",
    }
    described = {"models": [{"name": "finding_large", "meta": {"looks_for": looks_for}}]}
    (project / "models" / "own.yml").write_text(json.dumps(described))
    (project / "models" / "finding_large_results.sql").write_text("select '' as headline where false")
    (project / "models" / "finding_text.sql").write_text(
        """select 'Is it covered?' as subject, {{ say_name('subject') }} as headline,
            'select count(*) from (select ''Is it '' || ''covered?'' as stage) where stage = $subject' as query"""
    )
    settings = built(project)
    [text] = rows(settings, "from findings where kind = 'text'")
    assert ("Is it covered?" in str(text), text["headline"]) == (False, f"`{text['subject']}`")
    assert rows(settings, text["query"]) == [{"count_star()": 1}]
    assert top_findings(settings.store)[0] == "shop: Refunds doubled"
    topics = rows(settings, "select topic, was_enough from looked_for where topic ~ 're(fund|peated r).*' order by 1")
    assert [tuple(row.values()) for row in topics] == [("refunds", False), ("repeated requests", True)]
    assert rows(settings, "select kind from findings where headline = 'Only a headline'") == [{"kind": "bare"}]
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
    assert top_findings(built(project, include=["findings"]).store) == expected


@pytest.mark.slow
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

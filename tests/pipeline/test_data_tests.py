import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from kit import Folder, chat, run_of, span

# Counted by hand from the seeds. The project also runs under dbt, with the same results.
EXPECTED = {
    "combination_fails": ("fail", 1),
    "expression_fails": ("fail", 2),
    "unique_fails": ("fail", 2),
    "not_null_fails": ("fail", 2),
    "severity_warns": ("warn", 2),
    "thresholds_fail": ("fail", 2),
    "thresholds_warn": ("warn", 2),
    "thresholds_pass": ("pass", 0),
    "warn_ignores_error_if": ("pass", 0),
    "limit_fails": ("fail", 1),
    "macro_fails": ("fail", 3),
    "relationships_fails": ("fail", 2),
    "values_fail": ("fail", 2),
    "range_fails": ("fail", 2),
    "exclusive_range_fails": ("fail", 5),
    "column_expression_fails": ("fail", 1),
    "singular_fails": ("fail", 3),
    "singular_warns": ("warn", 1),
    "unit_fails": ("fail", 1),
} | dict.fromkeys(
    """combination_passes expression_passes where_passes relationships_passes unquoted_values_pass range_passes
    macro_passes unique_passes not_null_passes singular_passes unit_passes""".split(),
    ("pass", 0),
)
OURS = ("--select", "orders customers totals")


@pytest.fixture(scope="module")
def parity(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("parity"))
    shutil.copytree(Path(__file__).parent / "dbt_parity", folder.path, dirs_exist_ok=True)
    folder.run("build", *OURS, "--exclude", "test_type:data test_type:unit")
    return folder


def test_every_kind_of_test_has_dbts_meaning(parity):
    assert {
        test["test"]: (test["status"], test["failures"]) for test in parity.json("test", *OURS, status=1)
    } == EXPECTED


def test_generic_and_singular_tests_are_selected_by_type(parity):
    def selected(kind):
        selectors = [f"{model},test_type:{kind}" for model in OURS[1].split()]
        return {test["test"] for test in parity.json("test", "--select", " ".join(selectors), status=1)}

    assert selected("singular") == {"singular_fails", "singular_warns", "singular_passes"}
    assert selected("generic") == {name for name in EXPECTED if not name.startswith(("singular", "unit"))}
    assert "Did you mean 'generic'" in parity.run("test", "--select", "test_type:generc", status=2).stderr


def test_a_failure_shows_rows_and_a_command_that_finds_them_all(parity):
    lines = parity.run("test", "--select", "values_fail", status=1).stdout.splitlines()
    assert lines[0].endswith("): 2 rows")
    assert sorted(line.split() for line in lines[3:5]) == [["lost", "2"], ["odd", "1"]]
    assert len(parity.run(*shlex.split(lines[5].partition("spanhouse ")[2])).stdout.splitlines()) == 4


def test_junit(parity):
    parity.run("test", *OURS, "--junit", "out/results.xml", status=1)
    suite = ElementTree.parse(parity.path / "out/results.xml").find("testsuite")
    failed = {case.get("name") for case in suite if case.find("failure") is not None}
    assert failed == {name for name, (status, _) in EXPECTED.items() if status == "fail"}
    assert (suite.get("tests"), suite.get("failures")) == (str(len(EXPECTED)), str(len(failed)))


def test_unit_tests_need_no_store_and_data_tests_say_that_they_do(parity):
    assert "1 passed" in parity.run("test", "--select", "unit_passes", "--store", "absent").stdout
    assert "no store" in parity.run("test", "--select", "unique_passes", "--store", "absent", status=2).stderr


def test_a_failing_unit_test_stops_a_build(parity):
    summary = parity.json("build", "--select", "totals", status=1)
    assert [test["test"] for test in summary["tests"] if test["status"] == "fail"] == ["unit_fails"]


def test_a_flipped_decision_is_loud_but_publishes(quick):
    decision = "{name: many_spans, when: spans > 2, reason: Too chatty., runs: spans, min_runs: 5}"
    quick.write("models/total.yml", f"models:\n  - name: total\n    flip_if:\n      - {decision}\n")
    [too_few] = quick.quick_build(quick.write("a.jsonl", run_of("a") + run_of("b")))["tests"]
    assert too_few["status"] == "pass"
    errors = quick.run("build", quick.write("c.jsonl", run_of("c")), "--select", "+total").stderr
    assert ("FLIPPED many_spans" in errors, "Too chatty." in errors, quick.one("from total")) == (True, True, 6)
    quick.run("test", "--select", "total", status=1)


def test_a_built_in_decision_can_be_replaced_by_name(folder):
    decision = "{name: commitment_is_breached, when: latency_p95 > 9, reason: Ours.}"
    folder.write("models/ours.yml", f"models:\n  - name: design_summary\n    flip_if:\n      - {decision}\n")
    assert "latency_p95 > 9" in folder.run("compile", "commitment_is_breached").stdout


@pytest.mark.parametrize(
    ("field", "error_days", "status"),
    [
        ("loaded_at", 2, "pass"),
        ("loaded_at - interval 36 hours", 2, "warn"),
        ("loaded_at - interval 36 hours", 1, "fail"),
    ],
)
def test_source_freshness(quick, field, error_days, status):
    limits = f"{{warn_after: {{count: 12, period: hour}}, error_after: {{count: {error_days}, period: day}}}}"
    table = f"{{name: spans, loaded_at_field: {field}, freshness: {limits}}}"
    quick.write("models/sources.yml", f"sources:\n  - name: raw\n    tables:\n      - {table}\n")
    quick.run("build", quick.write("a.jsonl", run_of("a")), "--select", "span_counts source:raw.spans")
    [result] = quick.json("test", "--select", "test_type:freshness", status=int(status == "fail"))
    assert result["status"] == status


def test_a_test_on_a_built_in_ephemeral_model_runs_in_its_slices(folder):
    tests = "columns: [{name: parent_span_id, data_tests: [not_null]}]"
    folder.write("models/ours.yml", f"models:\n  - {{name: stg_spans, {tests}}}\n")
    summary = folder.json("build", folder.write("a.jsonl", run_of("a") + run_of("b")), "--select", "+spans", status=1)
    assert [(test["test"], test["failures"]) for test in summary["tests"] if test["failures"]] == [
        ("not_null_stg_spans_parent_span_id", 2)
    ]


def test_failing_rows_do_not_show_prompts(folder):
    prompts = "select trace_id, attributes['input.value'] as prompt, attributes from {{ source('raw', 'spans') }}"
    folder.write("models/prompts.sql", prompts)
    folder.write("tests/no_prompts.sql", "from {{ ref('prompts') }}")
    export = folder.write("a.jsonl", [span("t", "call", attributes=chat(**{"input.value": "my secret"}))])
    output = folder.run("build", export, "--select", "prompts", status=1).output
    assert ("[withheld]" in output, "secret" in output) == (True, False)


def test_a_test_in_yaml_waits_for_a_table_that_it_names_without_ref(quick):
    quick.write("models/doubled.sql", "{{ config(materialized='table') }} select 2 * spans as spans from total")
    test = "{expression_is_true: {expression: 'spans < (select spans from doubled)'}}"
    quick.write("models/span_counts.yml", f"models: [{{name: span_counts, data_tests: [{test}]}}]")
    tests = quick.quick_build(quick.write("a.jsonl", run_of("a")), "--threads", 1)["tests"]
    assert [test["status"] for test in tests] == ["pass"]

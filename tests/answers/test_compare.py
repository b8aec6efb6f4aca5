"""Gates on designs that would fool a careless one, on releases, and among many designs."""

import time

import pytest
from kit import PRICES, START, Folder, run_of

pytestmark = pytest.mark.slow

DAY = 86400
SCORE, TOKENS = ("--metric", "score", "--margin", 0.1), ("--metric", "input_tokens", "--margin", 10)


def spans():
    for task in range(60):
        arms = {
            "main": {"score": 1},
            "same": {"score": 1},
            "dear": {"score": 1, "tokens": 200},
            "crashes": {"outcome": "failed", "tokens": 50} if task % 2 else {"score": 1, "tokens": 50},
            "unscored": {"score": 1} if task % 2 else {},
            "uncounted": {"score": 1, "tokens": 50 if task % 2 else None},
        }
        for design, facts in arms.items():
            yield from run_of((design, task), experiment="pr", design=design, task_id=task, **facts)
    # One sound run in four is scored. The canary, 1.1, crashes on half its runs, and nothing scores those.
    for number in range(200):
        for release in ("1.0", "1.1"):
            has_crashed = release == "1.1" and number % 2
            facts = {"outcome": "failed"} if has_crashed else {"score": 1 if number % 8 < 2 else None}
            [call, root] = run_of((release, number), at=DAY * (number // 100) + number, **facts)
            root["attributes"].append({"key": "service.version", "value": {"stringValue": release}})
            yield from (call, root)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("compare"), f"{PRICES}[vars]\nmax_paired_designs = 3\n")
    folder.run("build", folder.write("spans.jsonl", list(spans())))
    return folder


def checks(built, *arguments, status):
    return built.json("compare", *arguments, status=status)["gate"]["checks"]


def test_crashes_count_against_a_design(built):
    assert built.one("select mean_score from design_summary where design = 'crashes'") == 0.5
    assert "crashes" not in [design for (design,) in built.rows("select design from best_designs")]
    assert "-50.0 pt" in built.run("compare", "main", "crashes", *SCORE, status=1).stdout


def test_every_metric_of_a_gate_must_hold(built):
    assert [check["passed"] for check in checks(built, "dear", "main", *TOKENS, *SCORE, status=0)] == [True, True]
    assert [check["passed"] for check in checks(built, "main", "dear", *TOKENS, *SCORE, status=1)] == [False, True]
    assert "- FAILED: On 60 tasks" in built.run("compare", "main", "dear", *SCORE, *TOKENS, status=1).stdout


def test_figures_that_are_missing_do_not_pass_for_good_ones(built):
    assert "the worst of 30 tasks" in checks(built, "dear", "unscored", *SCORE, status=1)[0]["reason"]
    assert "needs 50 tasks" in checks(built, "dear", "uncounted", *TOKENS, status=1)[0]["reason"]


def test_many_designs_have_one_baseline_and_any_pair_can_be_compared(built):
    pairs = built.rows("select baseline, design from design_comparisons where metric = 'score'")
    assert (len(pairs), all("dear" in pair for pair in pairs)) == (10, True)
    assert "On 60 tasks" in checks(built, "main", "same", *SCORE, status=0)[0]["reason"]


def test_a_gate_on_a_slice_says_how_many_tasks_it_needs(built):
    [check] = checks(built, "main", "same", *TOKENS, "--where", "task_id::integer < 25", status=1)
    assert check["reason"] == "The gate needs 50 tasks with a known input_tokens on each side, and has 25."


def test_a_canary_that_crashes_loses_score_though_few_runs_are_scored(built):
    found = built.json("compare", "1.0", "1.1", "--by", "release", *SCORE, status=1)
    [comparison] = found["comparisons"]
    differences = {row["metric"]: row["difference"] for row in comparison["unpaired"]}
    assert (differences["completion"], differences["score"]) == (-0.5, -0.5)
    assert "not an experiment" in comparison["cautions"][0]
    assert built.one("select subject, risk_runs from findings where kind = 'worse_release'") == ("1.1", 100)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("main", "same", *SCORE, "--metric", "cost_usd"), "in pairs"),
        (("main", "same", "--metric", "score", "--margin", 2), "write 0.02"),
        (("main", "same", "--metric", "cost_usd", "--margin", "inf"), "finite"),
        (("1.0", "1.1"), "add --by release"),
    ],
)
def test_a_gate_that_would_mislead_is_refused(built, arguments, message):
    assert message in built.run("compare", *arguments, status=2).stderr


def test_a_release_outside_the_window_is_compared_all_the_same(folder):
    now, spans = time.time() - START, []
    # Twenty runs of each release. A quarter of the old one's fail, and half of the new one's.
    for release, days_ago, failing in (("1.0", 30, 5), ("1.1", 2, 10)):
        for number in range(20):
            outcome = "failed" if number < failing else "completed"
            spans += run_of((release, number), at=now - days_ago * DAY, outcome=outcome, release=release)
    folder.build_core(folder.write("spans.jsonl", spans), "--vars", "{window_days: 7}", also="+overview +comparisons")
    assert folder.one("select runs from overview") == 20
    for options, is_noted in (((), True), (("--where", "spans = 2"), True), (("--since", "40d"), False)):
        [found] = folder.json("compare", "1.0", "1.1", "--by", "release", *options)["comparisons"]
        assert [row["difference"] for row in found["unpaired"] if row["metric"] == "completion"] == [-0.25]
        assert any("window_days" in caution for caution in found["cautions"]) == is_noted
    assert (
        "among the runs since"
        in folder.run("compare", "1.0", "1.1", "--by", "release", "--since", "9d", status=2).stderr
    )

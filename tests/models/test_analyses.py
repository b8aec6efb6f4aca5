"""The saved analyses and `compare`, on runs whose figures can be worked out by hand."""

import csv
import io
from collections import Counter

import pytest
from kit import PRICES, Folder, chat, run_of, span, trace_id

READ = "gen_ai.usage.cache_read.input_tokens"
OWN_PRICES = "[prices.small]\ninput = 1.2\noutput = 6\n[prices.gpt-4o]\ninput = 1\noutput = 4\n"
BOUNDARIES = ["a>b", "b>c", "c>d", "d>e"]


def spans():
    for n in range(300):
        yield from run_of(("tail", n), seconds=10 if n < 284 else 46.2 + n - 284, experiment="tail")
    # 1,000 runs of five stages, of which 158 fail: 100 at one stage and 58 at another.
    for n in range(1000):
        facts = {"run.experiment": "blame", "run.score": int(n >= 158), "run.failure_stage": "b" if n < 100 else "d"}
        yield span(("blame", n), "root", attributes=facts)
        yield from (
            span(("blame", n), stage, "root", attributes=chat(1000, 0, **{"stage.name": stage}))
            for stage in "abcde"
            if n == 0
        )
    # The easy class passes 90% and the hard 50%, before and after; only the mix moves, from 80:20 to 50:50.
    for design, easy in (("before", 80), ("after", 50)):
        for n in range(100):
            kind = {"class": "easy", "score": int(n % 10 > 0)} if n < easy else {"class": "hard", "score": n % 2}
            yield from run_of((design, n), at=86400 * 30 * (design == "after"), experiment="mix", design=design, **kind)
    # 91 of the 100 one-step tickets come from the widget with no attachment, as do 9 of the 100 others.
    for n in range(200):
        is_plain = n < 91 or 100 <= n < 109
        request = {"channel": "widget" if is_plain or n % 2 else "email", "attachments": int(not is_plain and n % 2)}
        yield span(
            ("route", n), "root", attributes={"run.experiment": "route", "plan.steps": 1 if n < 100 else 3} | request
        )
    for task in range(200):
        shared = {"experiment": "gate", "task_id": task}
        yield from run_of(("old", task), design="old", score=1, result="pay", **shared | {"factor.a": 1, "factor.b": 1})
        yield from run_of(("same", task), design="same", score=1, **shared)
        result = "block" if task < 20 else "pay"
        yield from run_of(
            ("new", task), design="new", score=int(task >= 20), result=result, **shared | {"factor.a": 2, "factor.b": 2}
        )
        if task < 12:
            facts = {"run.design": "few", "run.score": 1 if task else None} | {f"run.{k}": v for k, v in shared.items()}
            yield span(("few", task), "root", attributes=chat(model="gpt-4o", **facts | {READ: 80}))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("analyses"), PRICES + OWN_PRICES)
    blames = [*BOUNDARIES * 7, *BOUNDARIES[:2], *"b" * 30]
    folder.write(
        "in/blame.csv", "trace_id,blame\n" + "".join(f"{trace_id(('blame', n))},{b}\n" for n, b in enumerate(blames))
    )
    folder.write("in/spans.jsonl", list(spans()))
    folder.run("build", "in")
    return folder


def analysis(folder, name, **variables):
    return folder.json("query", name, "--vars", str(variables))


def test_commitment(built):
    [row] = analysis(built, "commitment", seconds=45, experiment="tail")
    assert (row["attainment"], row["is_kept"], row["breach_seconds"]) == (
        pytest.approx(284 / 300),
        False,
        pytest.approx(1.2),
    )


def test_the_mean_at_another_replan_rate(demo):
    [row] = analysis(demo, "replan_what_if", rate=0.4, experiment="topology")
    base, recovery = demo.one(
        """select sum(calls.input_tokens) filter (not is_recovery) / 100,
            sum(calls.input_tokens) filter (is_recovery) / count(distinct trace_id) filter (is_recovery)
        from llm_calls as calls inner join runs using (trace_id) where experiment = 'topology' and design = 'planner'"""
    )
    assert row["mean_at_other_rate"] == pytest.approx(base + 0.4 * recovery)


def test_failures_by_severity(demo):
    [high] = [row for row in analysis(demo, "failures_by_severity", design="five-stage") if row["severity"] == "high"]
    runs = demo.one("select count(*) from runs where design = 'five-stage' and failure_class = 'wrong_policy'")
    assert (high["runs"], high["silent_runs"], high["rework_hours"]) == (runs, runs, pytest.approx(runs / 3))


def test_the_sample_is_proportional_and_reproducible(built):
    sample = analysis(built, "failure_sample", experiment="blame")
    assert Counter(row["stratum"] for row in sample) == {"b": 38, "d": 22}
    assert analysis(built, "failure_sample", experiment="blame") == sample
    assert analysis(built, "failure_sample", experiment="blame", seed=2) != sample


def test_a_filled_in_sample_loads_as_labels_and_sets_no_fact(built, folder):
    rows = list(csv.DictReader(io.StringIO(built.run("query", "failure_sample", "--format", "csv").stdout)))
    folder.write("labels.csv", "\n".join([",".join(rows[0]), ",".join((rows[0] | {"blame": "a>b"}).values())]))
    folder.run("build", "labels.csv", "--select", "stg_labels")
    assert folder.one("select cells['blame'], facts from stg_labels") == ("a>b", [])


def test_the_sample_is_scaled_back_up(built):
    [row, *_] = analysis(built, "failure_estimate", experiment="blame", boundary_rate=0.02)
    assert (row["blame"], row["estimated_failures"], row["boundary_loss"]) == ("b", 79, pytest.approx(0.079))
    assert row["compounded_loss"] == pytest.approx(1 - 0.98**4)


@pytest.mark.parametrize("sides", [{"baseline": "before", "design": "after"}, {"split_at": "2026-06-10"}])
def test_a_change_that_is_all_mix(built, sides):
    row = analysis(built, "mix_and_rate", experiment="mix", **sides)[0]
    assert (row["total_mix"], row["total_rate"]) == pytest.approx((0.70 - 0.82, 0))


def test_the_best_rule_for_the_one_step_class(built):
    best = analysis(built, "class_predictors", experiment="route")[0]
    assert (best["rule"], best["precision"], best["coverage"]) == ("attachments = 0 and channel = widget", 0.91, 0.91)


def test_repricing_four_stages_of_five_at_40_percent_less(built):
    [row] = analysis(built, "reprice", model="small", stages=list("abcd"))
    assert (row["moved_token_share"], row["saving_share"]) == pytest.approx((0.8, 0.32))
    assert "No price is known" in built.run("query", "reprice", "--vars", "{model: absent}", status=2).stderr


@pytest.mark.parametrize("model", ["gpt-4o-2024-08-06", "openai/gpt-4o"])
def test_repricing_finds_a_projects_price_by_the_names_that_a_call_does(built, model):
    # Twelve calls of 100 tokens in at $1 a million, and 10 out at $4.
    [row] = analysis(built, "reprice", model=model, design="few")
    assert (row["repriced_cost_usd"], row["saving_share"]) == pytest.approx((12 * 140 / 1e6, 0))


def test_the_sample_for_a_rare_case(built):
    from scipy import stats

    [row] = analysis(built, "rare_case_sample", one_in=900)
    assert (row["sample_on_average"], row["chance_at_that_size"]) == (4500, pytest.approx(stats.poisson.sf(4, 5)))
    assert row["sample_for_confidence"] == pytest.approx(900 * stats.gamma.ppf(0.95, 5), abs=9)


def test_the_list_of_disagreements(built):
    rows = analysis(built, "disagreements", baseline="old", design="new")
    assert sorted(int(row["task_id"]) for row in rows) == list(range(20))


@pytest.mark.parametrize(
    ("design", "metric", "margin", "passes"),
    [
        ("same", "score", 0.02, True),
        ("same", "score", 0.01, False),  # 200 ties still leave room for 1.8% of tasks to fail.
        ("new", "score", 0.12, False),  # It lost 20 tasks of 200, which leaves room for 15.0%.
        ("new", "score", 0.16, True),
        ("few", "score", 0.05, False),
        ("same", "latency_p95", 0.1, True),
        ("same", "latency_p99", 0.1, False),
    ],
)
def test_the_gate(built, design, metric, margin, passes):
    found = built.json("compare", "old", design, "--metric", metric, "--margin", margin, status=int(not passes))
    assert found["gate"]["passed"] == passes


def test_compare_lays_out_differences_classes_and_failures(built, demo):
    lines = [line.split() for line in built.run("compare", "old", "new").stdout.splitlines()]
    assert "Score 100.0% 90.0% -10.0 pt -14.2 pt to -5.8 pt 200 worse".split() in lines
    assert ["(no", "class)", "0", "20"] in lines
    markdown = demo.run("compare", "loop", "planner", "--format", "markdown").stdout
    assert all(
        part in markdown for part in ("### planner against loop", "| Latency, p99 ", "**Score by class**", "| 3+ ")
    )


@pytest.mark.parametrize(
    ("baseline", "design", "cautions"),
    [
        ("old", "new", ["differ in 2 factors (a, b)"]),
        (
            "same",
            "few",
            [
                "different models: test-model against gpt-4o",
                "cached is unknown in same, and 80% in few",
                "188 tasks are unpaired",
                "1 of the 12",
            ],
        ),
        ("before", "after", ["adjacent periods", "200 runs have no run.task_id"]),
    ],
)
def test_compare_says_what_should_temper_it(built, baseline, design, cautions):
    [found] = built.json("compare", baseline, design)["comparisons"]
    assert [expected in caution for expected, caution in zip(cautions, found["cautions"], strict=True)] == [True] * len(
        cautions
    )


def test_compare_refuses_what_it_cannot_compare(built):
    assert "Did you mean 'same'" in built.run("compare", "old", "sane", status=2).stderr
    assert "ran both" in built.run("compare", "old", "after", status=2).stderr
    assert "both --metric and --margin" in built.run("compare", "old", "new", "--margin", 1, status=2).stderr


def test_coverage_names_what_is_missing(demo):
    found = demo.json("coverage", "--workload", "payables")
    shares = {row["analysis"]: (row["share"], row["unlock"]) for row in found["analyses"]}
    assert (shares["flags"], shares["routes"]) == ((1, ""), (0, "Set run.route."))
    assert [row["model"] for row in found["unpriced_models"]] == ["in-house-7b"]


def test_coverage_advises_only_what_the_runs_have_a_use_for(built):
    advice, _, rest = built.run("coverage").stdout.partition("What can be answered")
    assert advice.splitlines()[1].startswith("  1. For tokens (")
    assert ("fan-out" in advice, "fan-out" in rest) == (False, True)
    assert "Set span.type to worker" in built.run("coverage", "--all").stdout


def test_a_trace_as_json(built):
    [run] = built.json("trace", trace_id(("old", 0)))
    spans = [(span["name"], span["depth"], span["seconds"], span["tokens_in"]) for span in run["spans"]]
    assert (run["design"], spans) == ("old", [("root", 0, 2, None), ("call", 1, 1, 100)])
    [turn] = built.json("trace", trace_id(("old", 0)), "--messages")
    assert [(step["step"], step["input_tokens"], step["reply"]) for step in turn["steps"]] == [("model_call", 100, [])]


def test_a_trace_is_drawn_from_the_start_of_its_id(built):
    *_, root, call = built.run("trace", trace_id(("old", 0))[:12].upper()).stdout.splitlines()
    assert (root.split(), call.split()) == (["root", "0", "2"], ["└─", "call", "0", "1", "100", "10", "0.0003"])
    assert "Several traces" in built.run("trace", "a", status=2).stderr

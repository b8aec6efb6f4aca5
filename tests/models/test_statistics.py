"""The comparison models on made-up runs, against scipy and against chance."""

import hashlib

import numpy as np
import pytest
import simulate
from made_up_runs import modelled
from scipy import stats

from spanhouse.db.connections import records


def compared(scores, seconds, draws=1000):
    """Rows of design_comparisons for arrays shaped (experiment, design, task, trial)."""
    experiment, design, task, _ = np.indices(scores.shape).reshape(4, -1)
    names = {"workload": experiment, "experiment": experiment, "design": design, "task_id": task}
    figures = {"score": scores.ravel(), "wall_seconds": seconds.ravel()}
    with modelled(names | figures, ["design_comparisons"], draws) as connection:
        return records(connection, "from design_comparisons where baseline = '0' and tasks > 0")


def equal_designs(rng, experiments, tasks, trials):
    """A task is hard for both designs, and each design has its own luck with it, which all its trials share."""
    shape = (experiments, 2, tasks, trials)
    hardness = rng.normal(size=(experiments, 1, tasks, 1)) + rng.normal(size=(experiments, 2, tasks, 1))
    scores = (hardness + 0.3 * rng.normal(size=shape) < 1.5).astype(float)
    return scores, np.exp(0.5 * hardness + 0.1 * rng.normal(size=shape))


@pytest.mark.slow
@pytest.mark.parametrize(("tasks", "experiments"), [(3, 600), (10, 600), (50, 600), (500, 200)])
def test_equal_designs_get_a_verdict_at_most_one_time_in_twenty(tasks, experiments):
    rows = compared(*equal_designs(np.random.default_rng(tasks), experiments, tasks, trials=2), draws=200)
    most = stats.binom.ppf(0.995, experiments, 0.05)
    for metric in ("score", "wall_seconds", "latency_p50", "latency_p95", "latency_p99"):
        verdicts = [row["verdict"] for row in rows if row["metric"] == metric]
        assert len(verdicts) == experiments
        assert experiments - verdicts.count("none measurable") <= most, metric


def test_a_real_difference_is_usually_found():
    scores, seconds = equal_designs(np.random.default_rng(1), 40, 200, trials=2)
    seconds[:, 1] *= 1.6
    rows = compared(scores, seconds, draws=200)
    for metric, least in (("wall_seconds", 40), ("latency_p50", 40), ("latency_p95", 28)):
        assert sum(row["verdict"] == "worse" for row in rows if row["metric"] == metric) >= least, metric


@pytest.mark.parametrize("tasks", [2, 7, 31, 32, 400])
def test_the_interval_of_a_mean_is_scipys(tasks):
    scores, seconds = equal_designs(np.random.default_rng(tasks), 1, tasks, trials=3)
    [row] = [row for row in compared(scores, seconds, draws=200) if row["metric"] == "wall_seconds"]
    expected = stats.ttest_rel(seconds[0, 1].mean(axis=1), seconds[0, 0].mean(axis=1)).confidence_interval()
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize("tasks", [300, pytest.param(6000, marks=pytest.mark.slow)])
def test_the_interval_of_a_percentile_is_close_to_scipys_and_always_the_same(tasks):
    scores, seconds = equal_designs(np.random.default_rng(2), 1, tasks, trials=1)
    rows = compared(scores, seconds)
    assert compared(scores, seconds) == rows
    for percent in (50, 95):

        def gap(before, after, axis=-1, percent=percent):
            return np.subtract(*(np.percentile(side, percent, axis, method="inverted_cdf") for side in (after, before)))

        [row] = [row for row in rows if row["metric"] == f"latency_p{percent}"]
        low, high = stats.bootstrap(
            seconds[0, :, :, 0], gap, paired=True, method="percentile", n_resamples=2000, rng=0
        ).confidence_interval
        assert row["difference"] == pytest.approx(gap(*seconds[0, :, :, 0]))
        assert (row["ci_low"], row["ci_high"]) == pytest.approx((low, high), abs=0.2 * (high - low))


def test_a_few_large_differences_among_small_ones_are_not_enough():
    """Four tasks all going one way happens one time in eight, whatever the other forty do."""
    seconds = np.ones((1, 2, 44, 1))
    seconds[0, 1, :, 0] += [*[100] * 4, *[0.001, -0.001] * 20]
    [row] = [row for row in compared(np.ones_like(seconds), seconds) if row["metric"] == "wall_seconds"]
    assert (row["ci_low"] > 0, row["verdict"]) == (True, "none measurable")


def test_the_detectable_difference_has_eighty_percent_power():
    scores, seconds = equal_designs(np.random.default_rng(4), 1, 100, trials=1)
    [row] = [row for row in compared(scores, seconds) if row["metric"] == "wall_seconds"]
    error = stats.sem(seconds[0, 1, :, 0] - seconds[0, 0, :, 0])
    assert stats.nct.sf(stats.t.ppf(0.975, 99), 99, row["detectable_difference"] / error) == pytest.approx(
        0.8, abs=0.005
    )


def test_the_bootstrap_can_be_redone_from_md5_alone():
    scores, seconds = equal_designs(np.random.default_rng(5), 1, 10, trials=1)
    [row] = [row for row in compared(scores, seconds, draws=200) if row["metric"] == "latency_p50"]
    digests = [[hashlib.md5(f"{draw}:{place}".encode()).hexdigest() for place in range(10)] for draw in range(200)]
    picks = [[int(digest[:12], 16) % 10 for digest in draw] for draw in digests]
    before, after = np.percentile(seconds[0, :, :, 0][:, picks], 50, axis=-1, method="inverted_cdf")
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(np.percentile(after - before, [2.5, 97.5])))


def test_the_worst_loss_of_a_rate_is_close_to_clopper_and_pearsons():
    failures = [0, 1, 3, 20]
    scores = np.ones((len(failures), 2, 100, 1))
    for experiment, count in enumerate(failures):
        scores[experiment, 1, :count] = 0
    rows = [row for row in compared(scores, np.ones_like(scores), draws=200) if row["metric"] == "score"]
    exact = [stats.binomtest(count, 100).proportion_ci().high for count in failures]
    assert [row["worst_loss"] for row in rows] == pytest.approx(exact, rel=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(("tasks", "experiments"), [(50, 300), (100, 200)])
def test_a_loss_in_one_task_of_fifteen_passes_at_most_one_gate_in_twenty(tasks, experiments):
    runs = simulate.evaluations(np.random.default_rng(tasks), experiments, 2, tasks, "rare")
    passes = {metric: rates["passes"] for metric, rates in simulate.rates(runs, "design_comparisons", "rare").items()}
    assert len(passes) == 8
    assert max(passes.values()) <= stats.binom.ppf(0.99, experiments, 0.05) / experiments, passes


def test_turns_that_are_alike_give_equal_releases_no_more_verdicts():
    runs = simulate.canaries(np.random.default_rng(6), 200, 2, 30, "none")
    verdicts = [rates["has_verdict"] for rates in simulate.rates(runs, "unpaired_comparisons", "none").values()]
    assert 0 < max(verdicts) <= stats.binom.ppf(0.995, 200, 0.05) / 200


def test_an_unpaired_interval_is_welchs_over_conversations():
    """Every conversation has three turns that take the same time."""
    rng = np.random.default_rng(7)
    old, new = rng.lognormal(1, 0.5, 300), rng.lognormal(1.2, 0.8, 80)
    runs = {
        "release": np.repeat(["1", "2"], [900, 240]),
        "conversation_id": np.repeat(np.arange(380), 3),
        "wall_seconds": np.repeat([*old, *new], 3),
    } | {
        name: [value] * 1140 for name, value in {"workload": "w", "experiment": "e", "started_at": "2026-01-01"}.items()
    }
    with modelled(runs, ["unpaired_comparisons"]) as connection:
        rows = {row["metric"]: row for row in records(connection, "from unpaired_comparisons where level = '2'")}
    mean, median = rows["wall_seconds"], rows["latency_p50"]
    expected = stats.ttest_ind(new, old, equal_var=False).confidence_interval()
    assert (mean["runs"], mean["conversations"]) == (240, 80)
    assert (mean["ci_low"], mean["ci_high"]) == pytest.approx(tuple(expected), abs=1e-3)
    assert median["difference"] == pytest.approx(np.sort(new)[39] - np.sort(old)[149])

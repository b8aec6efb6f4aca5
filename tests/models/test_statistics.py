"""The comparison models on made-up runs, against scipy and against chance."""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from spanhouse.db.connections import open_connection, records, run
from spanhouse.project.execution import compute
from spanhouse.project.loader import load_project
from spanhouse.project.schemas import create_empty_tables
from spanhouse.settings import Settings


@cache
def project(draws):
    return load_project(Settings(None, Path()), {"bootstrap_draws": draws})


def compared(scores, seconds, draws=1000):
    """Rows of design_comparisons for arrays shaped (experiment, design, task, trial)."""
    experiment, design, task, _ = np.indices(scores.shape).reshape(4, -1)
    columns = {"experiment": experiment, "design": design, "task_id": task}
    models = project(draws).upstream(["design_comparisons"])
    with open_connection() as connection:
        create_empty_tables(connection, project(draws), ["design_comparisons"])
        connection.register("made_up", pa.table(columns | {"score": scores.ravel(), "wall_seconds": seconds.ravel()}))
        run(connection, "insert into int_task_runs by name select 'w' as workload, * from made_up")
        changed = {"int_task_runs"}
        for model in models:
            if changed.intersection(model.reads):
                compute(connection, model.name, model.sql, model.file)
                changed.add(model.name)
        return records(connection, "from design_comparisons where baseline = '0' and tasks > 0")


def equal_designs(rng, experiments, tasks, trials):
    """A task is hard for both designs, and each design has its own luck with it, which all its trials share."""
    shape = (experiments, 2, tasks, trials)
    hardness = rng.normal(size=(experiments, 1, tasks, 1)) + rng.normal(size=(experiments, 2, tasks, 1))
    scores = (hardness + 0.3 * rng.normal(size=shape) < 1.5).astype(float)
    return scores, np.exp(0.5 * hardness + 0.1 * rng.normal(size=shape))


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


@pytest.mark.parametrize("tasks", [300, 6000])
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

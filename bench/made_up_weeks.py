"""Weeks of steady and stepped traffic, as daily counts, and what the product's detector says of them each night."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median
from typing import Any

import numpy as np
import pyarrow as pa
from made_up_runs import compute_from, with_empty_tables
from numpy.typing import NDArray

from spanhouse.db.connections import run

FIRST_DAY = date(2026, 6, 1)
QUIET_DAYS, NIGHTS = 28, 14
TOOLS = ("lookup", "search", "refund")


@dataclass(frozen=True)
class Traffic:
    # A weekend's volume and rates, as multiples of a weekday's.
    weekend_volume: float = 0.6
    weekend_rates: float = 1
    growth_a_day: float = 0
    # The standard deviation of a logarithm: of a run's amounts, and of what moves each whole day's rate.
    skew: float = 0.7
    mood: float = 0.03


STEADY = {
    "Plain": Traffic(),
    "Weekends of a third the runs, at twice the rates": Traffic(weekend_volume=0.33, weekend_rates=2),
    "Growth of 5% a day": Traffic(growth_a_day=0.05),
    "A long tail (p99 is 33 times the median)": Traffic(skew=1.5),
    "Days that differ by 20%": Traffic(mood=0.2),
}
# Each step: its measure and subject, and how many times as high its rate becomes.
STEPS = {
    "Failures, 5% to 15%": ("failure_rate", None, 3.0),
    "Score, 90 to 75": ("score", None, 2.5),
    "Cost, up by half": ("cost_per_run", None, 1.5),
    "Latency, doubled": ("latency", None, 2.0),
    "A tool's errors, 2% to 30%": ("tool_errors", "lookup", 15.0),
    "A tool's time, five times": ("tool_time", "search", 5.0),
}
# Each rate that is watched: its usual level, and the least rise that matters, which only shares have.
RATES: dict[tuple[str, str | None], tuple[float, float]] = {
    ("failure_rate", None): (0.05, 0.02),
    ("score", None): (0.1, 0.02),
    ("cost_per_run", None): (0.01, 0),
    ("latency", None): (4.0, 0),
    ("model_errors", "model"): (0.03, 0.05),
    ("model_time", "model"): (2.0, 0),
    **{("tool_errors", tool): (0.02, 0.05) for tool in TOOLS},
    **{("tool_time", tool): (0.5, 0) for tool in TOOLS},
}


def day_of_runs(rng: np.random.Generator, runs: int, level: float, is_share: bool, skew: float) -> NDArray[np.float64]:
    if is_share:
        return (rng.random(runs) < level).astype(float)
    amounts = level * rng.lognormal(-(skew**2) / 2, skew, runs)
    return np.minimum(amounts, 10 * np.quantile(amounts, 0.9, method="inverted_cdf"))


def counts(
    rng: np.random.Generator, workload: str, size: int, traffic: Traffic, step: tuple[str, str | None, float] | None
) -> Iterator[dict[str, Any]]:
    """The rows of `daily_counts`. The week begins on a day that is drawn, and so do the step and each night."""
    weekday = int(rng.integers(7))
    for number in range(QUIET_DAYS + NIGHTS):
        is_weekend = (weekday + number) % 7 >= 5
        volume = (
            size * (traffic.weekend_volume if is_weekend else 1) * (1 + traffic.growth_a_day) ** (number - QUIET_DAYS)
        )
        runs = max(1, int(rng.poisson(volume)))
        for (measure, subject), (level, least_rise) in RATES.items():
            level *= (traffic.weekend_rates if is_weekend else 1) * rng.lognormal(0, traffic.mood)
            if step and step[:2] == (measure, subject) and number >= QUIET_DAYS:
                level *= step[2]
            hits = day_of_runs(rng, runs, level, least_rise > 0, traffic.skew)
            yield {
                **{"workload": workload, "measure": measure, "subject": subject, "threshold": float(least_rise)},
                **{"day": FIRST_DAY + timedelta(number), "runs": runs, "runs_with_hits": int((hits > 0).sum())},
                **{"hits": hits.sum(), "hits_squared": (hits**2).sum(), "hits_by_trials": hits.sum()},
            }


def nightly_findings(rows: list[dict[str, Any]]) -> Iterator[list[tuple[str, str, str]]]:
    """For each night: the workload, the subject and the status of each finding."""
    with with_empty_tables(["findings"]) as connection:
        connection.register("made_up", pa.Table.from_pylist(rows))
        key = "concat_ws(' ', measure, subject)"
        for night in range(NIGHTS):
            today = f"date '{FIRST_DAY + timedelta(QUIET_DAYS + night)}'"
            run(
                connection,
                f"""delete from daily_counts; delete from int_presents;
                insert into daily_counts by name
                select *, 'regression' as kind, runs as trials, runs as trials_squared, runs_with_hits as risk_runs,
                    'f' || left(md5(to_json(['regression', workload, 'production', null, {key}])), 13) as id
                from made_up where day <= {today};
                insert into int_presents by name
                select workload, min(day) as first_day, {today} as present_day, {today} as last_whole_day
                from made_up group by workload""",
            )
            compute_from(connection, ["daily_counts", "int_presents"], ["findings"])
            news = "select workload, subject, status from findings"
            yield run(connection, news)


def watch_tables(rng: np.random.Generator, scale: float) -> Iterator[str]:
    sizes, steady, stepped = (10, 100, 10_000), max(1, round(40 * scale)), max(1, round(20 * scale))
    cells: dict[str, list[str]] = {name: [] for name in (*STEADY, *STEPS)}
    for size in sizes:
        rows = [
            row
            for name in cells
            for number in range(steady if name in STEADY else stepped)
            for row in counts(rng, f"{name}|{number}", size, STEADY.get(name, Traffic()), STEPS.get(name))
        ]
        nights = list(nightly_findings(rows))
        for name in STEADY:
            alarms = sum(
                len(
                    {
                        workload
                        for workload, _, status in found
                        if workload.startswith(f"{name}|") and status != "ongoing"
                    }
                )
                for found in nights
            )
            cells[name].append(f"{100 * alarms / steady / NIGHTS:.1f}%")
        for name, (measure, subject, _) in STEPS.items():
            days = [_days_until_found(nights, f"{name}|{number}", subject or measure) for number in range(stepped)]
            typical = f"{median(days):g}" if median(days) <= NIGHTS else f"over {NIGHTS}"
            cells[name].append(f"{typical} ({sum(day <= 2 for day in days) / stepped:.0%})")
    for title, names in (
        (f"Nights with a false alarm, of {steady * NIGHTS}", STEADY),
        (f"Median days until it is found (share within two days), of {stepped} steps", STEPS),
    ):
        yield f"| {title} | {' | '.join(f'{size:,} runs a day' for size in sizes)} |"
        yield "|---|---|---|---|"
        yield from (f"| {name} | {' | '.join(cells[name])} |" for name in names)
        yield ""


def _days_until_found(nights: list[list[tuple[str, str, str]]], workload: str, subject: str) -> int:
    found = (day for day, news in enumerate(nights, 1) if any(row[:2] == (workload, subject) for row in news))
    return next(found, NIGHTS + 1)

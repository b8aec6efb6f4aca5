"""Finds the days that show a release, or a design without tasks, as it is now.

The mart `unpaired_comparisons` keeps to the days around a change, because it asks what the change did. A gate asks
whether the release is sound today, which may be weeks later.
"""

from dataclasses import dataclass
from datetime import date, timedelta

from spanhouse.answers.arms import Arms
from spanhouse.db.quoting import quote

# As many as `int_unpaired_days` takes of adjacent periods. With more, it would leave out the latest.
DAYS = 7
# A baseline with under this share of a day's runs has been replaced, though a few old clients still call it.
MIN_SERVING_SHARE = 0.05
EPOCH = date(1970, 1, 1)
# A run's UTC day, as a number.
DAY = "epoch_us(started_at) // 86400000000"


@dataclass(frozen=True)
class LatestDays:
    # In SQL, on runs.
    condition: str
    caution: str


def latest_days(arms: Arms, basis: str) -> LatestDays | None:
    """None where the mart, which compared them on this `basis`, already tells of the present."""
    baseline_runs, level_runs = (_runs_by_day(arms, name) for name in (arms.baseline, arms.level))
    serving = [
        day for day, runs in baseline_runs.items() if runs >= MIN_SERVING_SHARE * (runs + level_runs.get(day, 0))
    ]
    baseline_days, level_days = sorted(serving or baseline_runs)[-DAYS:], sorted(level_runs)[-DAYS:]
    if basis == "same days":
        # Shared days are the fairer test, until most of the recent runs have come after them.
        days_alone = [day for day in level_days if day > baseline_days[-1]]
        if 2 * sum(level_runs[day] for day in days_alone) <= sum(level_runs[day] for day in level_days):
            return None
        level_days = days_alone
    elif max(len(baseline_runs), len(level_runs)) <= DAYS:
        return None
    periods = {arms.baseline: baseline_days, arms.level: level_days}
    conditions = (
        f"({arms.dimension} = {quote(name)} and {DAY} between {(days[0] - EPOCH).days} and {(days[-1] - EPOCH).days})"
        for name, days in periods.items()
    )
    dates = ", and ".join(f"{name} from {days[0]} to {days[-1]}" for name, days in periods.items())
    return LatestDays(
        " or ".join(conditions), f"Each is read on its latest days: {dates}. To see earlier days, give --until."
    )


def _runs_by_day(arms: Arms, name: str) -> dict[date, int]:
    # A design's runs that have a task are no part of an unpaired comparison.
    unpaired = "and task_id is null" if arms.dimension == "design" else ""
    rows = arms.rows(
        "windowed_runs",
        f"{DAY} as day, count(*) as runs",
        f"and {arms.dimension} = {quote(name)} and started_at is not null {unpaired} group by 1",
    )
    return {EPOCH + timedelta(days=row["day"]): row["runs"] for row in rows}

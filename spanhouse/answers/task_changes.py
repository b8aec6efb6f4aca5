"""What became of each task, from a baseline to a design: which broke, which were mended, and which cannot be told."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from spanhouse.answers.arms import Arms
from spanhouse.db.connections import run

Change = Literal["broke", "missing", "unknown", "mended", "flaky", "failing", "passing", "new"]


@dataclass(frozen=True)
class Trials:
    """One design's trials of one task. A trial that is paused, or awaits its score, has neither passed nor failed."""

    passed: int
    failed: int
    unknown: int
    # A run to read: one that passed, or else any. And one that failed, or else any.
    best_trace_id: str
    worst_trace_id: str

    @property
    def is_known(self) -> bool:
        return self.passed + self.failed > 0

    @property
    def standing(self) -> int:
        """1 if it always passed, -1 if it always failed, and 0 if it did both."""
        return int(self.passed > 0) - int(self.failed > 0)


@dataclass(frozen=True)
class Task:
    task_id: str
    change: Change
    # None for a side that did not run it.
    baseline: Trials | None
    design: Trials | None

    @property
    def is_compared(self) -> bool:
        return self.change not in ("missing", "unknown", "new")

    def trace_ids(self) -> list[str]:
        """A run of each side, the baseline's first, that together show the change."""
        is_gain = self.change == "mended"
        before = self.baseline and (self.baseline.worst_trace_id if is_gain else self.baseline.best_trace_id)
        after = self.design and (self.design.best_trace_id if is_gain else self.design.worst_trace_id)
        return [trace_id for trace_id in (before, after) if trace_id]


def change_between(baseline: Trials | None, design: Trials | None) -> Change:
    """A task is `new` if the baseline has no outcome to hold the design to."""
    if design is None:
        return "missing"
    if baseline is None or not baseline.is_known:
        return "new"
    if not design.is_known:
        return "unknown"
    if design.standing != baseline.standing:
        return "broke" if design.standing < baseline.standing else "mended"
    if design.standing == 0:
        return "flaky"
    return "passing" if design.standing > 0 else "failing"


def read_tasks(arms: Arms) -> list[Task]:
    """Every task that either design ran, in order."""
    by_task: dict[str, dict[str, Trials]] = defaultdict(dict)
    for task_id, design, *figures in run(arms.connection, _trials_sql(arms)):
        by_task[task_id][design] = Trials(*figures)
    sides = ((task_id, own.get(arms.baseline), own.get(arms.level)) for task_id, own in by_task.items())
    return [Task(task_id, change_between(before, after), before, after) for task_id, before, after in sides]


def _trials_sql(arms: Arms) -> str:
    """Trials are judged as in `pass_rates`, but no sampled run is left out: a task that failed has failed."""
    return f"""
        with runs as (
            select *, count(score) over () > 0 as is_experiment_scored
            from windowed_runs
            where {arms.condition()} and task_id is not null
        ),

        trials as (
            select
                task_id,
                design,
                case
                    when not bool_and(succeeded) then false
                    when count(score) > 0 or not bool_or(is_experiment_scored) then bool_and(succeeded)
                end as passed,
                -- The turns of a conversation are one trial. The first to fail stands for it, or else the first.
                first(trace_id order by succeeded, started_at, trace_id) as shown
            from runs
            group by task_id, design, trial, conversation_id, if(conversation_id is null, trace_id, null)
        )

        select
            task_id,
            design,
            count(*) filter (passed),
            count(*) filter (not passed),
            count(*) filter (passed is null),
            coalesce(min(shown) filter (passed), min(shown)),
            coalesce(min(shown) filter (not passed), min(shown))
        from trials
        group by task_id, design
        order by try_cast(task_id as bigint), task_id"""

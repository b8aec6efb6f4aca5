"""Hands tasks to workers. A task is a function of a job and its limits that writes files of its own name."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass, replace
from typing import TypeVar

from spanhouse.db.connections import Limits

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass
class Workers:
    executor: Executor
    count: int
    # For each task.
    limits: Limits
    is_local: bool = True
    # Called now and then during a wait. It raises if the wait can never end.
    check_alive: Callable[[], None] = lambda: None
    # Where the workers share no disk with this machine, this runs the jobs that need it.
    here: Executor | None = None

    def map(
        self,
        task: Callable[[Job, Limits], Result],
        jobs: Iterable[Job],
        total: int,
        needs_our_disk: Callable[[Job], bool] = lambda _: False,
    ) -> Iterator[Result]:
        """Results in the order of the jobs, which are made only a few ahead of need."""
        # With fewer jobs than cores, each job gets the spare ones.
        share = max(1, self.count // max(1, total)) if self.is_local else 1
        limits = replace(self.limits, threads=share, memory_bytes=self._memory_of(share))
        running: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                executor = self.here if self.here and needs_our_disk(job) else self.executor
                running.append(executor.submit(task, job, limits))
                if len(running) >= 4 * self.count:
                    yield self._result(running.popleft())
            while running:
                yield self._result(running.popleft())
        finally:
            for future in running:
                future.cancel()

    def alone(self, task: Callable[[Job, Limits], Result], job: Job) -> Result:
        """One job with all the memory, and on one thread, since each thread takes some."""
        return self._result(self.executor.submit(task, job, replace(self.limits, memory_bytes=self.all_memory)))

    @property
    def all_memory(self) -> int | None:
        """A cluster's workers cannot lend theirs to each other."""
        return self._memory_of(self.count if self.is_local else 1)

    def _memory_of(self, tasks: int) -> int | None:
        return self.limits.memory_bytes and self.limits.memory_bytes * tasks

    def _result(self, future: Future[Result]) -> Result:
        while not wait([future], timeout=10).done and not future.done():
            self.check_alive()
        return future.result()

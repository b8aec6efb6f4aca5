"""Processes for work that is all Python, and so gains nothing from threads. They write no files."""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock, Thread


@contextmanager
def processes_on_demand(count: int) -> Iterator[Callable[[], Executor]]:
    """Gives a function that starts them when it is first called."""
    with ExitStack() as stack:
        starting = Lock()

        @cache
        def start() -> Executor:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            # Forking is unsafe beside DuckDB's threads.
            executor = ProcessPoolExecutor(count, get_context("spawn"), initializer=_prepare)
            stack.callback(executor.shutdown, cancel_futures=True)
            return executor

        def started() -> Executor:
            with starting:
                return start()

        yield started


def _prepare() -> None:
    gc.set_threshold(100_000)
    # Ctrl-C reaches every process, and is the parent's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """If the parent is killed, nothing else would stop this process waiting for work."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)

"""Runs statements side by side in one database.

On small tables DuckDB spends its time planning, and plans a statement on one core. Large tables keep every core busy
by themselves, and want all the memory, so they are given one session.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from typing import TypeVar

from spanhouse.db.connections import Connection, Limits, run

Result = TypeVar("Result")

MAX_SESSIONS = 4
MEMORY_PER_SESSION = 1_000_000_000
# An input is small below this, or below a hundredth of the memory.
SMALL_INPUT_BYTES = 100_000_000
# Below this, handing part of a statement to another thread takes longer than doing it.
TINY_INPUT_BYTES = 2_000_000


def spare_threads_if_tiny(connection: Connection, input_bytes: int) -> None:
    """Each statement in this database then runs on its own session's thread alone."""
    if input_bytes < TINY_INPUT_BYTES:
        run(connection, "set threads = 1")


def open_sessions(connection: Connection, limits: Limits, input_bytes: int) -> list[Connection]:
    """This connection, and as many more as pay. They share its limits and all but its temporary tables."""
    memory = limits.memory_bytes or 0
    affordable = memory // MEMORY_PER_SESSION if input_bytes <= max(SMALL_INPUT_BYTES, memory // 100) else 1
    others = [connection.cursor() for _ in range(min(limits.threads or 1, affordable, MAX_SESSIONS) - 1)]
    for session in others:
        run(session, "set enable_progress_bar = false")
    return [connection, *others]


def side_by_side(
    sessions: list[Connection], needs: Mapping[str, Iterable[str]], work: Callable[[Connection, str], Result]
) -> Iterator[tuple[str, Result]]:
    """Work on each name once those that it needs are done. `needs` is in an order that one session can follow."""
    if len(sessions) == 1:
        yield from ((name, work(sessions[0], name)) for name in needs)
        return
    graph = TopologicalSorter({name: needs.keys() & needed for name, needed in needs.items()})
    graph.prepare()
    chains = _longest_chains(needs)
    idle, ready = list(sessions), list[str]()
    running: dict[Future[Result], tuple[str, Connection]] = {}
    with ThreadPoolExecutor(len(sessions)) as threads:
        try:
            while graph.is_active():
                ready = sorted([*ready, *graph.get_ready()], key=lambda name: -chains[name])
                while ready and idle:
                    name, session = ready.pop(0), idle.pop()
                    running[threads.submit(work, session, name)] = name, session
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    name, session = running.pop(future)
                    idle.append(session)
                    yield name, future.result()
                    graph.done(name)
        finally:
            # After an error or Ctrl-C, nothing else is worth waiting for.
            for _, session in running.values():
                session.interrupt()


def _longest_chains(needs: Mapping[str, Iterable[str]]) -> Counter[str]:
    """How many must run one after another once each is done. The longest goes first, or it would end alone."""
    chains = Counter[str]()
    for name in reversed(list(needs)):
        for needed in needs[name]:
            chains[needed] = max(chains[needed], chains[name] + 1)
    return chains

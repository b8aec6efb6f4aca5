from threading import Barrier

import duckdb
import pytest

from spanhouse.db.connections import Limits, open_connection, run
from spanhouse.db.sessions import open_sessions, side_by_side

ROOMY = Limits(threads=2, memory_bytes=8 * 10**9)


def test_independent_work_overlaps_and_what_needs_it_waits():
    both_began = Barrier(2, timeout=60)
    queries = {"a": "select 2 as a", "b": "select 3 as b", "product": "select a * b from a, b"}

    def work(session, name):
        if name != "product":
            both_began.wait()
        run(session, f"create table {name} as {queries[name]}")
        return run(session, f"from {name}")

    with open_connection() as connection:
        needs = {"a": ["not_ours"], "b": [], "product": ["a", "b"]}
        results = dict(side_by_side(open_sessions(connection, ROOMY, 0), needs, work))
    assert results == {"a": [(2,)], "b": [(3,)], "product": [(6,)]}


def test_the_longest_chain_is_begun_first():
    began, both_began = [], Barrier(2, timeout=60)

    def work(session, name):
        began.append(name)
        if len(began) <= 2:
            both_began.wait()

    with open_connection() as connection:
        needs = {"alone": [], "short": [], "long": [], "a": ["short"], "b": ["long"], "c": ["b"]}
        list(side_by_side(open_sessions(connection, ROOMY, 0), needs, work))
    assert set(began[:2]) == {"long", "short"}


def test_nothing_is_made_from_work_that_failed():
    began = []

    def work(session, name):
        began.append(name)
        run(session, "from missing")

    with open_connection() as connection, pytest.raises(duckdb.CatalogException):
        list(side_by_side(open_sessions(connection, ROOMY, 0), {"a": [], "b": ["a"]}, work))
    assert began == ["a"]


@pytest.mark.parametrize(
    ("limits", "input_bytes", "sessions"),
    [(ROOMY, 10**6, 2), (ROOMY, 10**9, 1), (Limits(2, 5 * 10**8), 10**6, 1), (Limits(1, 8 * 10**9), 10**6, 1)],
)
def test_large_input_little_memory_or_one_thread_gets_one_session(limits, input_bytes, sessions):
    with open_connection() as connection:
        assert len(open_sessions(connection, limits, input_bytes)) == sessions

"""A store in a bucket loses nothing, whatever happens to a writer or to its requests."""

import itertools
import json
import os
import shutil
import threading
from contextlib import contextmanager

import pytest
from buckets import Request, refusal
from kit import run_of, span

from spanhouse.addresses import parse_address
from spanhouse.db.connections import Limits
from spanhouse.errors import BuildError, WarehouseError
from spanhouse.settings import Settings
from spanhouse.store import s3
from spanhouse.store.bucket import claim
from spanhouse.store.bucket.store import BucketStore
from spanhouse.store.journal import append_rows
from spanhouse.store.reading import open_views
from spanhouse.store.writer import open_writer

pytestmark = pytest.mark.slow
on_both = pytest.mark.parametrize("bucket", ["moto", "seaweed"], indirect=True)
on_seaweed = pytest.mark.parametrize("bucket", ["seaweed"], indirect=True)


@pytest.fixture(autouse=True)
def _no_pause_between_attempts(monkeypatch):
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)


def writing(bucket, wait_seconds=0):
    return open_writer(Settings(None, parse_address(bucket.store), grace_hours=0), Limits(1), wait_seconds)


def add(writer, number):
    append_rows(writer, "builds", [{"build_id": number}])


def write(bucket, number, wait_seconds=0):
    with writing(bucket, wait_seconds) as writer:
        add(writer, number)
        writer.commit()


def numbers(bucket):
    """As a reader with an empty cache finds them."""
    for pieces in cache_folders("pieces"):
        shutil.rmtree(pieces)
    views = open_views(parse_address(bucket.store))
    views.need(["builds"])
    return sorted(number for (number,) in views.connection.sql("select build_id from builds").fetchall())


def cache_folders(name):
    return list(BucketStore(parse_address("s3://any"))._cache.folder.parent.glob(f"*/{name}"))


def strays(bucket):
    named = BucketStore(parse_address(bucket.store)).read_manifest().paths_to_keep()
    return {key.removeprefix("store/") for key in bucket.sizes("store/data/")} ^ named


def let_claim_run_out(bucket):
    bucket.put("store/writer.lock", json.dumps({"writer": "gone", "holder": "a dead runner", "seconds": 0}))


@contextmanager
def on_another_machine(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path / "other"))
        yield


@on_seaweed
def test_a_build_that_dies_at_each_stage_is_finished_by_the_next(bucket, quick, monkeypatch):
    """Once no request of a build arrives, the bucket is as a kill would leave it."""
    quick.write("spanhouse.toml", "[store]\ngrace_hours = 0")
    quick.quick_build(quick.write("in/a.jsonl", run_of("a")), "--store", bucket.store)
    last_night = {key: bucket.get(key) for key in bucket.sizes("store/")}
    quick.write("in/b.jsonl", [*run_of("b"), span("a", "late", "root"), run_of("a")[0]])
    stages = [
        *(("PUT", "manifest.json", count) for count in (1, 2, 3)),
        *(("PUT", f"data/{table}/", 1) for table in ("raw_spans", "span_counts")),
        ("DELETE", "data/", 1),
    ]
    seen = []
    for number, (method, part, count) in enumerate(stages):
        store, arrived = f"{bucket.store}-{number}", []
        for key, content in last_night.items():
            bucket.put(key.replace("store", f"store-{number}", 1), content)

        def until_death(request, method=method, part=part, count=count, arrived=arrived):
            if len(arrived) >= count:
                return refusal(400)
            answer = request.send()
            arrived += [request] if request.is_a(method, part) else []
            return answer if len(arrived) < count else refusal(400)

        bucket.handle = until_death
        with monkeypatch.context() as patch:
            patch.setattr(claim, "CLAIM_SECONDS", 0.5)
            quick.run("build", "in", "--select", "+total", "--store", store, status=1)
        bucket.handle = Request.send
        seen.append(quick.one("select (from total), sum(spans) from span_counts", "--store", store))
        quick.quick_build("in", "--store", store, "--wait", 30)
        assert quick.one("select (from total), count(*) from raw_spans", "--store", store) == (5, 5)
        named = BucketStore(parse_address(store)).read_manifest().paths_to_keep()
        assert {key.partition("/")[2] for key in bucket.sizes(f"store-{number}/data/")} == named
    assert seen == [(2, 2), (2, 2), (5, 5), (2, 2), (2, 2), (5, 5)]


@on_both
def test_a_killed_process_holds_its_claim_until_that_runs_out(bucket, quick):
    build = quick.start("ingest", quick.write("a.jsonl", run_of("a")), "--store", bucket.store)

    def kill_before_the_commit(request):
        if request.is_a("PUT", "data/rejects/"):
            build.kill()
        return request.send()

    bucket.handle = kill_before_the_commit
    assert (build.communicate() and build.returncode) == -9
    bucket.handle = Request.send
    assert f"locked by process {build.pid} " in quick.run("ingest", "a.jsonl", "--store", bucket.store, status=2).stderr
    assert list(cache_folders("scratch")[0].iterdir())
    let_claim_run_out(bucket)
    assert quick.json("ingest", "a.jsonl", "--store", bucket.store)["new_spans"] == 2
    assert (strays(bucket), list(cache_folders("scratch")[0].iterdir())) == (set(), [])


@on_both
def test_writers_that_race_for_a_new_store_all_get_their_turn(bucket, monkeypatch):
    monkeypatch.setattr(claim, "POLL_SECONDS", 0.1)
    writers = [threading.Thread(target=write, args=(bucket, number, 60)) for number in range(4)]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, writers))
    assert (numbers(bucket), strays(bucket)) == ([0, 1, 2, 3], set())


def test_a_living_writer_keeps_its_claim(bucket, monkeypatch):
    monkeypatch.setattr(claim, "CLAIM_SECONDS", 3)
    with writing(bucket), pytest.raises(WarehouseError, match=f"locked by process {os.getpid()}"):
        write(bucket, 1, wait_seconds=4)


@on_both
@pytest.mark.parametrize("has_the_other_committed", [False, True])
def test_a_writer_that_wakes_after_its_claim_ran_out_stops_and_spoils_nothing(
    bucket, monkeypatch, tmp_path, has_the_other_committed
):
    write(bucket, 0)
    first, second = writing(bucket), writing(bucket)
    sleeper = first.__enter__()
    add(sleeper, 1)
    let_claim_run_out(bucket)
    with on_another_machine(monkeypatch, tmp_path):
        other = second.__enter__()
    add(other, 2)
    if has_the_other_committed:
        other.commit()
    add(sleeper, 3)
    with pytest.raises(BuildError, match="took over") as stopped:
        sleeper.commit()
    with pytest.raises(BuildError, match="took over"):
        first.__exit__(BuildError, stopped.value, None)
    with pytest.raises(WarehouseError, match="locked by"):
        write(bucket, 4)
    other.commit()
    assert (numbers(bucket), strays(bucket)) == ([0, 2], set())
    second.__exit__(None, None, None)


@on_both
def test_a_writer_that_stalls_in_its_sweep_deletes_nothing_of_the_next(bucket, monkeypatch):
    write(bucket, 0)
    for stall_at in ("list_below", "delete"):
        second, real = writing(bucket), getattr(s3, stall_at)
        with monkeypatch.context() as patch, writing(bucket) as sleeper:
            sleeper.commit()

            def stall(*arguments, second=second, real=real, patch=patch):
                nonlocal other
                patch.undo()
                let_claim_run_out(bucket)
                other = second.__enter__()
                add(other, 1)
                return real(*arguments)

            other = None
            patch.setattr(s3, stall_at, stall)
        other.commit()
        second.__exit__(None, None, None)
    assert numbers(bucket) == [0, 1, 1]


@on_both
@pytest.mark.parametrize("fault", ["lost request", "lost answer", "cut answer", "busy"])
def test_every_request_may_fail_once(bucket, fault):
    attempts = {}

    def fail_every_other_attempt(request):
        if next(attempts.setdefault((request.method, request.path, request.body), itertools.cycle([False, True]))):
            return request.send()
        if fault == "busy":
            return refusal(409 if "If-Match" in request.headers and b"holder" not in request.body else 503)
        if fault == "lost request":
            return None
        status, headers, content = request.send()
        return (status, headers, content[:-1]) if fault == "cut answer" else None

    bucket.handle = fail_every_other_attempt
    write(bucket, 0)
    write(bucket, 1)
    assert (numbers(bucket), strays(bucket)) == ([0, 1], set())


@on_both
def test_a_commit_that_arrives_after_its_writer_gave_up_finds_its_files(bucket):
    write(bucket, 0)
    delayed = []
    with pytest.raises(OSError, match="closed"), writing(bucket) as writer:
        add(writer, 1)
        bucket.handle = lambda request: delayed.append(request) if request.is_a("PUT", "manifest") else request.send()
        writer.commit()
    bucket.handle = Request.send
    assert (delayed[0].send()[0], numbers(bucket)) == (200, [0, 1])
    write(bucket, 2)
    assert (delayed[1].send()[0], numbers(bucket)) == (412, [0, 1, 2])


@pytest.mark.parametrize("ignored", ["If-Match", "If-None-Match"])
def test_a_service_that_ignores_a_condition_is_refused(bucket, ignored):
    bucket.handle = lambda request: [request.headers.pop(ignored, None), request.send()][1]
    with pytest.raises(WarehouseError, match="ignores the conditions"):
        write(bucket, 0)
    assert list(bucket.sizes()) == ["store/writer.lock"]


def test_a_prefix_with_other_files_is_left_alone(bucket):
    bucket.put("store/data/mine/a.parquet", b"precious")
    with pytest.raises(WarehouseError, match="holds files but no manifest"):
        write(bucket, 0)
    assert list(bucket.sizes()) == ["store/data/mine/a.parquet"]


def test_a_file_that_cannot_be_fetched_stops_a_build_and_a_query_in_one_line(bucket, quick):
    quick.quick_build(quick.write("in/a.jsonl", run_of("a")), "--store", bucket.store)
    quick.write("in/b.jsonl", run_of("b"))
    shutil.rmtree(cache_folders("pieces")[0])
    bucket.handle = lambda request: refusal(500) if request.is_a("GET", "data/span_counts/") else request.send()
    for command in [("query", "from span_counts"), ("build", "in", "--select", "+total")]:
        errors = quick.run(*command, "--store", bucket.store, status=1).stderr
        assert ("S3 answered 500" in errors, len(errors.splitlines())) == (True, 1), errors
    bucket.handle = Request.send
    quick.quick_build("--store", bucket.store)
    assert quick.one("from total", "--store", bucket.store) == 4

"""A store in a bucket gives what a folder gives, and fetches little."""

import os
import shlex
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml
from kit import Folder, chat, code_blocks, prose, run_of, span, trace_id
from stored_text import files_holding

import spanhouse
from spanhouse.addresses import parse_address
from spanhouse.store import s3
from spanhouse.store.bucket.cache import Cache
from spanhouse.store.bucket.filesystem import CachedFile
from spanhouse.store.bucket.store import BucketStore
from spanhouse.store.manifest import DataFile, Table
from spanhouse.store.merging import groups_to_merge

pytestmark = pytest.mark.slow
on_both = pytest.mark.parametrize("bucket", ["moto", "seaweed"], indirect=True)


def talk(name, at=0, chars=200):
    call = span(name, "call", "root", at, at + 1, chat(sent=[f"{name} asks {prose(name, chars)}"]))
    return [call, span(name, "root", None, at, at + 2, {"user.id": name, "run.design": "loop"})]


def fetched(bucket, table):
    return sum(request.bytes for request in bucket.requests if request.is_a("GET", f"data/{table}/"))


def pieces(cache):
    return list(cache.glob("spanhouse/stores/*/pieces/*/*"))


def download(bucket, folder):
    copy = Folder(folder)
    for key in bucket.sizes("store/"):
        copy.write(key.replace("store", "warehouse", 1), bucket.get(key))
    return copy


@pytest.mark.parametrize("bucket", ["seaweed"], indirect=True)
def test_the_nightly_workflow_on_fresh_runners_gives_what_one_local_build_gives(bucket, tmp_path, monkeypatch):
    [workflow] = [block for block in code_blocks("docs/buckets.md", "yaml") if "\njobs:" in block]
    job = yaml.safe_load(workflow.replace("my-analytics", bucket.name))["jobs"]["build"]
    commands = [shlex.split(step["run"])[1:] for step in job["steps"] if step.get("run", "").startswith("spanhouse")]
    monkeypatch.setenv("SPANHOUSE_STORE", store := job["env"]["SPANHOUSE_STORE"])
    a, b = trace_id("a"), trace_id("b")
    late = span("a", "late", "root", 1, 2, chat(tokens=7))
    nights = [
        ([*talk("a"), *talk("b")], {"1.csv": f"trace_id,score\n{a},1\n{b},1\n"}),
        ([*talk("c", 86_400), late], {"2.csv": f"trace_id,score\n{a},0\n"}),
        ([*talk("d", 172_800), *talk("a")], {"1.csv": f"trace_id,score\n{a},1\n{b},0.5\n"}),
    ]
    local, labels = Folder(tmp_path / "local"), {}
    for night, (spans, new_labels) in enumerate(nights):
        labels |= new_labels
        bucket.put(f"otel/{night}.jsonl", (local.path / local.write(f"otel/{night}.jsonl", spans)).read_bytes())
        runner = Folder(tmp_path / f"runner-{night}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(runner.path / ".cache"))
        # The older file is checked out last, and so looks the newer.
        for age, (name, text) in enumerate(sorted(labels.items(), reverse=True)):
            os.utime(runner.path / runner.write(f"labels/{name}", text), (1.79e9 + 100 * (3 * night + age),) * 2)
        for command in commands:
            runner.run(*command)
        assert not runner.store.exists()
        shutil.rmtree(runner.path)
    local.run(
        "build", "otel", *(local.write(name, text) for name, text in sorted(labels.items())), "--store", "warehouse"
    )

    analyst = Folder(tmp_path / "analyst", settings=None)
    analyst.path.mkdir()
    monkeypatch.setenv("XDG_CACHE_HOME", str(analyst.path))
    bucket.requests.clear()
    assert analyst.one("select runs from design_summary") == 4
    with spanhouse.connect() as connection:
        assert connection.sql("select sum(input_tokens) from runs").fetchall() == [(407,)]
    assert {one.path.split("/")[4] for one in bucket.requests if one.is_a("GET", ".parquet")} == {
        "design_summary",
        "runs",
    }
    assert dict(analyst.rows("select trace_id, score from runs where score is not null")) == {a: 0, b: 0.5}
    tables, expected = analyst.derived_tables(store), local.derived_tables()
    # Some internal tables number the loads and the labels, and so show how they came.
    public = [name for name in expected if not name.startswith(("int_", "stg_"))]
    assert len(public) > 50
    assert {name: tables[name] for name in public} == {name: expected[name] for name in public}

    assert "a asks" in analyst.run("trace", a, "--messages").stdout
    assert analyst.one("select runs from design_summary", "--where", "user_id = 'c'") == 1
    with spanhouse.connect(Path(store), by="user_id") as connection:
        assert connection.sql("select count(*) from design_summary").fetchall() == [(4,)]
    for command in (
        ["coverage"],
        ["report"],
        ["findings"],
        ["export", "out"],
        ["repair", "--dry-run"],
        ["prune", "--older-than", "1d", "--dry-run"],
    ):
        analyst.run(*command)


def test_a_night_fetches_no_old_prompts_though_every_export_is_checked_out_again(bucket, tmp_path, monkeypatch):
    for night in range(2):
        runner = Folder(tmp_path / f"runner-{night}").with_quick_models()
        monkeypatch.setenv("XDG_CACHE_HOME", str(runner.path / ".cache"))
        for day in range(night + 1):
            runner.write(f"exports/{day}.jsonl", talk(day, chars=100 if day else 2_000_000))
        bucket.requests.clear()
        assert runner.quick_build("exports", "--store", bucket.store)["load"]["files"] == 1
    # The first day's prompt is a file of a megabyte. The manifest's size does not depend on it.
    moved = sum(request.bytes for request in bucket.requests if "/data/" in request.path)
    assert moved < max(bucket.sizes().values()) / 10


@on_both
def test_an_erasure_reaches_the_bucket_and_each_readers_cache(bucket, quick, tmp_path, monkeypatch):
    monkeypatch.setenv("SPANHOUSE_STORE", bucket.store)
    quick.quick_build(quick.write("a.jsonl", [*talk("erased-user"), *talk("b")]))
    reader = tmp_path / "reader"
    with monkeypatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(reader))
        assert "erased-user" in quick.run("query", "from raw_spans", "--format", "csv").stdout
        early = spanhouse.connect()
    before = {path.parent.name for path in pieces(reader)}
    quick.quick_build(quick.write("c.jsonl", talk("c")))
    assert early.sql("from total").fetchall() == [(4,)]

    quick.run("forget", "--attribute", "user.id=erased-user", "--yes")
    assert files_holding(download(bucket, tmp_path / "copy"), "erased-user") == []
    monkeypatch.setenv("XDG_CACHE_HOME", str(reader))
    assert quick.one("from total") == 4
    for cache in (reader, tmp_path / "cache"):
        assert before and before.isdisjoint(path.parent.name for path in pieces(cache))
        assert stat.S_IMODE((cache / "spanhouse/stores").stat().st_mode) == 0o700
    assert quick.quick_build(quick.write("again.jsonl", talk("erased-user")))["load"]["new_spans"] == 0


def test_forget_says_that_a_versioned_bucket_keeps_what_was_deleted(bucket, quick):
    bucket.client.put_bucket_versioning(Bucket=bucket.name, VersioningConfiguration={"Status": "Enabled"})
    quick.run("ingest", quick.write("a.jsonl", run_of("a")), "--store", bucket.store)
    assert "old versions" in quick.run("forget", "--trace-id", trace_id("a"), "--yes", "--store", bucket.store).stderr


@on_both
def test_a_store_can_be_copied_to_a_bucket_and_back_and_its_damage_is_named(bucket, quick, tmp_path):
    quick.quick_build(quick.write("a.jsonl", run_of("a")))
    for path in (path for path in quick.store.rglob("*") if path.is_file()):
        bucket.put(f"store/{path.relative_to(quick.store)}", path.read_bytes())
    quick.quick_build(quick.write("b.jsonl", run_of("b")), "--store", bucket.store)
    assert quick.one("from total", "--store", download(bucket, tmp_path / "copy").store) == 4

    published = BucketStore(parse_address(bucket.store)).read_manifest().published
    total, raw = (f"store/{published[name].files[0].path}" for name in ("total", "raw_spans"))
    bucket.put(total, bucket.get(total)[::-1])
    assert f"{total} is damaged" in quick.run("query", "from total", "--store", bucket.store, status=2).stderr
    assert len(quick.quick_build("--store", bucket.store)["mended"]) == 1
    assert quick.one("from total", "--store", bucket.store) == 4
    bucket.client.delete_object(Bucket=bucket.name, Key=raw)
    assert f"{raw} is missing" in quick.run("build", "--store", bucket.store, status=2).stderr


def test_the_cache_is_bounded_mends_itself_and_serves_threads_that_share_a_file(bucket, tmp_path, monkeypatch):
    monkeypatch.setenv("SPANHOUSE_CACHE_MB", "1")
    bucket.put("store/data/t/a.parquet", content := os.urandom(3_000_000))
    file = CachedFile(Cache(parse_address(bucket.store)), "data/t/a.parquet")

    def is_read_right(start):
        file.seek(start)
        return file.read(80_000) == content[start : start + 80_000]

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(is_read_right, range(0, len(content), 70_000)))
    assert 500_000 < sum(path.stat().st_size for path in pieces(tmp_path / "cache")) <= 1_000_000
    assert is_read_right(0)
    bucket.requests.clear()
    assert (is_read_right(0), bucket.requests) == (True, [])
    for path in pieces(tmp_path / "cache"):
        path.write_bytes(path.read_bytes()[::-1])
    assert is_read_right(0)


@on_both
def test_a_large_file_is_sent_in_parts_and_is_then_trusted(bucket, monkeypatch):
    monkeypatch.setattr(s3, "PART_BYTES", 5 * 2**20)
    store = BucketStore(parse_address(bucket.store))
    (path := store.new_file("t")).write_bytes(content := os.urandom(6 * 2**20))
    lost = []

    def lose_the_last_answer(request):
        answer = request.send()
        return lost.append(answer) if request.is_a("POST", "uploadId") and not lost else answer

    bucket.handle = lose_the_last_answer
    file = store.seal(path, 0)
    assert (bucket.get(f"store/{file.path}"), store.fault(file), fetched(bucket, "t")) == (content, None, 0)


@pytest.mark.parametrize(
    ("night_bytes", "nights", "groups"),
    [
        (20_000, 17, []),
        (20_000, 18, [range(8)]),
        (20_000, 27, [range(8), range(8, 16)]),
        (300_000, 13, []),
        (300_000, 14, [range(4)]),
        (500_000, 100, []),
    ],
)
def test_in_a_bucket_only_full_groups_of_small_files_are_merged_and_never_the_newest_ten(night_bytes, nights, groups):
    files = [DataFile(str(night), 1, night_bytes, "", 0) for night in range(nights)]
    table = Table("per_trace", (DataFile("backfill", 1, 900_000, "", 0), *files))
    merged = groups_to_merge(BucketStore(parse_address("s3://any")), table)
    assert merged == [[files[night] for night in group] for group in groups]


def test_a_wrong_bucket_or_a_refusal_is_one_line(bucket, folder):
    assert "no such bucket" in folder.run("query", "from runs", "--store", "s3://absent/x", status=2).stderr
    assert "There is no store at" in folder.run("query", "from runs", "--store", bucket.store, status=2).stderr
    bucket.handle = lambda request: (403, [("Content-Length", "0")], b"")
    assert "S3 answered 403" in folder.run("query", "from runs", "--store", bucket.store, status=2).stderr

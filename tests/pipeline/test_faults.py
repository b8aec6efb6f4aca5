"""After any fault, readers see a whole publication, and the next build ends where a clean one would."""

import errno
import itertools
import os
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest
from kit import Folder, prose, run_of, span, trace_id

from spanhouse.store import folder as folder_store
from spanhouse.store.folder import FolderStore

BEFORE, AFTER = 2, 7
QUICK = ("--select", "+total")


@pytest.fixture
def tonight(quick):
    """Last night is published. Tonight brings new runs, a late span, a duplicate and a label."""
    quick.write("spanhouse.toml", "[store]\ngrace_hours = 0")
    quick.quick_build(quick.write("in/a.jsonl", run_of("a")))
    quick.write("in/b.jsonl", [*run_of("b"), *run_of("c"), span("a", "late", "root"), run_of("a")[0]])
    quick.write("in/labels.csv", f"trace_id,score\n{trace_id('a')},1\n")
    return quick


def assert_recovers(folder, exports):
    assert folder.one("select (from total), sum(spans) from span_counts") in ((BEFORE, BEFORE), (AFTER, AFTER))
    folder.quick_build(exports)
    assert folder.one("select (from total), (select count(*) from raw_spans), (select count(*) from raw_labels)") == (
        AFTER,
        AFTER,
        1,
    )
    assert folder.stray_files() == set()


def before_each_step(patch, action):
    """Every change that matters on disk is a finished file, a sync, a rename or a deletion."""
    for owner, name in ((FolderStore, "seal"), (os, "fsync"), (Path, "replace"), (Path, "unlink")):
        real = getattr(owner, name)
        patch.setattr(owner, name, lambda *args, real=real, **options: action() or real(*args, **options))


@pytest.mark.slow
def test_death_at_every_step(tonight, tmp_path, monkeypatch):
    """A copy of the store taken at a step is what a kill there would leave."""
    copies = {}

    def copy_store():
        listing = sorted(str(path) for path in tonight.store.iterdir() if path.is_file())
        listing += sorted(map(str, tonight.store.glob("data/*/*")))
        state = (*listing, (tonight.store / "manifest.json").read_text())
        if state not in copies:
            # Another thread may be writing in scratch, so a half-written file stands for all that is there.
            killed = Folder(tmp_path / f"killed-{len(copies)}", settings=None)
            copies[state] = shutil.copytree(tonight.path, killed.path, ignore=shutil.ignore_patterns("scratch"))
            killed.write("warehouse/scratch/warehouse.duckdb", "half")

    with monkeypatch.context() as patch:
        before_each_step(patch, copy_store)
        tonight.with_views().quick_build("in", "--threads", 1)
    assert len(copies) > 20
    for copy in copies.values():
        assert_recovers(Folder(copy), tonight.path / "in")


def test_a_commit_names_no_file_that_was_not_synced_first(tonight, monkeypatch):
    store, synced, unsynced = FolderStore(tonight.store), set(), []
    old, commit = store.read_manifest().paths_to_keep(), FolderStore.commit

    def watched(self, manifest):
        new = [store.root / file.path for file in manifest.files() if file.path not in old]
        unsynced.append({*new, *(path.parent for path in new)} - synced)
        commit(self, manifest)

    monkeypatch.setattr(folder_store, "sync", synced.add)
    monkeypatch.setattr(FolderStore, "commit", watched)
    tonight.with_views().quick_build("in")
    # One commit is the load's, and one the publication's.
    assert (unsynced, bool(synced)) == ([set(), set()], True)


@pytest.mark.parametrize("step", range(2, 42, 8))
@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [(OSError(errno.ENOSPC, "No space left on device"), 1, "No space left"), (KeyboardInterrupt(), 130, "Interrupted")],
)
def test_a_full_disk_or_an_interrupt(tonight, monkeypatch, step, fault, status, message):
    steps = itertools.count()

    def fail():
        if next(steps) == step:
            raise fault

    with monkeypatch.context() as patch:
        before_each_step(patch, fail)
        assert message in tonight.run("build", "in", *QUICK, status=status).stderr
    assert_recovers(tonight, "in")


def test_a_disk_that_really_takes_no_more(tonight, monkeypatch):
    # Under the limit, Python would leave cut-off bytecode for later runs to trip on.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    build = tonight.start("build", "in", *QUICK, preexec_fn=limit_file_size)
    _, errors = build.communicate()
    assert (build.returncode, "Traceback" in errors) == (1, False)
    assert_recovers(tonight, "in")


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("table", ["raw_spans", "span_counts"])
def test_a_real_signal(tonight, sent, table):
    files = tonight.store / "data" / table
    known, build = set(files.iterdir()), tonight.start("build", "in", *QUICK)
    while set(files.iterdir()) <= known and build.poll() is None:
        time.sleep(0.001)
    build.send_signal(sent)
    assert "Traceback" not in build.communicate()[1]
    assert_recovers(tonight, "in")


def damage(path, how):
    content = path.read_bytes()
    path.unlink()
    if how != "missing":
        path.write_bytes(content[:-9] if how == "cut" else content[:40] + bytes([content[40] ^ 1]) + content[41:])


@pytest.mark.parametrize("how", ["missing", "cut", "flipped"])
@pytest.mark.parametrize("table", ["span_counts", "raw_traces"])
def test_a_damaged_derived_file_is_named_and_rebuilt(tonight, table, how):
    [path] = (tonight.store / "data" / table).iterdir()
    damage(path, how)
    assert path.name in tonight.run("query", f"from {table}", status=2).stderr
    assert path.name in tonight.run("build", *QUICK).stderr
    assert_recovers(tonight, "in")


def test_damaged_raw_data_stops_a_build_until_it_is_given_up(tonight):
    [path] = (tonight.store / "data/raw_spans").iterdir()
    damage(path, "flipped")
    assert path.name in tonight.run("build", "in", *QUICK, status=2).stderr
    assert "2 rows of raw_spans" in tonight.run("repair", input="n\n", status=1).stdout
    tonight.run("repair", "--yes")
    assert_recovers(tonight, "in")


def test_a_full_refresh_finds_damage_that_left_the_time_alone(quick):
    quick.quick_build(quick.write("a.jsonl", [span("a", "s", attributes={"text": prose(1, 500)})]))
    [path] = (quick.store / "data/span_counts").iterdir()
    times = path.stat().st_atime_ns, path.stat().st_mtime_ns
    damage(path, "flipped")
    os.utime(path, ns=times)
    assert path.name in quick.quick_build("--full-refresh")["mended"][0]


@pytest.mark.parametrize("how", ["missing", "cut"])
def test_a_damaged_manifest_costs_no_data_file(tonight, how):
    files = sorted(tonight.store.rglob("*.parquet"))
    damage(tonight.store / "manifest.json", how)
    assert "backup" in tonight.run("build", "in", status=2).stderr
    assert sorted(tonight.store.rglob("*.parquet")) == files

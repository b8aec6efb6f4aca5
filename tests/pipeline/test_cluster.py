"""Against a real Dask scheduler with two worker processes, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

import pytest
from distributed import Client
from kit import SPAN_COUNTS, Folder, documented, otlp, run_of

import spanhouse
from spanhouse.db.connections import Limits
from spanhouse.errors import WarehouseError
from spanhouse.pipeline.workers import cluster as cluster_module
from spanhouse.store.folder import FolderStore

pytestmark = pytest.mark.slow


def on_loopback(start, port):
    words = documented("docs/scaling.md", start)
    return [
        words[0],
        words[1],
        *(word.replace("scheduler", "127.0.0.1").replace("8786", str(port)) for word in words[2:]),
    ]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Even with no dashboard, each serves HTTP, on every interface unless it is told otherwise.
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    options = {"cwd": tmp_path_factory.mktemp("dask"), "stderr": subprocess.DEVNULL, "start_new_session": True}
    processes = [
        subprocess.Popen([sys.executable, "-m", *on_loopback(start, port), *quiet], **options)
        for start in ("dask scheduler", "dask worker")
    ]
    try:
        with Client(f"tcp://127.0.0.1:{port}", timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            yield client
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def test_the_tables_equal_a_local_builds_though_a_worker_is_killed(client, demo, tmp_path):
    folder = Folder(tmp_path)
    shutil.copytree(demo.path, tmp_path, ignore=shutil.ignore_patterns("warehouse"), dirs_exist_ok=True)
    folder.write("spanhouse.toml", (demo.path / "spanhouse.toml").read_text() + "[store]\nslice_bytes = 6000000\n")
    folder.write("models/span_counts.sql", SPAN_COUNTS)
    pids = client.run(os.getpid)
    build = folder.start(*on_loopback("spanhouse build exports/", client.scheduler.address.rpartition(":")[2])[1:])
    while not list(folder.store.glob("data/int_plans/*")) and build.poll() is None:
        time.sleep(0.01)
    [busy, *_] = [worker for worker, tasks in client.processing().items() if tasks]
    os.kill(pids[busy], signal.SIGKILL)
    _, errors = build.communicate()
    assert build.returncode == 0, errors
    tables = folder.derived_tables()
    assert len(tables.pop("span_counts")) == len(tables["int_traces"])
    assert tables == demo.derived_tables()
    assert folder.stray_files() == set()
    client.wait_for_workers(2)


def test_a_store_in_a_bucket_needs_no_shared_mount(client, quick, bucket, tmp_path):
    def set_environment(variables):
        os.environ.update(variables)

    own = {name: value for name, value in os.environ.items() if name.startswith(("AWS_", "NO_PROXY"))}
    client.run(set_environment, own | {"XDG_CACHE_HOME": str(tmp_path / "elsewhere")})
    bucket.put("otel/a.jsonl", otlp(run_of("a")).encode())
    options = ("--store", bucket.store, "--cluster", client.scheduler.address)
    quick.quick_build(f"s3://{bucket.name}/otel", *options)
    # This path leads each process to a folder of its own, so only the coordinator can read the file.
    with patch.object(Path, "resolve", lambda path: path):
        quick.quick_build(f"/proc/self/cwd/{quick.write('b.jsonl', run_of('b'))}", *options)
    assert quick.one("from total", "--store", bucket.store) == 4
    written_by_workers = {path.name.split("-")[1] for path in (tmp_path / "elsewhere").glob("*/*/*/pieces/*")}
    assert written_by_workers >= {"raw_spans", "span_counts"}


def test_a_models_error_comes_back_with_its_file(client, folder):
    folder.write("models/broken.sql", SPAN_COUNTS.replace("span_id", "nonsense"))
    errors = folder.run("build", "--select", "broken", "--cluster", client.scheduler.address, status=1).stderr
    assert "models/broken.sql:2: " in errors


def test_a_task_that_raises_is_tried_three_times(client, tmp_path):
    def fail_at_first(failures, _):
        attempts = tmp_path / f"attempts-{failures}"
        with attempts.open("a") as file:
            file.write("x")
        if attempts.stat().st_size <= failures:
            raise OSError("Stale file handle")
        return attempts.stat().st_size

    store = FolderStore(tmp_path / "store")
    with store.writing(0), cluster_module.open_cluster(client.scheduler.address, Limits(), store) as workers:
        assert list(workers.map(fail_at_first, [0, 2], 2)) == [1, 3]
        with pytest.raises(OSError, match="Stale"):
            list(workers.map(fail_at_first, [3], 1))


def refusal(folder, address):
    errors = folder.run("build", folder.write("a.jsonl", run_of("a")), "--cluster", address, status=2).stderr
    assert list(folder.store.rglob("*.parquet")) == []
    return errors


def test_a_worker_on_another_version(client, folder, monkeypatch):
    monkeypatch.setattr(spanhouse, "__version__", "99.0")
    assert "but this is spanhouse 99.0" in refusal(folder, client.scheduler.address)


def test_a_worker_that_cannot_see_the_store(client, folder, monkeypatch):
    # The workers have another current folder, so this path leads to the store only from here.
    monkeypatch.chdir(folder.path)
    store = FolderStore(Path("store"))
    with store.writing(0), pytest.raises(WarehouseError, match="cannot see the store"):
        cluster_module.check_workers(client, store)


def test_an_unreachable_scheduler(folder, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        assert "No Dask scheduler answers" in refusal(folder, f"tcp://127.0.0.1:{ours.getsockname()[1]}")

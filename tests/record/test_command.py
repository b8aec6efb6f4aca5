"""`spanhouse record` as a process, with real programs."""

import http.client
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from kit import code_blocks, otlp, span

LISTEN = ("record", "--port", "0")


def port_of(process):
    return int(re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1])


def test_the_documented_ab_test_with_the_stock_exporter(folder):
    (folder.path / "spanhouse.toml").unlink()
    [agent], [commands] = code_blocks("docs/exporting.md", "python"), code_blocks("docs/exporting.md", "shell")
    folder.write("agent.py", agent + "sys.exit(7 if sys.argv[1] == '2000' else 0)")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": folder.path, "env": os.environ | {"PATH": path}, "capture_output": True, "text": True}
    short, long, compared = (subprocess.run(line.split(), **options) for line in commands.splitlines())
    assert (short.returncode, long.returncode, compared.returncode) == (0, 7, 0), (short, long, compared)
    assert "Recorded 20 spans" in long.stderr and "20 new spans" in long.stdout
    sql = (
        "select workload, experiment, design, count(distinct task_id), max(cost_usd) from runs group by all order by 3"
    )
    # gpt-4o costs $2.50 a million tokens in, and $10 out.
    assert folder.rows(sql) == [("support", "prompts", "long", 10, 0.0058), ("support", "prompts", "short", 10, 0.0038)]


def test_a_kill_in_mid_request_loses_nothing_that_was_acknowledged(folder):
    with folder.start(*LISTEN) as process:
        port = port_of(process)
        connection = http.client.HTTPConnection("127.0.0.1", port)
        for number in range(5):
            connection.request("POST", "/v1/traces", otlp([span(number, "root")]), {"Content-Type": "application/json"})
            assert connection.getresponse().read() == b"{}"
        with socket.create_connection(("127.0.0.1", port)) as unfinished:
            head = (
                "POST /v1/traces HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 999"
            )
            unfinished.sendall(f'{head}\r\n\r\n{{"resourceSpans": ['.encode())
            process.kill()
    loaded = folder.json("ingest", "exports")
    assert (loaded["new_spans"], loaded["rejects"]) == (5, [])


@pytest.mark.parametrize(("number", "send"), [(signal.SIGTERM, os.kill), (signal.SIGINT, os.killpg)])
def test_a_signal_reaches_the_command_and_its_status_comes_back(folder, number, send):
    program = "import time; print('ready', flush=True); time.sleep(600)"
    with folder.start("record", sys.executable, "-c", program, start_new_session=True) as process:
        assert process.stdout.readline() == "ready\n"
        send(process.pid, number)
        assert "No spans arrived" in process.stderr.read()
    assert process.returncode == 128 + number
    assert not folder.store.exists() and not list(folder.path.rglob("*.jsonl"))


def test_with_no_command_it_listens_until_it_is_stopped(folder):
    with folder.start(*LISTEN) as process:
        port_of(process)
        process.terminate()
        assert "opentelemetry-instrument" in process.stderr.read()
    assert process.returncode == 0


def test_a_command_that_cannot_start(folder):
    assert "./absent: no such command" in folder.run("record", "--", "./absent", status=127).stderr
    assert "Permission denied" in folder.run("record", "--", "./spanhouse.toml", status=126).stderr
    assert "inside the store" in folder.run("record", "--into", "warehouse/x", "true", status=2).stderr

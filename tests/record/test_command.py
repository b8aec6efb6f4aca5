"""`spanhouse record` as a process, with real programs."""

import fcntl
import http.client
import os
import pty
import re
import signal
import socket
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from kit import code_blocks, otlp, span

LISTEN = ("record", "--port", "0")


@pytest.fixture(autouse=True)
def hangups_are_heard():
    """`record` leaves SIGHUP alone if it inherits it ignored, as it would from a suite that runs under nohup."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


def port_of(process):
    return int(re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1])


@pytest.mark.slow
def test_the_documented_ab_test_with_the_stock_exporters(folder):
    (folder.path / "spanhouse.toml").unlink()
    [agent], [commands] = code_blocks("docs/exporting.md", "python"), code_blocks("docs/exporting.md", "shell")
    # The second arm goes over gRPC, by the same variables.
    choice = "from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter"
    agent = agent.replace("provider = ", f"if sys.argv[1] == '2000':\n    {choice}\nprovider = ")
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


# It waits a while after each signal, as a last flush does, and says whether a second came. SIGTERM ends it.
SIGNALLED = """
import os, signal, time
signal.alarm(120)
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP, signal.SIGUSR1])
print(os.getpid(), flush=True)
while True:
    number = signal.sigwait([signal.SIGINT, signal.SIGHUP, signal.SIGUSR1])
    if number == signal.SIGUSR1:
        os.setpgid(0, 0)
    time.sleep(0.6)
    print(number.name, "twice" if number in signal.sigpending() else "once", flush=True)
"""


def test_with_no_terminal_the_command_gets_each_signal_once_and_its_status_comes_back(folder):
    with folder.start("record", sys.executable, "-c", SIGNALLED, start_new_session=True) as process:
        command = int(process.stdout.readline())
        for send, target, number in [
            (os.kill, process.pid, signal.SIGHUP),
            (os.killpg, process.pid, signal.SIGINT),
            (os.kill, process.pid, signal.SIGINT),
            # The command leaves the group, whose signals then reach it only through `record`.
            (os.kill, command, signal.SIGUSR1),
            (os.killpg, process.pid, signal.SIGINT),
        ]:
            send(target, number)
            assert process.stdout.readline() == f"{number.name} once\n"
        process.terminate()
        assert "No spans arrived. The command was ended by SIGTERM" in process.stderr.read()
    assert process.returncode == 128 + signal.SIGTERM
    assert not folder.store.exists() and not list(folder.path.rglob("*.jsonl"))


def test_with_a_terminal_the_command_gets_each_signal_once(folder):
    keyboard, terminal = pty.openpty()

    def take_terminal():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    options = {"stdin": terminal, "start_new_session": True, "preexec_fn": take_terminal}
    with folder.start("record", sys.executable, "-c", SIGNALLED, **options) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == "SIGINT once\n"
        os.write(keyboard, b"\x03")
        assert process.stdout.readline() == "SIGINT once\n"
        process.terminate()
        process.communicate()
    os.close(keyboard)
    os.close(terminal)


def test_with_no_command_it_listens_until_it_is_stopped(folder):
    with folder.start(*LISTEN) as process:
        port_of(process)
        process.terminate()
        assert "opentelemetry-instrument" in process.stderr.read()
    assert process.returncode == 0


def sending(path):
    return f"""
import http.client, os
connection = http.client.HTTPConnection(os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"].removeprefix("http://"))
connection.request("POST", "{path}", b"", {{"Content-Type": "application/x-protobuf"}})
connection.getresponse()
"""


@pytest.mark.parametrize(
    ("program", "status", "seen", "is_advised"),
    [
        ("exit(3)", 3, "The command failed with exit status 3", False),
        (sending("/spans"), 0, "What was sent was refused", False),
        (sending("/v1/metrics"), 0, "An exporter reached the receiver", True),
        ("", 0, "Nothing was sent", True),
    ],
    ids=["crash", "refusal", "metrics", "silence"],
)
def test_no_spans_says_what_was_seen(folder, program, status, seen, is_advised):
    said = folder.run("record", sys.executable, "-c", program, status=status).stderr
    assert (f"No spans arrived. {seen}" in said, "pip install" in said) == (True, is_advised)


def test_a_command_that_cannot_start(folder):
    assert "./absent: no such command" in folder.run("record", "--", "./absent", status=127).stderr
    assert "Permission denied" in folder.run("record", "--", "./spanhouse.toml", status=126).stderr
    assert "inside the store" in folder.run("record", "--into", "warehouse/x", "true", status=2).stderr

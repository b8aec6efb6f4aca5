"""The endpoint and its file, in this process. Every request goes to the port that the test opened."""

import asyncio
import errno
import gzip
import http.client
import json
import socket
import stat
import threading
from urllib.parse import urlsplit

import pyarrow as pa
import pytest
from google.rpc.status_pb2 import Status
from kit import chat, otlp, span
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from spanhouse.errors import WarehouseError
from spanhouse.ingest import read_export
from spanhouse.record import environment, masking, receiver, recording
from spanhouse.settings import Settings

PROTOBUF, JSON = "application/x-protobuf", "application/json"
URL = "http://127.0.0.1:1"


class Endpoint:
    def __init__(self, folder, resource=None, with_text=True, **ingest):
        masker = masking.Masker(Settings(None, folder, **ingest), with_text)
        self.recording = recording.Recording(folder, resource or {}, masker)
        self.receiver = receiver.Receiver(self.recording)

    def __enter__(self):
        self.loop, self.listening = asyncio.new_event_loop(), self.receiver.listening(0)
        self.port = urlsplit(self.loop.run_until_complete(self.listening.__aenter__())).port
        self.thread = threading.Thread(target=self.loop.run_forever)
        self.thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self.listening.__aexit__(None, None, None), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def post(self, body, content_type=JSON, path="/v1/traces", method="POST", headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, {"Content-Type": content_type} | (headers or {}))
        reply = connection.getresponse()
        answer = reply.status, reply.getheader("Content-Type"), reply.read()
        connection.close()
        return answer

    def rows(self, table="spans"):
        batches = list(read_export(lambda: pa.OSFile(str(self.recording.path))))
        assert not any(batch.rejects or batch.is_cut_off for batch in batches)
        return [row for batch in batches for row in getattr(batch, table).to_pylist(maps_as_pydicts="strict")]


@pytest.fixture
def endpoint(tmp_path):
    with Endpoint(tmp_path / "recorded") as listening:
        yield listening


def as_protobuf(name):
    request = TracesData()
    spans = request.resource_spans.add().scope_spans.add().spans
    added = spans.add(trace_id=b"\xff" * 16, span_id=b"\xab" * 8, name=name, start_time_unix_nano=2**62 + 1)
    added.links.add(trace_id=b"\x01" * 16, span_id=b"\x02" * 8)
    return request.SerializeToString()


def log_request(body):
    record = {"traceId": "ab" * 16, "eventName": "gen_ai.choice", "body": {"stringValue": body}}
    return json.dumps({"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]})


def test_each_encoding_is_answered_in_kind_and_is_on_disk_by_then(endpoint):
    zipped = {"Content-Encoding": "gzip"}
    assert endpoint.post(as_protobuf("a"), PROTOBUF) == (200, PROTOBUF, b"")
    assert endpoint.post(gzip.compress(as_protobuf("b")), PROTOBUF, headers=zipped)[0] == 200
    assert endpoint.post(otlp([span("t", "c")]), f"{JSON}; charset=utf-8") == (200, JSON, b"{}")
    assert endpoint.post(iter([gzip.compress(otlp([span("t", "d")]).encode())]), headers=zipped)[0] == 200
    assert endpoint.post(log_request("hello"), path="/v1/logs")[0] == 200
    first, *_ = spans = endpoint.rows()
    assert [row["name"] for row in spans] == ["a", "b", "c", "d"]
    assert (first["trace_id"], first["span_id"], first["start_ns"]) == ("ff" * 16, "ab" * 8, 2**62 + 1)
    assert [row["body"] for row in endpoint.rows("events")] == ['"hello"']


def test_metrics_and_empty_requests_succeed_and_leave_nothing(endpoint):
    assert endpoint.post(b"", PROTOBUF)[0] == endpoint.post("{}")[0] == 200
    assert endpoint.post('{"resourceMetrics": []}', path="/v1/metrics")[0] == 200
    assert endpoint.recording.path.read_bytes() == b""


@pytest.mark.parametrize(
    ("status", "change"),
    [
        (400, {"body": "{"}),
        (400, {"body": "[]"}),
        (400, {"body": '{"resourceSpans": [{"scopeSpans": [{"spans": [1]}]}]}'}),
        (400, {"body": log_request("to the wrong path")}),
        (400, {"body": "[" * 100_000}),
        (400, {"headers": {"Content-Encoding": "gzip"}}),
        (403, {"headers": {"Origin": "null"}}),
        (403, {"headers": {"Host": "page.example"}}),
        (403, {"method": "OPTIONS", "headers": {"Origin": "http://localhost:3000"}}),
        (404, {"path": "/"}),
        (405, {"method": "GET"}),
        (415, {"content_type": "text/plain"}),
    ],
)
def test_what_is_refused_leaves_nothing_and_the_next_request_loads(endpoint, status, change):
    good = {"body": otlp([span("t", "good")])}
    assert endpoint.post(**good | change)[0] == status
    assert endpoint.post(**good)[0] == 200
    assert ([row["name"] for row in endpoint.rows()], endpoint.receiver.refusals.total()) == (["good"], 1)


def test_a_refusal_is_a_status_message(endpoint):
    _, content_type, body = endpoint.post(b"\xff", PROTOBUF)
    assert (content_type, Status.FromString(body).message) == (PROTOBUF, f"the body is not valid {PROTOBUF}")
    assert json.loads(endpoint.post("{")[2]) == {"message": f"the body is not valid {JSON}"}


def test_the_limit_holds_before_and_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(receiver, "MAX_REQUEST_BYTES", 2000)
    body = otlp([span("t", "x" * 2000)]).encode()
    with Endpoint(tmp_path) as endpoint:
        assert endpoint.post(body)[0] == 413
        assert endpoint.post(gzip.compress(body), headers={"Content-Encoding": "gzip"})[0] == 413


def test_grpc_is_named_and_shows_no_traceback(endpoint, capfd):
    with socket.create_connection(("127.0.0.1", endpoint.port)) as connection:
        connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0")
        connection.recv(100)
    [reason] = endpoint.receiver.refusals
    assert ("gRPC" in reason, capfd.readouterr().err) == (True, "")


def test_a_batch_that_cannot_be_synced_is_taken_back_and_asked_for_again(endpoint, monkeypatch):
    def full(path):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(recording, "sync", full)
        assert endpoint.post(otlp([span("t", "lost")]))[0] == 503
    endpoint.post(otlp([span("t", "kept")]))
    assert [row["name"] for row in endpoint.rows()] == ["kept"]


def test_a_port_that_is_taken(endpoint):
    with pytest.raises(WarehouseError, match=r"Cannot listen on port \d+: Address already in use"):
        asyncio.run(endpoint.receiver.listening(endpoint.port).__aenter__())


def test_recordings_are_private_and_apart(endpoint):
    path = endpoint.recording.path
    assert [stat.S_IMODE(made.stat().st_mode) for made in (path, path.parent)] == [0o600, 0o700]
    assert (path.parent / ".gitignore").read_text().endswith("\n*\n")
    assert Endpoint(path.parent).recording.path != path


def test_the_arm_is_set_and_text_is_masked_before_anything_is_written(tmp_path):
    attributes = chat(sent=["secret"], **{"llm.input_messages.0.message.content": "secret", "Card.Number": "secret"})
    call = span("t", "call", attributes=attributes, events=[("gen_ai.user.message", {"content": "secret"})])
    with Endpoint(tmp_path, {"run.design": "b"}, with_text=False, drop=("card.*",)) as endpoint:
        endpoint.post(otlp([call]))
        endpoint.post(log_request("secret"), path="/v1/logs")
    [row] = endpoint.rows()
    assert "secret" not in endpoint.recording.path.read_text()
    assert json.loads(row["resource"]) == {"service.name": "desk", "run.design": "b"}
    assert row["attributes"]["gen_ai.usage.input_tokens"] == "100"


def test_credentials_and_the_projects_masks_never_reach_the_file(tmp_path):
    attributes = {"api_key": "hidden-1", "metadata": {"email": "hidden-2"}, "pin": 97531, "note": "kept \ud83e"}
    call = span("t", "call", attributes=attributes)
    headers = {"arrayValue": {"values": [{"stringValue": "hidden-3"}]}}
    call["attributes"].append({"key": "http.request.header.authorization", "value": headers})
    with Endpoint(tmp_path, mask=("email", "pin")) as endpoint:
        endpoint.post(otlp([call]))
    written = endpoint.recording.path.read_text()
    assert ("hidden" in written, "97531" in written, "kept" in written) == (False, False, True)


def test_the_users_variables_stay_but_for_where_traces_go():
    own = {
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "https://vendor.example",
        "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc",
        "OTEL_TRACES_EXPORTER": "console",
        "OTEL_RESOURCE_ATTRIBUTES": "team=a, run.design=old",
        "OTEL_LOG_TOOL_CONTENT": "0",
        "NO_PROXY": "intranet",
    }
    given = environment.for_command(own, URL, {"run.design": "a,b=c"}, with_text=True)
    assert [given[name] for name in own] == [
        *(f"{URL}/v1/traces", "http/protobuf", "console,otlp", "team=a,run.design=a%2Cb%3Dc", "0"),
        "intranet,127.0.0.1",
    ]


def test_the_switches_for_messages():
    capture, opt_in = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "OTEL_SEMCONV_STABILITY_OPT_IN"
    assert environment.for_command({}, URL, {}, with_text=True)[capture] == "SPAN_ONLY"
    assert capture not in environment.for_command({}, URL, {}, with_text=False)
    assert opt_in not in environment.for_command({capture: "true"}, URL, {}, with_text=True)

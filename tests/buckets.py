"""S3 on loopback: moto or SeaweedFS, behind a proxy that records each request and can spoil it."""

import http.client
import json
import logging
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

KEY_ID, SECRET_KEY = "test-key-id", "test-secret-access-key"
HOP_HEADERS = ("Transfer-Encoding", "Connection")


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes
    port: int
    # Of the bodies, both ways.
    bytes: int = 0

    def is_a(self, method, part=""):
        return self.method == method and part in unquote(self.path)

    def send(self):
        """The server's status, headers and body."""
        server = http.client.HTTPConnection("127.0.0.1", self.port)
        server.request(self.method, self.path, self.body, self.headers)
        with server.getresponse() as answer:
            return answer.status, answer.getheaders(), answer.read()


def refusal(status, **headers):
    return status, [("Content-Length", "0"), *((name.replace("_", "-"), value) for name, value in headers.items())], b""


class Bucket:
    """`handle` gives the answer to a request, or None to hang up. The test's own client goes round the proxy."""

    def __init__(self, port):
        self.port, self.name, self.requests = port, f"test-{os.urandom(4).hex()}", []
        self.handle, self.client = Request.send, client_of(port)
        self.client.create_bucket(Bucket=self.name)
        self.store = f"s3://{self.name}/store"

    def put(self, key, body):
        self.client.put_object(Bucket=self.name, Key=key, Body=body)

    def get(self, key):
        return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def sizes(self, prefix=""):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.name, Prefix=prefix)
        return {found["Key"]: found["Size"] for page in pages for found in page.get("Contents", ())}


def client_of(port):
    session = boto3.Session(KEY_ID, SECRET_KEY, region_name="us-east-1")
    config = Config(retries={"total_max_attempts": 1}, request_checksum_calculation="when_required", proxies={})
    return session.client("s3", endpoint_url=f"http://127.0.0.1:{port}", config=config)


@contextmanager
def proxy_for(bucket):
    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def relay(self):
            headers = {name: value for name, value in self.headers.items() if name != "Expect"}
            body = self.rfile.read(int(headers.get("Content-Length", 0)))
            request = Request(self.command, self.path, headers, body, bucket.port)
            bucket.requests.append(request)
            answer, self.close_connection = bucket.handle(request), True
            if answer:
                status, headers, content = answer
                request.bytes = len(body) + len(content)
                lines = [f"{name}: {value}" for name, value in headers if name not in HOP_HEADERS]
                head = "\r\n".join([f"HTTP/1.1 {status} -", "Connection: close", *lines, "", ""])
                with suppress(OSError):
                    self.wfile.write(head.encode() + content)

        do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server.server_port
        server.shutdown()


@contextmanager
def moto_server():
    from moto.server import DomainDispatcherApplication, create_backend_app
    from werkzeug.serving import make_server

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    # One request at a time, since moto checks a write's condition and then writes, with no lock.
    server = make_server("127.0.0.1", 0, DomainDispatcherApplication(create_backend_app))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server.server_port
    server.shutdown()


@contextmanager
def seaweed_server(folder):
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS's weed is not on PATH")
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    with ExitStack() as held:
        ports = {name: held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in names}
    user = {"name": "test", "credentials": [{"accessKey": KEY_ID, "secretKey": SECRET_KEY}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    options = ports | dict.fromkeys(("ip", "ip.bind", "s3.ip.bind"), "127.0.0.1")
    options |= {"master.telemetry": "false", "s3.port.iceberg": 0, "s3.config": "s3.json", "dir": "."}
    options |= {"filer.localSocket": "filer.sock", "s3.localSocket": "s3.sock"}
    options |= {"volume.max": 1000, "master.volumeSizeLimitMB": 100, "master.raftHashicorp": "true"}
    command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server:
        try:
            client, deadline = client_of(ports["s3.port"]), time.monotonic() + 120
            while not _takes_a_write(client):
                assert server.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
                time.sleep(0.3)
            yield ports["s3.port"]
        finally:
            server.kill()
            # It puts these there whatever it is told.
            for port in ports.values():
                for path in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                    path.unlink()


def _takes_a_write(client):
    with suppress(BotoCoreError, ClientError):
        client.create_bucket(Bucket="ready")
    with suppress(BotoCoreError, ClientError):
        return client.put_object(Bucket="ready", Key="ready", Body=b"ready")
    return False

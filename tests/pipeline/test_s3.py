"""Against moto's S3 server, on loopback."""

import gzip
import os
import threading
from urllib.parse import unquote

import boto3
import pytest
from kit import documented, otlp, run_of
from moto.server import DomainDispatcherApplication, create_backend_app
from pyarrow import fs
from werkzeug.serving import make_server

SECRET_KEY = "test-secret-access-key"
HOUR = "otel/year=2026/month=05/day=28/hour=20/minute=05"


class Front:
    """Records requests, pages listings in twos, fails on demand, and can insist on a region."""

    def __init__(self):
        self.moto, self.requests, self.failures = DomainDispatcherApplication(create_backend_app), [], {}
        self.region = None

    def __call__(self, environ, start_response):
        method, path = environ["REQUEST_METHOD"], unquote(environ["PATH_INFO"])
        self.requests.append((method, path, environ["QUERY_STRING"]))
        if self.region and f"/{self.region}/s3/" not in environ["HTTP_AUTHORIZATION"]:
            start_response("301 Moved Permanently", [("Content-Length", "0"), ("x-amz-bucket-region", self.region)])
            return []
        for part, (status, times) in self.failures.items():
            if part in path and times > 0:
                self.failures[part] = status, times - 1
                start_response(status, [("Content-Length", "0")])
                return []
        environ["QUERY_STRING"] = environ["QUERY_STRING"].replace("max-keys=1000", "max-keys=2")
        return self.moto(environ, start_response)


@pytest.fixture
def s3(monkeypatch, tmp_path):
    front = Front()
    server = make_server("127.0.0.1", 0, front, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    environment = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
        "AWS_ACCESS_KEY_ID": "test-key-id",
        "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
        "NO_PROXY": "127.0.0.1",
    }
    for name in ("AWS_ENDPOINT_URL_S3", "AWS_REGION", "AWS_PROFILE", "AWS_SESSION_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    client, front.bucket = boto3.Session().client("s3"), f"exports-{server.server_port}"
    client.create_bucket(Bucket=front.bucket)
    front.put = lambda key, body: client.put_object(Bucket=front.bucket, Key=key, Body=body)
    for n in range(5):
        front.put(f"{HOUR}/traces_{n}.json.gz", gzip.compress(otlp(run_of(n)).encode()))
    front.put(f"{HOUR}/metrics_0.json", b'{"resourceMetrics": []}')
    front.put("otel-other/traces_0.json", otlp(run_of("other")).encode())
    yield front
    server.shutdown()


def test_the_collectors_layout_loads_once_through_paged_listings(quick, s3):
    *_, address = documented("docs/scaling.md", "spanhouse build s3:")
    assert quick.quick_build(address.replace("my-traces", s3.bucket))["load"]["new_spans"] == 10
    assert any("continuation-token" in query for _, _, query in s3.requests)
    s3.put(f"{HOUR}/traces_late.json", otlp(run_of("late")).encode())
    s3.requests.clear()
    quick.quick_build(f"s3://{s3.bucket}/otel")
    assert {path.rsplit("/", 1)[-1] for _, path, _ in s3.requests if ".json" in path} == {"traces_late.json"}
    assert quick.one("from total") == 12
    assert [
        path for path in quick.store.rglob("*") if path.is_file() and SECRET_KEY.encode() in path.read_bytes()
    ] == []


def test_one_object_or_a_glob(quick, s3):
    assert quick.json("ingest", f"s3://{s3.bucket}/otel-other/traces_0.json")["new_spans"] == 2
    assert quick.json("ingest", f"s3://{s3.bucket}/otel/*/traces_3*")["new_spans"] == 2


def test_a_passing_error_is_retried_and_a_lasting_one_waits_for_next_time(quick, s3):
    s3.failures = {"traces_1": ("503 Slow Down", 2), "traces_2": ("403 Forbidden", 99)}
    summary = quick.json("ingest", f"s3://{s3.bucket}/otel/", status=3)
    assert (summary["new_spans"], ["traces_2" in reject["file"] for reject in summary["rejects"]]) == (8, [True])
    s3.failures = {}
    assert quick.json("ingest", f"s3://{s3.bucket}/otel/")["new_spans"] == 2


def test_a_wrong_address_is_refused_and_a_key_in_it_is_not_repeated(quick, s3):
    assert "no such" in quick.run("ingest", f"s3://{s3.bucket}/absent/", status=2).stderr
    assert SECRET_KEY not in quick.run("ingest", f"s3://id:{SECRET_KEY}@{s3.bucket}/otel/", status=2).output


@pytest.mark.parametrize("named", ["eu-west-1", "us-west-2"])
def test_aws_region_is_used_with_no_endpoint_and_a_bucket_elsewhere_is_still_found(quick, s3, monkeypatch, named):
    # The command is given no endpoint, so each client that it makes is sent to the mock from here.
    mock, arrow_client, regions = os.environ["AWS_ENDPOINT_URL"], fs.S3FileSystem, []

    def client_of_the_mock(**options):
        regions.append((options["endpoint_override"], options["region"]))
        return arrow_client(**options | {"endpoint_override": mock})

    monkeypatch.setattr(fs, "S3FileSystem", client_of_the_mock)
    monkeypatch.setattr(fs, "resolve_s3_region", lambda bucket: pytest.fail("The region was looked up."))
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    monkeypatch.setenv("AWS_REGION", named)
    s3.region = "eu-west-1"
    assert quick.json("ingest", f"s3://{s3.bucket}/otel/")["new_spans"] == 10
    assert (regions[0], regions[-1]) == ((None, named), (None, "eu-west-1"))

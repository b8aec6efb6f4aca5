"""Exports in S3, against moto on loopback."""

import gzip
import os

import pytest
from buckets import KEY_ID, SECRET_KEY, refusal
from kit import documented, otlp, run_of

HOUR = "otel/year=2026/month=05/day=28/hour=20/minute=05"


@pytest.fixture
def s3(bucket):
    for n in range(5):
        bucket.put(f"{HOUR}/traces_{n}.json.gz", gzip.compress(otlp(run_of(n)).encode()))
    bucket.put(f"{HOUR}/metrics_0.json", b'{"resourceMetrics": []}')
    bucket.put("otel-other/traces_0.json", otlp(run_of("other")).encode())
    return bucket


def test_the_collectors_layout_loads_once_through_paged_listings(quick, s3):
    def in_twos(request):
        request.path += "&max-keys=2" if "list-type" in request.path else ""
        return request.send()

    s3.handle = in_twos
    *_, address = documented("docs/scaling.md", "spanhouse build s3:")
    assert quick.quick_build(address.replace("my-traces", s3.name))["load"]["new_spans"] == 10
    assert any("continuation-token" in request.path for request in s3.requests)
    s3.put(f"{HOUR}/traces_late.json", otlp(run_of("late")).encode())
    s3.requests.clear()
    quick.quick_build(f"s3://{s3.name}/otel")
    assert {one.path.rsplit("/", 1)[-1] for one in s3.requests if ".json" in one.path} == {"traces_late.json"}
    assert quick.one("from total") == 12
    assert [
        path for path in quick.store.rglob("*") if path.is_file() and SECRET_KEY.encode() in path.read_bytes()
    ] == []


def test_one_object_or_a_glob(quick, s3):
    assert quick.json("ingest", f"s3://{s3.name}/otel-other/traces_0.json")["new_spans"] == 2
    assert quick.json("ingest", f"s3://{s3.name}/otel/*/traces_3*")["new_spans"] == 2


def test_a_passing_error_is_retried_and_a_lasting_one_waits_for_next_time(quick, s3):
    failures = {"traces_1.json.gz": [refusal(503)], "traces_2.json.gz": [refusal(403)]}
    s3.handle = lambda request: (failures.get(request.path.rpartition("/")[2]) or [request.send()]).pop()
    summary = quick.json("ingest", f"s3://{s3.name}/otel/", status=3)
    assert (summary["new_spans"], ["traces_2" in reject["file"] for reject in summary["rejects"]]) == (8, [True])
    assert quick.json("ingest", f"s3://{s3.name}/otel/")["new_spans"] == 2


def test_a_wrong_address_is_refused_and_a_key_in_it_is_not_repeated(quick, s3):
    assert "no such" in quick.run("ingest", f"s3://{s3.name}/absent/", status=2).stderr
    assert SECRET_KEY not in quick.run("ingest", f"s3://id:{SECRET_KEY}@{s3.name}/otel/", status=2).output


def test_a_profile_gives_the_credentials_the_region_and_the_endpoint(quick, s3, monkeypatch, tmp_path):
    lines = ["[profile analyst]", "region = eu-north-1", f"endpoint_url = {os.environ['AWS_ENDPOINT_URL']}"]
    lines += [f"aws_access_key_id = {KEY_ID}-2", f"aws_secret_access_key = {SECRET_KEY}"]
    (tmp_path / "aws-config").write_text("\n".join(lines))
    for name in ("AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_DEFAULT_REGION"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_PROFILE", "analyst")
    # Should the profile be ignored, no request may leave this machine.
    monkeypatch.setenv("HTTPS_PROXY", lines[2].split()[-1])
    assert quick.json("ingest", f"s3://{s3.name}/otel/")["new_spans"] == 10
    signature = s3.requests[-1].headers["Authorization"]
    assert (f"{KEY_ID}-2/" in signature, "/eu-north-1/s3/" in signature) == (True, True)


def test_a_bucket_in_another_region_is_still_found(quick, s3):
    moved = refusal(301, x_amz_bucket_region="eu-west-1")
    s3.handle = lambda request: request.send() if "/eu-west-1/s3/" in request.headers["Authorization"] else moved
    assert quick.json("ingest", f"s3://{s3.name}/otel/")["new_spans"] == 10

import gzip
import json

import pytest

from spanhouse.ingest import UnreadableFile, limits
from spanhouse.ingest.containers.compression import zstd

from .exports import TRACE, batches, document, framed, lines, protobuf, read, span

LARGE = document(span("large", {"prompt": "x" * 30_000}))


@pytest.fixture
def small_limits(monkeypatch):
    for name, value in {"HEAD_BYTES": 1000, "PIECE_BYTES": 1000, "MAX_RECORD_BYTES": 10_000}.items():
        monkeypatch.setattr(limits, name, value)


def test_a_prompt_larger_than_a_piece_loads():
    prompt = "word " * 4_000_000
    result = read(lines(document(span("a")), document(span("b", {"prompt": prompt})), document(span("c"))))
    assert result.names == ["a", "b", "c"]
    assert result.spans[1]["attributes"]["prompt"] == prompt


@pytest.mark.parametrize(
    "content",
    [
        lines(LARGE),
        protobuf(LARGE),
        framed(protobuf(LARGE)),
        framed(protobuf(LARGE), compress=True),
        f"trace_id,note\n{TRACE},{'x' * 30_000}\n",
    ],
    ids=["JSON", "protobuf", "framed", "framed zstd", "CSV"],
)
def test_a_record_past_the_limit_is_refused(content, small_limits):
    with pytest.raises(UnreadableFile, match="one record is larger than"):
        batches(content)


def test_a_record_of_too_many_parts_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 100)
    monkeypatch.setattr(limits, "MAX_RECORD_PARTS", 50)
    with pytest.raises(UnreadableFile, match="more than 50 parts"):
        batches(document(*[{}] * 50))


def test_a_file_that_unpacks_too_far_is_refused(small_limits, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COMPRESSION_RATIO", 20)
    monkeypatch.setattr(limits, "FREELY_UNPACKED_BYTES", 10_000)
    with pytest.raises(UnreadableFile, match="more than 20 times its size"):
        batches(gzip.compress(lines(*[document(span())] * 500).encode()))


def test_a_header_of_too_many_columns_is_refused():
    with pytest.raises(UnreadableFile, match="more than 10,000 columns"):
        batches("trace_id" + ",a" * 10_000)


def test_layers_of_compression_are_limited():
    content = lines(document(span())).encode()
    for _ in range(3):
        content = gzip.compress(content)
    assert read(content).names == ["work"]
    with pytest.raises(UnreadableFile, match="more than 3 times over"):
        batches(gzip.compress(content))


@pytest.mark.parametrize("depth", [150, 100_000])
def test_deep_nesting_is_a_reject(depth):
    value = '{"arrayValue": {"values": [' * depth + "]}}" * depth
    deep = json.dumps(document(span() | {"attributes": [{"key": "k", "value": "#"}]})).replace('"#"', value)
    result = read(lines(deep, document(span("next"))))
    assert result.names == ["next"]
    assert [reject.reason for reject in result.rejects] == ["a value is nested more than 100 levels deep"]


def test_a_flood_of_bad_records_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_REJECTS_PER_BATCH", 5)
    with pytest.raises(UnreadableFile, match="line 1, span 1: the span has no trace id"):
        batches(document(*[{}] * 6))


def test_a_large_resource_cannot_be_multiplied_without_bound(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 50_000)
    monkeypatch.setattr(limits, "MAX_REPEATED_BYTES_PER_BATCH", 50_000)
    with pytest.raises(UnreadableFile, match="very large resource"):
        batches(document(*[span()] * 20, resource={"note": "x" * 5000}))


def test_a_long_loop_packed_tightly_is_within_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "FREELY_UNPACKED_BYTES", 0)
    turns = [f"turn {number}: " + "the same tool result " * 100 for number in range(100)]
    text = lines(*(document(span(str(n), {"input": json.dumps(turns[:n])})) for n in range(100))).encode()
    packed = zstd.compress(text, 9)
    assert len(text) > 2000 * len(packed)
    assert len(read(packed).spans) == 100

"""A long JSON document gives the rows that it would if parsed whole. One that is cut off gives its whole records."""

import gzip
import json

import pytest

from spanhouse.ingest import NotAnExport, UnreadableFile, limits

from .exports import TRACE, batches, document, lines, read, span
from .mutations import RECORDS

NAMES = [f"step {number}" for number in range(30)]
# What a stricter parser than Python's would stop at.
ODD = {"text": 'é \ud83e "}], {', "score": float("nan"), "big": 2**100}
ROWS = [{"name": name, "trace_id": TRACE, "span_id": name, "start_ns": 5, "attributes": ODD} for name in NAMES]
SPANS = [span(name, {"text": "é"}) for name in NAMES]
[JAEGER], [INSPECT] = RECORDS["Jaeger"], RECORDS["Inspect JSON log"]
SAMPLES = [INSPECT["samples"][0] | {"id": name} for name in NAMES]
GROUPS = [document(*SPANS[:20], resource={"n": 1}, scope={"name": "a"}), document(*SPANS[20:], resource={"n": 2})]
OTLP = {"resourceSpans": [request["resourceSpans"][0] for request in GROUPS]}
DOCUMENTS = {
    "array": ROWS,
    "arrays in an array": [RECORDS["Zipkin"] * 15] * 2,
    "page": {"meta": {"page": 1}, "data": RECORDS["Langfuse"] * 5, "next": None},
    "keyed": {"result": {"first": ROWS[:1], "second": ROWS[1:]}},
    "a trace that lists its spans": {"spans": [{"span_id": n, "start_ns": 5, **ODD} for n in NAMES], "trace_id": TRACE},
    "OTLP": OTLP | RECORDS["OTLP/JSON"][2],
    "one Jaeger trace": {"data": [JAEGER | {"spans": JAEGER["spans"] * 30}], "errors": None},
    "one MLflow trace": {"info": {"trace_id": TRACE, "tags": {"k": "v"}}, "data": {"spans": ROWS}},
    "Inspect": INSPECT | {"samples": SAMPLES, "reductions": [{"samples": [{"value": "C" * 99}] * 30}]},
    "pandas columns": {key: dict(enumerate(row[key] for row in ROWS)) for key in ROWS[0]},
    "pandas index": dict(enumerate(ROWS)),
    "pandas split": {"columns": list(ROWS[0]), "index": NAMES * 9, "data": [list(row.values()) for row in ROWS]},
}


def shrink_limits(monkeypatch, piece_bytes=1200):
    for name, value in {"HEAD_BYTES": 1000, "PIECE_BYTES": piece_bytes, "MAX_RECORD_BYTES": 3000}.items():
        monkeypatch.setattr(limits, name, value)


def backwards(value):
    if isinstance(value, dict):
        return {key: backwards(member) for key, member in reversed(value.items())}
    return [backwards(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_past_the_limit_of_a_record_gives_the_same_rows(name, indent, monkeypatch):
    text = json.dumps(DOCUMENTS[name], indent=indent)
    whole = read(text)
    assert (len(text) > 3000, len(whole.spans) >= 15, whole.rejects) == (True, True, [])
    shrink_limits(monkeypatch)
    assert read(gzip.compress(text.encode())) == whole


def test_a_resource_may_come_after_its_spans(monkeypatch):
    shrink_limits(monkeypatch)
    assert [row["resource"] for row in read(backwards(OTLP)).spans] == ['{"n":1}'] * 20 + ['{"n":2}'] * 10


def test_pandas_columns_may_fill_the_head_before_one_names_a_trace(monkeypatch):
    shrink_limits(monkeypatch)
    assert read({"note": dict.fromkeys(range(30), "x" * 50)} | DOCUMENTS["pandas columns"]).names == NAMES


@pytest.mark.parametrize("name", ["page", "keyed", "a trace that lists its spans", "pandas columns", "pandas split"])
def test_a_record_may_be_longer_than_a_piece(name, monkeypatch):
    whole = read(DOCUMENTS[name])
    shrink_limits(monkeypatch, piece_bytes=70)
    assert read(DOCUMENTS[name]) == whole


def test_lines_around_a_long_one_keep_their_numbers_and_its_bad_span_has_a_place(monkeypatch):
    shrink_limits(monkeypatch)
    request = json.dumps(document({}, *SPANS))
    first = lines(document(span("first")))
    parts = batches(first + lines(request, *[document(span())] * 9, "oops", document(span("last"))))
    assert [reject.position for reject in parts[-1].rejects] == [
        f"from byte {len(first) + request.index('[{},') + 1}, span 1",
        "line 12",
    ]
    assert (len(parts[-1].spans), parts[-1].bookmark.line) == (41, 14)


def test_a_broken_item_of_a_long_indented_array_costs_only_itself(monkeypatch):
    shrink_limits(monkeypatch)
    text = json.dumps(ROWS, indent=2).replace('"name": "step 17"', "oops")
    result = read(text)
    assert result.names == NAMES[:17] + NAMES[18:]
    assert result.positions == [f"line {text[: text.index('oops')].count(chr(10))}"]


def test_a_long_document_that_is_broken_is_refused_with_the_place(monkeypatch):
    shrink_limits(monkeypatch)
    text = json.dumps({"data": ROWS}).replace('"name": "step 17"', "oops")
    with pytest.raises(UnreadableFile, match=f"byte {text.index('oops')}: not valid JSON"):
        batches(text)


def test_a_long_document_with_no_record_is_not_an_export(monkeypatch):
    shrink_limits(monkeypatch)
    with pytest.raises(NotAnExport):
        batches({"visits": [{"session_id": name} for name in NAMES * 9]})


@pytest.mark.parametrize("is_long", [False, True])
@pytest.mark.parametrize("name", ["keyed", "OTLP", "pandas index", "pandas split"])
def test_a_cut_off_document_waits_until_it_stops_growing_and_then_gives_its_whole_records(name, is_long, monkeypatch):
    if is_long:
        shrink_limits(monkeypatch)
    text = json.dumps(DOCUMENTS[name])
    text = text[: text.rindex("step 27")]
    waiting, given_up = read(text), read(text, has_stopped_growing=True)
    assert (waiting.names, waiting.rejects, waiting.is_cut_off) == ([], [], True)
    assert (given_up.names, given_up.rejects, given_up.is_cut_off) == (NAMES[:27], [], True)


def test_a_document_can_be_cut_anywhere():
    text = json.dumps({"data": [document(*SPANS[:2], resource={"n": 1})]})
    ends = [text.index(json.dumps(one)) + len(json.dumps(one)) for one in SPANS[:2]]
    for size in range(30, len(text)):
        result = read(text[:size], has_stopped_growing=True)
        whole = sum(end <= size for end in ends)
        assert ([row["resource"] for row in result.spans], result.rejects) == (['{"n":1}'] * whole, []), size


@pytest.mark.parametrize("name", ["one Jaeger trace", "one MLflow trace", "pandas columns"])
def test_half_a_trace_and_rows_that_lack_a_column_are_not_whole(name):
    result = read(json.dumps(DOCUMENTS[name])[:-300], has_stopped_growing=True)
    assert (result.spans, result.is_cut_off) == ([], True)


@pytest.mark.parametrize("is_long", [False, True])
@pytest.mark.parametrize("end", ["", ",\n"])
def test_an_array_that_stops_between_items_is_cut_off(end, is_long, monkeypatch):
    if is_long:
        shrink_limits(monkeypatch)
    result = read(json.dumps(ROWS).removesuffix("]") + end)
    assert (result.names, result.is_cut_off) == (NAMES, True)

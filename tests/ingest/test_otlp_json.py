import json
import re

import pytest

from spanhouse.ingest.formats.otlp import columnar

from .exports import CHILD, ROOT, START, TRACE, document, lines, pairs, read, span, with_base64_ids

FULL_SPAN = span(
    "chat",
    {"text": 'say "hi"', "count": -3, "ratio": 1.0, "ok": True, "reasons": ["stop", 2], "map": {"a": None}, "no": None},
    spanId=CHILD,
    parentSpanId=ROOT,
    kind=3,
    status={"code": 2, "message": "timed out"},
    events=[{"timeUnixNano": str(START + 1), "name": "retry", "attributes": pairs({"why": "a\tb"})}],
    links=[{"traceId": TRACE, "spanId": ROOT}],
    traceState="a=b",
    flags=256,
    droppedAttributesCount=1,
    droppedEventsCount=2,
    droppedLinksCount=3,
)
FULL = document(
    FULL_SPAN, resource={"service.name": "shop"}, scope={"name": "lib", "version": "2", "attributes": pairs({"n": 1})}
)


def test_every_field_is_kept(either_path):
    assert read(FULL).spans == [
        {
            "trace_id": TRACE,
            "span_id": CHILD,
            "parent_span_id": ROOT,
            "name": "chat",
            "kind": 3,
            "start_ns": START,
            "end_ns": START + 998,
            "status_code": 2,
            "status_message": "timed out",
            "attributes": {
                "text": 'say "hi"',
                "count": "-3",
                "ratio": "1.0",
                "ok": "true",
                "reasons": '["stop",2]',
                "map": '{"a":null}',
                "no": "",
            },
            "attribute_types": "sidbjjn",
            "resource": '{"service.name":"shop"}',
            "scope_name": "lib",
            "scope_version": "2",
            "scope_attributes": '{"n":1}',
            "events": [{"time_ns": START + 1, "name": "retry", "attributes": '{"why":"a\\tb"}'}],
            "links": f'[{{"trace_id":"{TRACE}","span_id":"{ROOT}","trace_state":null,"attributes":null}}]',
            "trace_state": "a=b",
            "flags": 256,
            "dropped_attributes": 1,
            "dropped_events": 2,
            "dropped_links": 3,
        }
    ]


@pytest.mark.parametrize(
    "text",
    [lines(FULL, FULL), json.dumps(FULL, indent=2), re.sub(r'"intValue": "(.*?)"', r'"intValue": \1', lines(FULL))],
    ids=["lines", "indented", "integers as numbers"],
)
def test_well_formed_traces_stay_in_arrow(text):
    assert columnar.spans_from_json(text.encode()) is not None


def test_absent_fields_get_their_defaults(either_path):
    [row] = read(document({"traceId": TRACE, "spanId": ROOT, "parentSpanId": "0" * 16, "startTimeUnixNano": "5"})).spans
    assert (row["parent_span_id"], row["name"], row["kind"], row["status_code"], row["end_ns"]) == (None, "", 0, 0, 5)
    assert (row["attributes"], row["resource"], row["events"], row["links"]) == ({}, None, [], None)


def test_an_end_before_the_start_loads_as_it_is(either_path):
    assert read(document(span(endTimeUnixNano="7"))).spans[0]["end_ns"] == 7


def test_the_last_of_a_repeated_key_wins():
    [row] = read(document(span() | {"attributes": pairs({"a": 1, "b": 2}) + pairs({"a": "x"})})).spans
    assert (row["attributes"], row["attribute_types"]) == ({"a": "x", "b": "2"}, "si")


@pytest.mark.parametrize("half", ["\ud83e", "\udc00"])
def test_half_an_emoji_and_a_nul_load(half):
    result = read(document(span("odd", {"note": f"a\0b {half} \U0001f9fe"}), span("next")))
    assert result.spans[0]["attributes"] == {"note": "a\0b \ufffd \U0001f9fe"}
    assert result.names == ["odd", "next"]


def test_bytes_that_are_not_utf8_are_replaced():
    assert read(json.dumps(document(span("caf#"))).encode().replace(b"#", b"\xe9")).names == ["caf\ufffd"]


def test_unusual_values_are_kept():
    values = [{"doubleValue": "NaN"}, {"bytesValue": "AQI="}, {"intValue": "0x10"}, {"arrayValue": {}}]
    values.append({"arrayValue": {"values": [{"doubleValue": "Infinity"}]}})
    [row] = read(document(span() | {"attributes": [{"key": str(n), "value": v} for n, v in enumerate(values)]})).spans
    assert list(row["attributes"].values()) == ["NaN", "AQI=", "0x10", "[]", '["Infinity"]']
    assert row["attribute_types"] == "dysjj"


def snake_case(text):
    for word in ("resourceSpans", "scopeSpans", "traceId", "parentSpanId", "spanId", "stringValue", "intValue"):
        text = text.replace(word, "".join(f"_{c.lower()}" if c.isupper() else c for c in word))
    return text.replace("TimeUnixNano", "_time_unix_nano")


TEXT = json.dumps(FULL)
DIALECTS = {
    "base64 ids": json.dumps(with_base64_ids(FULL)),
    "upper-case ids": TEXT.replace(TRACE, TRACE.upper()).replace(CHILD, CHILD.upper()),
    "enum names": TEXT.replace('"kind": 3', '"kind": "SPAN_KIND_CLIENT"').replace('e": 2', 'e": "STATUS_CODE_ERROR"'),
    "times as numbers": TEXT.replace(f'"{START + 998}"', str(START + 998)),
    "snake case": snake_case(TEXT),
    "Tempo": TEXT.replace("resourceSpans", "batches")
    .replace("scopeSpans", "instrumentationLibrarySpans")
    .replace('"scope"', '"instrumentationLibrary"'),
    "a wrapper": f'{{"result": {TEXT}}}',
    "an array": f"[{TEXT}]",
    "unknown fields": TEXT.replace('"flags"', '"future": [1], "flags"'),
    "a byte order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "a leading newline": "\n" + json.dumps(FULL, indent=2),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects_give_the_same_row(dialect):
    result = read(DIALECTS[dialect])
    assert (result.spans, result.rejects) == (read(FULL).spans, [])


def test_protobufs_own_json_stays_in_arrow():
    text = json.dumps(with_base64_ids(json.loads(DIALECTS["enum names"])))
    assert columnar.spans_from_json(text.encode()).to_pylist(maps_as_pydicts="strict") == read(FULL).spans


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"traceId": ""}, "the span has no trace id"),
        ({"spanId": "0" * 16}, "the span has no span id"),
        ({"startTimeUnixNano": None}, "the span has no start time"),
        ({"startTimeUnixNano": "secret"}, "a time is neither ISO 8601 nor a number"),
        ({"endTimeUnixNano": str(2**63)}, "a time is outside the years 1678 to 2262"),
        ({"kind": "secret"}, "the span kind is not one of OpenTelemetry's"),
        ({"attributes": "secret"}, "a field that should be a list is not one"),
        ({"events": ["secret"]}, "a list that should hold objects holds something else"),
    ],
)
def test_a_bad_span_does_not_cost_its_siblings(fields, reason):
    result = read(lines(document(span("a")), document(span("b"), span() | fields, span("c"))))
    assert result.names == ["a", "b", "c"]
    assert [(reject.position, reject.reason) for reject in result.rejects] == [("line 2, span 2", reason)]


def test_log_records_become_events_and_metrics_are_ignored():
    records = [
        {"traceId": TRACE, "spanId": ROOT, "timeUnixNano": "5", "body": {"stringValue": "hello"}},
        {"eventName": "named", "observedTimeUnixNano": "6"},
        {"attributes": pairs({"event.name": "older"})},
        {"body": {"stringValue": "an ordinary log line"}},
    ]
    result = read(lines({"resourceMetrics": []}, {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}, {}))
    assert [tuple(event.values()) for event in result.events] == [
        (TRACE, ROOT, 5, None, None, '"hello"'),
        (None, None, 6, "named", None, None),
        (None, None, None, "older", '{"event.name":"older"}', None),
    ]
    assert result.rejects == []

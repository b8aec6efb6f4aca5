"""A request that is too long for Arrow's parser is cut up, and gives the rows that it gives a span at a time."""

import json
import random

import pytest

from spanhouse.ingest.formats.otlp import columnar, long_requests

from .exports import TRACE, document, lines, pairs, read, span

NAMES = ["GET /users/{id}", 'a},{"traceId":"b","startTimeUnixNano":"1"', "[", "work"]
LAYOUTS = {"compact": {"separators": (",", ":")}, "spaced": {}, "indented": {"indent": 1}}


def at_once(text):
    spans = columnar.spans_from_json(text.encode())
    return spans and spans.to_pylist(maps_as_pydicts="strict")


def one_at_a_time(*requests):
    return read(lines(*(request | {"unknown": 1} for request in requests))).spans


def batch(chance):
    """Resources and scopes of every size, some with no heading."""

    def one_span():
        links = [{"traceId": TRACE, "spanId": "b" * 16}] * chance.randrange(3)
        return span(chance.choice(NAMES), {"n": chance.randrange(99)}, links=links)

    def scoped():
        heading = chance.choice([{}, {"scope": {"name": f"library {chance.random()}"}}])
        return heading | {"spans": [one_span() for _ in range(chance.choice([0, 1, 1, 9]))], "schemaUrl": "1.2"}

    def group():
        heading = chance.choice([{}, {"resource": {"attributes": pairs({"host": chance.random()})}}])
        return heading | {"scopeSpans": [scoped() for _ in range(chance.randrange(1, 3))]}

    return {"resourceSpans": [group() for _ in range(8)]}


def test_a_collectors_batch_is_read_at_once():
    request = document(*[span(attributes={"text": "x" * 10_000})] * 250, resource={"service.name": "shop"})
    spans = at_once(lines(request))
    assert [row["resource"] for row in spans] == ['{"service.name":"shop"}'] * 250


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_span_keeps_its_resource_and_scope(layout, monkeypatch):
    for seed in range(10):
        chance = random.Random(seed)
        monkeypatch.setattr(long_requests, "MAX_DOCUMENT_BYTES", chance.randrange(2000, 4000))
        requests = [batch(chance), document(span()), batch(chance)]
        text = lines(*(json.dumps(request, **LAYOUTS[layout]) for request in requests))
        assert long_requests.cut(text.encode())[1] > 1
        assert at_once(text) == one_at_a_time(*requests)


def headings_last(request):
    [group] = request["resourceSpans"]
    return {"resourceSpans": [dict(reversed(group.items()))]}


SPANS = document(*[span(attributes={"n": 1})] * 30, resource={"service.name": "shop"})


@pytest.mark.parametrize(
    "text",
    [
        lines(headings_last(SPANS)),
        json.dumps(SPANS, sort_keys=True),
        lines(document(span(attributes={"text": "x" * 3000}))),
        lines(SPANS, document(span()) | {"continues": True}),
    ],
    ids=["resource after its spans", "sorted keys", "one long span", "our own mark"],
)
def test_what_cannot_be_cut_soundly_is_read_a_span_at_a_time(text, monkeypatch):
    monkeypatch.setattr(long_requests, "MAX_DOCUMENT_BYTES", 2000)
    assert at_once(text) is None
    assert read(text).spans == one_at_a_time(*map(json.loads, text.splitlines()))

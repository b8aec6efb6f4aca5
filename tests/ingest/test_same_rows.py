"""The same spans give the same rows in every format that can express them."""

import json
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from spanhouse.ingest.formats.otlp import columnar, wire_arrow
from spanhouse.ingest.formats.otlp import protobuf as otlp_protobuf

from .exports import START, as_csv, document, framed, lines, pairs, protobuf, read, with_base64_ids

texts = st.text(st.sampled_from('ab "\\\n\t\0\x7fé\u2028\U0001f9fe'), max_size=6)
keys = st.text('abc.é"', min_size=1, max_size=3)
scalars = texts | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False, allow_infinity=False)
flat_values = scalars | st.none() | st.lists(scalars, max_size=3)
attributes = st.dictionaries(
    keys, flat_values | st.lists(st.dictionaries(keys, flat_values, max_size=2), max_size=2), max_size=4
)
span_ids = st.integers(1, 2**64 - 1).map("{:016x}".format)
times = st.integers(START, START + 10**12)
flat_spans = st.fixed_dictionaries(
    {
        "traceId": st.integers(1, 2**128 - 1).map("{:032x}".format),
        "spanId": span_ids,
        "parentSpanId": st.just("") | span_ids,
        "name": texts,
        "kind": st.integers(0, 5),
        "startTimeUnixNano": times.map(str),
        "endTimeUnixNano": times.map(str),
        "status": st.fixed_dictionaries({"code": st.integers(0, 2), "message": texts}),
        "attributes": attributes,
        "events": st.lists(
            st.fixed_dictionaries({"timeUnixNano": times.map(str), "name": texts, "attributes": attributes}), max_size=2
        ),
        "droppedAttributesCount": st.integers(0, 300),
    }
)


def as_otlp(span):
    events = [event | {"attributes": pairs(event["attributes"])} for event in span["events"]]
    return span | {"attributes": pairs(span["attributes"]), "events": events}


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.lists(flat_spans, min_size=1, max_size=4), attributes)
def test_every_format_gives_the_same_rows(spans, resource):
    request = document(*map(as_otlp, spans), resource=resource)
    table = [span | {"resource": {"attributes": resource}} for span in spans]
    expected = read(with_base64_ids(request) | {"unknown": 1}).spans
    assert len(expected) == len(spans)

    assert columnar.spans_from_json(lines(request).encode()).to_pylist(maps_as_pydicts="strict") == expected
    for messages_per_step in (1, 1000):
        with mock.patch.object(wire_arrow, "_MIN_MESSAGES_PER_STEP", messages_per_step):
            assert otlp_protobuf.spans_in_arrow([protobuf(request)])[0].to_pylist(maps_as_pydicts="strict") == expected
    with mock.patch.object(otlp_protobuf, "spans_in_arrow", return_value=None):
        assert read(framed(protobuf(request), compress=True)).spans == expected
    assert read(lines(*table)).spans == expected
    cells = [
        {key: json.dumps(cell) if isinstance(cell, dict | list) else cell for key, cell in row.items()} for row in table
    ]
    assert read(as_csv(*cells)).spans == expected

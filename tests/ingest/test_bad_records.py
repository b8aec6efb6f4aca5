"""Bad input is a reject or a refusal, never a traceback. A bug of ours is never a reject."""

from contextlib import suppress
from random import Random

import pyarrow as pa
import pytest

from spanhouse.ingest import FORMATS, NotAnExport, UnreadableFile
from spanhouse.ingest.formats import tags

from .exports import ROOT, START, TRACE, as_parquet, batches, lines, read
from .mutations import BINARY_FILES, CONTAINERS, ODD_VALUES, RECORDS, places, spoiled, with_bytes_spoiled

ZIPKIN_SPAN = RECORDS["Zipkin"][0]


def test_every_format_has_a_valid_example_to_spoil():
    files = {name: [lines(record) for record in records] for name, records in RECORDS.items()} | BINARY_FILES
    assert files.keys() == {format.name for format in FORMATS}
    for name, contents in files.items():
        assert [(result.format, result.rejects) for result in map(read, contents)] == [(name, [])] * len(contents)


@pytest.mark.parametrize("name", RECORDS)
def test_any_field_may_be_missing_or_of_any_type(name):
    for record in RECORDS[name]:
        result = read(lines(record, *(spoiled(record, path, odd) for path in places(record) for odd in ODD_VALUES)))
        assert result.rejects
        assert result.spans or result.events or result.labels


@pytest.mark.parametrize("name", [format.name for format in FORMATS])
def test_spoiled_tables_and_bytes_raise_nothing_else(name):
    random = Random(name)
    for _ in range(40):
        if name in BINARY_FILES:
            content = with_bytes_spoiled(random.choice(BINARY_FILES[name]), random)
        else:
            record = random.choice(RECORDS[name])
            record = spoiled(record, random.choice(list(places(record))), random.choice(ODD_VALUES))
            content = random.choice(CONTAINERS)(record)
        with suppress(NotAnExport, UnreadableFile):
            assert all(batch.format for batch in batches(content))


def test_a_parquet_map_may_have_numbers_for_keys():
    attributes = pa.array([[(1, 2)]], pa.map_(pa.int64(), pa.int64()))
    columns = {"TraceId": [TRACE], "SpanId": [ROOT], "Timestamp": [START], "Duration": [1]}
    assert read(as_parquet(columns | {"SpanAttributes": attributes})).spans[0]["attributes"] == {"1": "2"}


@pytest.mark.parametrize("error", [AttributeError, KeyError, TypeError, ValueError, ZeroDivisionError])
def test_a_bug_in_a_reader_surfaces(monkeypatch, error):
    def broken(span):
        raise error

    monkeypatch.setattr(tags, "restore_fields", broken)
    with pytest.raises(error):
        read([ZIPKIN_SPAN])

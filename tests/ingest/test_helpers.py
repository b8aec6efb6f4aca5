"""A file that other processes help to read gives what it gives without them."""

import io
import json
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spanhouse.ingest import Helpers, limits, read_export, rows
from spanhouse.pipeline.load import load

from .exports import document, span

ROWS = [
    {"TraceId": f"{number:032x}", "SpanId": f"{number:016x}", "Timestamp": "2026-01-01 00:00:00", "SpanName": "step"}
    for number in range(1, 301)
]
BAD = ROWS[0] | {"Timestamp": "noon"}
SCORE = {"traceId": "a" * 32, "name": "quality", "value": 1, "dataType": "NUMERIC"}
REQUESTS = [document(span(spanId=row["SpanId"])) for row in ROWS]
# Arrow does not read a field that it does not know.
UNUSUAL = [document(span(spanId=row["SpanId"], future=1)) for row in ROWS]


def lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def parquet(records):
    pq.write_table(pa.Table.from_pylist(records), file := io.BytesIO(), row_group_size=20)
    return file.getvalue()


def reading(content, helpers=None):
    batches = list(read_export(lambda: pa.BufferReader(content), helpers=helpers))
    tables = [[row for batch in batches for row in getattr(batch, table).to_pylist()] for table in ("spans", "events")]
    rejects = [reject.position for batch in batches for reject in batch.rejects]
    return *tables, rejects, batches[-1].readers, batches[-1].is_cut_off, batches[-1].bookmark


class Watched(ThreadPoolExecutor):
    taken = 0

    def submit(self, *call):
        future = super().submit(*call)
        self.taken += future.result() is not None
        return future


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 2000)


@pytest.mark.parametrize(
    ("content", "spans", "rejects"),
    [
        (lines(ROWS), 300, []),
        (lines([*ROWS[:99], BAD, *ROWS[99:]]), 300, ["line 100"]),
        (lines([*ROWS[:200], SCORE, *ROWS[200:]]), 300, []),
        (lines([SCORE] * 300), 0, []),
        (lines(ROWS)[:-20], 299, []),
        (parquet([*ROWS[:199], BAD, *ROWS[199:]]), 300, ["row 200"]),
        (lines([*UNUSUAL[:100], *REQUESTS[100:200], *UNUSUAL[200:]]), 300, []),
    ],
    ids=["sound", "bad record", "two formats", "events", "cut off", "parquet", "unusual OTLP"],
)
def test_helpers_change_nothing(content, spans, rejects):
    with Watched() as executor:
        helped = reading(content, Helpers(lambda: executor, 2))
    assert executor.taken > 3
    assert helped == reading(content)
    assert (len(helped[0]), helped[2]) == (spans, rejects)


def test_once_arrow_reads_a_file_again_it_needs_no_other_process():
    with Watched() as executor:
        reading(lines([*UNUSUAL[:10], *REQUESTS[10:]]), Helpers(lambda: executor, 2))
    assert 0 < executor.taken < 6


def test_threads_that_read_in_arrow_change_nothing():
    content = lines([*REQUESTS[:150], document(span(startTimeUnixNano="noon")), *REQUESTS[150:]])[:-20]
    with Watched() as executor:
        helped = reading(content, Helpers(lambda: executor, 2))
    assert helped == reading(content)
    assert (len(helped[0]), helped[2]) == (299, ["line 151, span 1"])


def test_a_part_whose_helper_died_is_read_here():
    class Dying(ThreadPoolExecutor):
        def submit(self, *call):
            future = Future()
            future.set_exception(BrokenExecutor())
            return future

    assert reading(lines(ROWS), Helpers(Dying, 2)) == reading(lines(ROWS))


def test_a_large_load_is_read_by_real_processes(folder, monkeypatch):
    tables, add_span_table = [], rows.Rows.add_span_table
    monkeypatch.setattr(rows.Rows, "add_span_table", lambda self, table: tables.append(add_span_table(self, table)))
    monkeypatch.setattr(load, "WORTH_PROCESSES_BYTES", 0)
    assert folder.json("ingest", folder.write("a.jsonl", lines(ROWS)), "--threads", 2)["new_spans"] == 300
    assert len(tables) > 3

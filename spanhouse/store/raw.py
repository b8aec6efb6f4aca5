"""Raw spans and events on disk. Each file has an index file in `raw_traces` that lists its traces."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from spanhouse.ingest import EVENTS, SPANS, TRANSCRIPT_SCOPE
from spanhouse.store.base import DATA_FOLDER, Store
from spanhouse.store.manifest import INDEX, DataFile, Table, Tables

LOAD_COLUMNS = [pa.field("load_id", pa.int64()), pa.field("loaded_at", pa.timestamp("us", tz="UTC"))]
SCHEMAS = {"raw_spans": pa.schema([*SPANS, *LOAD_COLUMNS]), "raw_events": pa.schema([*EVENTS, *LOAD_COLUMNS])}

# Both are kept small: a late span has its trace's row group read again, and an erasure rewrites the whole file.
ROW_GROUP_BYTES = 8_000_000
FILE_BYTES = 256_000_000
BYTES_PER_ROW = 400

RawFile = tuple[DataFile, DataFile]


class RawWriter:
    """Streams rows into as many files as they need."""

    def __init__(self, store: Store, table: str) -> None:
        self.store, self.table, self.schema = store, table, SCHEMAS[table]
        self.finished: list[RawFile] = []
        self.waiting: list[pa.Table] = []
        self.waiting_bytes = 0
        self.file: _OpenFile | None = None

    def write(self, rows: pa.Table) -> None:
        if rows.num_rows:
            self.waiting.append(rows)
            self.waiting_bytes += rows.nbytes
        if self.waiting_bytes >= ROW_GROUP_BYTES:
            self._flush()

    def absorb(self, other: "RawWriter") -> None:
        """Take over another writer's rows. A few join this one's file, and many keep their own."""
        if other.file or other.finished:
            self.finished += other.close()
        else:
            for rows in other.waiting:
                self.write(rows)

    def abandon(self) -> None:
        """No commit will name what it has written, so that is swept away."""
        if self.file:
            self.file.parquet.close()

    def close(self, even_if_empty: bool = False) -> list[RawFile]:
        if self.waiting or (even_if_empty and not self.file and not self.finished):
            self._flush()
        if self.file:
            self.finished.append(self.file.close())
        return self.finished

    def _flush(self) -> None:
        self.file = self.file or _OpenFile(self.store, self.table)
        self.file.write(pa.concat_tables(self.waiting or [self.schema.empty_table()]))
        self.waiting, self.waiting_bytes = [], 0
        if self.file.bytes >= FILE_BYTES:
            self.finished.append(self.file.close())
            self.file = None


class _OpenFile:
    def __init__(self, store: Store, table: str) -> None:
        self.store, self.path = store, store.new_file(table)
        self.rows = self.bytes = 0
        self.entries: list[pa.Table] = []
        schema = SCHEMAS[table]
        times = [name for name in schema.names if name.endswith("_ns")]
        texts = ["span_id", "parent_span_id", "attributes.key_value.value"]
        repetitive = [name for name in schema.names if name not in (*times, *texts, "attributes")]
        self.parquet = pq.ParquetWriter(
            self.path,
            schema,
            compression="zstd",
            # Each page is compressed alone, and prompts repeat one another from further apart than a default page.
            compression_level=3,
            data_page_size=ROW_GROUP_BYTES,
            use_dictionary=[*repetitive, "attributes.key_value.key"],
            column_encoding=dict.fromkeys(times, "DELTA_BINARY_PACKED")
            | dict.fromkeys(texts, "DELTA_LENGTH_BYTE_ARRAY"),
            # So that a query for a few traces reads only their row groups.
            bloom_filter_options={"trace_id": {"ndv": 2000, "fpp": 0.01}},
            write_statistics=[*times, "name", "load_id"] if table == "raw_events" else [*times, "load_id"],
        )

    def write(self, rows: pa.Table) -> None:
        self.parquet.write_table(
            rows, row_group_size=max(1, rows.num_rows * ROW_GROUP_BYTES // max(1, rows.nbytes) * 3 // 2)
        )
        entries = rows.select(["trace_id", "load_id"])
        entries = entries.append_column("row", pa.array(np.arange(self.rows, self.rows + rows.num_rows)))
        self.entries.append(entries.append_column("bytes", pa.array(_row_bytes(rows))))
        self.rows += rows.num_rows
        self.bytes += rows.nbytes

    def close(self) -> RawFile:
        self.parquet.close()
        data = self.store.seal(self.path, self.rows)
        traces = pa.concat_tables(self.entries).group_by("trace_id", use_threads=False)
        totals = traces.aggregate([("load_id", "max"), ("row", "min"), ("row", "max"), ("bytes", "sum")])
        index = totals.rename_columns(
            {"load_id_max": "load_id", "row_min": "first_row", "row_max": "last_row", "bytes_sum": "bytes"}
        )
        index = index.append_column("file", pa.repeat(data.path, index.num_rows))
        path = self.store.new_file(INDEX, self.path.name)
        encodings = dict.fromkeys(("first_row", "last_row", "bytes"), "DELTA_BINARY_PACKED")
        pq.write_table(index, path, compression="zstd", use_dictionary=["file", "load_id"], column_encoding=encodings)
        return data, self.store.seal(path, index.num_rows)


def _row_bytes(rows: pa.Table) -> np.ndarray:
    """Roughly each row's size in memory: its text, and a flat amount for the rest."""
    sizes = [np.zeros(0, np.int64)]
    for batch in rows.to_batches():
        if "events" in batch.schema.names:
            attributes, events = batch["attributes"], batch["events"]
            text = _sum_lengths(attributes.items, attributes.offsets)
            text += _sum_lengths(events.values.field("attributes"), events.offsets)
            # Other spans mostly repeat a history, which the models drop at once. A transcript's text is all kept.
            is_transcript = pc.equal(batch["scope_name"], TRANSCRIPT_SCOPE).fill_null(False)
            text *= 1 + is_transcript.to_numpy(zero_copy_only=False)
        else:
            each = np.arange(batch.num_rows + 1)
            text = _sum_lengths(batch["attributes"], each) + _sum_lengths(batch["body"], each)
        sizes.append(text + BYTES_PER_ROW)
    return np.concatenate(sizes)


def _sum_lengths(texts: pa.Array, offsets: Iterable[int]) -> np.ndarray:
    running = np.concatenate([[0], np.cumsum(pc.binary_length(texts).fill_null(0).to_numpy(), dtype=np.int64)])
    return np.asarray(np.diff(running[np.asarray(offsets)]))


def rewrite(store: Store, table: str, dropped_rows: Mapping[str, Sequence[int]]) -> list[RawFile]:
    """Copy files into new ones, leaving out the given row numbers of each."""
    writer = RawWriter(store, table)
    for path, dropped in dropped_rows.items():
        with pq.ParquetFile(store.for_arrow(path)) as file:
            keep = np.ones(file.metadata.num_rows, bool)
            keep[np.asarray(dropped, np.int64)] = False
            for group in range(file.num_row_groups):
                rows = file.read_row_group(group, use_threads=False)
                writer.write(rows.filter(keep[: rows.num_rows]))
                keep = keep[rows.num_rows :]
    return writer.close(even_if_empty=True)


def replace_files(tables: Tables, table: str, old_paths: Iterable[str], new: Sequence[RawFile]) -> None:
    """Swap raw files in a state of the manifest, keeping the index in step."""
    gone = {path for old in old_paths for path in (old, index_path(old))}
    for name, added in ((table, [data for data, _ in new]), (INDEX, [index for _, index in new])):
        current = tables.get(name, Table("source"))
        tables[name] = current.with_files([*(file for file in current.files if file.path not in gone), *added])


def index_path(raw_path: str) -> str:
    return f"{DATA_FOLDER}/{INDEX}/{PurePosixPath(raw_path).name}"

"""The task that reads input files and writes their rows as raw Parquet."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from spanhouse.db.connections import Limits
from spanhouse.ingest import (
    Batch,
    Given,
    Helpers,
    Member,
    NotAnExport,
    Origin,
    Reject,
    SharedBatch,
    UnreadableFile,
    checksum_of_first,
    read_export,
    read_small_exports,
)
from spanhouse.pipeline.load.inputs import S3_SCHEME, STANDARD_INPUT, InputFile
from spanhouse.pipeline.load.label_checks import OnAnotherScale, Scores, check_columns, with_scales_checked
from spanhouse.pipeline.load.masks import MaskRules
from spanhouse.pipeline.load.privacy import redact, which_are_erased
from spanhouse.pipeline.load.results import FileResult
from spanhouse.store.base import Store, digest_of
from spanhouse.store.manifest import Table
from spanhouse.store.raw import LOAD_COLUMNS, SCHEMAS, RawFile, RawWriter

_Writers = dict[str, RawWriter]
# Smaller files are read together, and read again whole if they grow.
SMALL_FILE_BYTES = 1_000_000


@dataclass(frozen=True)
class ParseJob:
    store: Store
    # By load id.
    files: dict[int, InputFile]
    loaded_at: datetime
    erasures: Table
    mask_rules: MaskRules
    scores: Scores
    # The names of all the files that the user has given, in this load or before.
    given: tuple[str, ...]
    processes: Callable[[], Executor] | None = None

    def reads_local_files(self) -> bool:
        return any(not file.location.startswith(S3_SCHEME) for file in self.files.values())


@dataclass
class ParseResult:
    files: list[FileResult]
    raw: dict[str, list[RawFile]]
    # How many credentials were masked, by key.
    masked: Counter[str]


def parse_files(job: ParseJob, limits: Limits) -> ParseResult:
    parser = _Parser(job, limits)
    writers = parser.new_writers()
    results = parser.read_files(writers)
    return ParseResult(results, {table: writer.close() for table, writer in writers.items()}, parser.masked)


@dataclass
class _Parser:
    job: ParseJob
    limits: Limits
    masked: Counter[str] = field(default_factory=Counter)

    @cached_property
    def given(self) -> Given:
        return Given(self.job.given, self._open_given)

    @contextmanager
    def _open_given(self, name: str) -> Iterator[pa.NativeFile]:
        with ExitStack() as stack:
            path = _on_disk(name, self.limits, stack)
            yield stack.enter_context(pa.OSFile(os.fsencode(path)))

    def new_writers(self) -> _Writers:
        return {table: RawWriter(self.job.store, table) for table in SCHEMAS}

    def read_files(self, writers: _Writers) -> list[FileResult]:
        results = {load_id: FileResult(load_id, file) for load_id, file in self.job.files.items()}
        small: dict[int, bytes] = {}
        for load_id, result in results.items():
            with ExitStack() as stack:
                try:
                    path = _on_disk(result.file.location, self.limits, stack)
                    # Before it is read, so that a file which changes meanwhile is not later taken to be loaded.
                    if path == result.file.name:
                        result.digest = digest_of(Path(path))
                    if result.file.bytes < SMALL_FILE_BYTES:
                        small[load_id] = Path(path).read_bytes()
                        continue
                except OSError as error:
                    cause = error.strerror or error
                    result.refuse(f"It could not be read, and will be tried again: {cause}", "unread")
                    continue
                self._read_file(result, partial(pa.OSFile, os.fsencode(path)), writers)
        began = time.perf_counter()
        for shared in read_small_exports(small):
            self._add_shared(shared, results, writers)
            for load_id in shared.span_counts:
                results[load_id].seconds = (time.perf_counter() - began) / len(shared.span_counts)
            began = time.perf_counter()
        for load_id, data in small.items():
            if results[load_id].format is None:
                self._read_file(results[load_id], partial(pa.BufferReader, data), writers)
        return list(results.values())

    def _add_shared(self, shared: SharedBatch, results: dict[int, FileResult], writers: _Writers) -> None:
        job, batch = self.job, Batch(shared.format, shared.spans)
        redact(batch, job.mask_rules, self.masked)
        load_ids = np.repeat(list(shared.span_counts), list(shared.span_counts.values()))
        spans = _stamped(batch.spans, load_ids, job.loaded_at)
        are_erased = which_are_erased(spans, "raw_spans", job.store, job.erasures, self.limits)
        writers["raw_spans"].write(spans.filter(~are_erased) if are_erased.any() else spans)
        erased = Counter(load_ids[are_erased].tolist())
        for load_id, count in shared.span_counts.items():
            result = results[load_id]
            result.format, result.readers = shared.format, {shared.format}
            result.spans, result.erased = count - erased[load_id], erased[load_id]

    def _read_file(self, result: FileResult, open_file: Callable[[], pa.NativeFile], writers: _Writers) -> None:
        file = result.file
        result.readers.update(file.earlier_readers)
        threads = self.limits.threads or 1
        helpers = Helpers(self.job.processes, threads) if self.job.processes else None
        scratch, is_quiet = self.limits.spill_folder, file.has_stopped_growing
        origin = Origin(file.name, self.given)
        self._read(result, read_export(open_file, threads, file.bookmark, helpers, scratch, is_quiet, origin), writers)
        if file.bytes < SMALL_FILE_BYTES or file.name == STANDARD_INPUT:
            result.bookmark = None
        if result.label_count:
            with open_file() as opened:
                result.checksum = checksum_of_first(file.bytes, opened.read)

    def _read(self, result: FileResult, content: Iterator[Batch | Member], writers: _Writers) -> None:
        """What is wrong with the file as a whole goes in its result, and none of its rows reach `writers`."""
        own, began = self.new_writers(), time.perf_counter()
        try:
            for part in content:
                if isinstance(part, Member):
                    self._read_member(part, result, own)
                else:
                    self._add(part, result, own)
            self._finish(result)
        except NotAnExport as error:
            result.skip(str(error) or None)
        except UnreadableFile as error:
            result.refuse(str(error))
            result.is_on_another_scale = isinstance(error, OnAnotherScale)
        for table, writer in own.items():
            if result.was_read:
                writers[table].absorb(writer)
            else:
                writer.abandon()
        result.seconds = time.perf_counter() - began

    def _read_member(self, member: Member, archive: FileResult, writers: _Writers) -> None:
        archive.format = "archive"
        name = f"{archive.file.name}/{member.name}"
        file = InputFile(name, "", member.bytes, member.modified_ns, is_named=False, has_stopped_growing=True)
        result = FileResult(archive.load_id, file)
        self._read(result, member.content, writers)
        archive.members.append(result)
        archive.readers |= result.readers

    def _add(self, batch: Batch, result: FileResult, writers: _Writers) -> None:
        job = self.job
        result.format = batch.format
        result.readers |= batch.readers
        if batch.format == "labels" and not (batch.spans.num_rows or batch.events.num_rows or _has_exports(result)):
            result.label_columns = batch.label_columns
            check_columns(batch, job.scores, result.file.is_vouched_for)
        redact(batch, job.mask_rules, self.masked)
        self._keep_out_erased(batch, result)
        writers["raw_spans"].write(_stamped(batch.spans, result.load_id, job.loaded_at))
        writers["raw_events"].write(_stamped(batch.events, result.load_id, job.loaded_at))
        if batch.labels.num_rows:
            result.labels = pa.concat_tables([result.labels, batch.labels])
        result.spans += batch.spans.num_rows
        result.events += batch.events.num_rows
        result.rejects += batch.rejects
        result.bookmark = batch.bookmark
        if batch.is_cut_off:
            result.status = "cut_off"

    def _keep_out_erased(self, batch: Batch, result: FileResult) -> None:
        def kept(rows: pa.Table, table: str) -> pa.Table:
            are_erased = which_are_erased(rows, table, self.job.store, self.job.erasures, self.limits)
            result.erased += int(are_erased.sum())
            return rows.filter(~are_erased) if are_erased.any() else rows

        batch.spans = kept(batch.spans, "raw_spans")
        batch.events = kept(batch.events, "raw_events")
        batch.labels = kept(batch.labels, "raw_labels")

    def _finish(self, result: FileResult) -> None:
        if result.format == "archive" and all(one.status == "skipped" and not one.reason for one in result.members):
            raise NotAnExport("nothing in it is an export or a label file")
        if result.status == "cut_off" and result.file.has_stopped_growing:
            result.status = "loaded"
            result.reject("end", "It ends in the middle of a record or an array, and has stopped growing.")
        if not result.label_count:
            return
        places, digests = result.labels["place"].to_pylist(), result.labels["digest"].to_pylist()
        if _has_exports(result):
            reason = "not a span, and labels need a file of their own"
            result.rejects += [Reject(place, reason, digest) for place, digest in zip(places, digests, strict=True)]
            result.labels = result.labels.slice(0, 0)
        else:
            result.labels = with_scales_checked(result.labels, self.job.scores)


def _has_exports(result: FileResult) -> bool:
    return bool(result.spans or result.events)


def _on_disk(location: str, limits: Limits, stack: ExitStack) -> str:
    if location.startswith(S3_SCHEME):
        from spanhouse.pipeline.load.s3 import downloaded

        return stack.enter_context(downloaded(location, limits.spill_folder))
    with Path(location).open("rb"):
        return location


def _stamped(rows: pa.Table, load_ids: int | np.ndarray, loaded_at: datetime) -> pa.Table:
    load_id, time_loaded = LOAD_COLUMNS
    rows = rows.append_column(load_id, pa.array(np.full(rows.num_rows, load_ids, np.int64)))
    return rows.append_column(time_loaded, pa.repeat(pa.scalar(loaded_at, time_loaded.type), rows.num_rows))

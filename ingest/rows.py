"""Where readers put what they read, record by record, until it is handed over as batches."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol

from . import ids, limits, values
from .bookmarks import Bookmark
from .errors import TOO_DEEP, UNRECOGNISED, BadRecord, NotAnExport, Reject, UnreadableFile
from .origins import Origin
from .shapes import as_number
from .values import Record, json_object, text

if TYPE_CHECKING:
    import pyarrow as pa

# In the order of the columns of its schema.
Row = tuple[Any, ...]


@dataclass
class SpanEvent:
    time_ns: int | None
    name: Any
    attributes: Record


@dataclass
class Link:
    trace_id: Any
    span_id: Any
    trace_state: Any
    attributes: Record


@dataclass
class Span:
    """A span with its ids, enums and text still as the export spelled them."""

    trace_id: Any
    span_id: Any
    parent_span_id: Any
    name: Any
    start_ns: int | None
    end_ns: int | None
    kind: Any = 0
    status_code: Any = 0
    status_message: Any = None
    attributes: Record = field(default_factory=dict)
    resource: Record = field(default_factory=dict)
    scope_name: Any = None
    scope_version: Any = None
    scope_attributes: Record = field(default_factory=dict)
    events: list[SpanEvent] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    trace_state: Any = None
    flags: Any = 0
    dropped_attributes: Any = 0
    dropped_events: Any = 0
    dropped_links: Any = 0


class Transcript(Protocol):
    def read(self, record: Record) -> None: ...

    def finish(self) -> None: ...


class Rows:
    """The rows of one file that have not been handed over yet."""

    def __init__(self, origin: Origin | None = None) -> None:
        self.origin = origin or Origin()
        # The reader of this file, if it is one that must remember earlier records.
        self.transcript: Transcript | None = None
        # None until a reader has recognised a record.
        self.format: str | None = None
        # The names of all the formats met, since a file may mix them.
        self.readers: set[str] = set()
        self.is_cut_off = False
        self.label_columns: set[str] = set()
        self.nested_columns: set[str] = set()
        # Only a reader that can begin between any two records moves it.
        self.bookmark = Bookmark()
        self.final_bookmark: Bookmark | None = None
        self.is_program_output = False
        self._label_count = 0
        self._resource: Record = {}
        self._resource_text: str | None = None
        self.clear()

    def clear(self) -> None:
        self.input_bytes = self._repeated_bytes = 0
        self._spans: list[Row] = []
        # In the file's order: runs of rows, and the tables that a reader made itself.
        self.span_parts: list[list[Row] | pa.Table] = [self._spans]
        self.events: list[Row] = []
        self.labels: list[Row] = []
        self._rejects: list[Reject] = []
        self._strays: list[Reject] = []

    def recognise(self, format_name: str) -> None:
        self.format = self.format or format_name
        self.readers.add(format_name)

    def begin_transcript(self, reader: Transcript) -> Transcript:
        """Any records before this that no format knew are its own, of kinds that it would pass over."""
        self.transcript, self._strays = reader, []
        self.readers.discard(UNRECOGNISED)
        return reader

    def keep_bookmark(self) -> None:
        """Unless what a later record means depends on the earlier ones."""
        has_state = self.is_program_output or self.label_columns or self.transcript
        if self.format in self.readers and self.bookmark.byte and not has_state:
            self.final_bookmark = replace(self.bookmark, format=self.format)

    def note_unrecognised(self) -> None:
        if not self.is_program_output:
            self.readers.add(UNRECOGNISED)

    def recognise_program_output(self, format_name: str) -> None:
        """The records lie among whatever else a program printed, which is neither a label nor a reject."""
        if not self.is_program_output:
            self.format, self.labels, self.is_program_output = format_name, [], True
            self.readers = {format_name}

    def add_span(self, span: Span) -> None:
        # Neighbours usually share one resource, which is then encoded once.
        if span.resource is not self._resource:
            self._resource, self._resource_text = span.resource, json_object(span.resource)
        shared = (
            self._resource_text,
            text(span.scope_name),
            text(span.scope_version),
            json_object(span.scope_attributes),
        )
        self._repeated_bytes += sum(len(part) for part in shared if part)
        if self._repeated_bytes > limits.MAX_REPEATED_BYTES_PER_BATCH:
            raise UnreadableFile("a very large resource or scope is shared by very many spans. Shorten its attributes.")
        self._spans.append(_span_row(span, [part or None for part in shared]))

    def add_span_table(self, table: pa.Table) -> None:
        self._spans = []
        self.span_parts += [table, self._spans]

    def add_event(
        self, trace_id: Any, span_id: Any, time_ns: int | None, name: Any, attributes: Record, body: Any = None
    ) -> None:
        owner = ids.trace_id(trace_id), ids.span_id(span_id)
        body_text = None if body is None else values.json_text(body)
        self.events.append((*owner, time_ns, text(name) or None, json_object(attributes), body_text))

    def add_evaluation(
        self, trace_id: Any, span_id: Any, time_ns: int | None, name: Any, score: Any, label: Any, session: Any = None
    ) -> None:
        """A product's score, assessment or annotation, in the form of OpenTelemetry's evaluation event."""
        attributes: Record = {"gen_ai.evaluation.name": text(name)}
        if score is not None and score != "":
            attributes["gen_ai.evaluation.score.value"] = as_number(score)
        if label is not None and label != "":
            attributes["gen_ai.evaluation.score.label"] = text(label)
        if session:
            attributes["gen_ai.conversation.id"] = text(session)
        self.add_event(trace_id, span_id, time_ns, "gen_ai.evaluation.result", attributes)

    def add_label(
        self, labelled_at_us: int | None, cells: Mapping[str, str], record: Record, place: str, is_score_a_number: bool
    ) -> None:
        self._label_count += 1
        digest = _digest(record, f"label {self._label_count}")
        self.labels.append((self._label_count, labelled_at_us, list(cells.items()), digest, place, is_score_a_number))

    def reject(self, position: str, reason: str, content: Any) -> None:
        self._set_aside(self._rejects, position, reason, content)

    def stray(self, position: str, reason: str, content: Any) -> None:
        """Something that is no record at all: a reject, except in a program's output, where it is expected."""
        if not self.is_program_output:
            self._set_aside(self._strays, position, reason, content)

    def _set_aside(self, rejects: list[Reject], position: str, reason: str, content: Any) -> None:
        if len(rejects) >= limits.MAX_REJECTS_PER_BATCH:
            if self.format is None:
                raise NotAnExport
            raise UnreadableFile(
                f"more than {limits.MAX_REJECTS_PER_BATCH:,} records close together cannot be read, starting with "
                f"{rejects[0].position}: {rejects[0].reason}. Export the file again."
            )
        rejects.append(Reject(position, reason, _digest(content, position)))

    @contextmanager
    def guard(self, position: str, record: Any) -> Iterator[None]:
        """Turn a bad record into a reject, so that its neighbours load."""
        try:
            yield
        except BadRecord as error:
            self.reject(position, str(error), record)
        except RecursionError:
            self.reject(position, TOO_DEEP, record)

    @property
    def rejects(self) -> list[Reject]:
        return self._rejects if self.is_program_output else self._rejects + self._strays

    @property
    def has_broken_records(self) -> bool:
        return self.is_cut_off or bool(self._rejects)

    @property
    def is_full(self) -> bool:
        return self.input_bytes > limits.BATCH_BYTES - limits.PIECE_BYTES // 2


def _span_row(span: Span, resource_and_scope: list[str | None]) -> Row:
    trace_id, span_id = ids.trace_id(span.trace_id), ids.span_id(span.span_id)
    if trace_id is None or span_id is None:
        raise BadRecord(f"the span has no {'span' if trace_id else 'trace'} id")
    if span.start_ns is None:
        raise BadRecord("the span has no start time")
    attributes, types = values.typed_texts(span.attributes)
    return (
        trace_id,
        span_id,
        ids.span_id(span.parent_span_id),
        text(span.name),
        values.span_kind(span.kind),
        span.start_ns,
        values.integer(span.end_ns, "the end time") or span.start_ns,
        values.status_code(span.status_code),
        text(span.status_message) or None,
        attributes,
        types,
        *resource_and_scope,
        [(event.time_ns or 0, text(event.name), json_object(event.attributes)) for event in span.events],
        values.json_text([_link_object(link) for link in span.links]) if span.links else None,
        text(span.trace_state) or None,
        values.integer(span.flags, "flags"),
        values.integer(span.dropped_attributes, "a dropped count"),
        values.integer(span.dropped_events, "a dropped count"),
        values.integer(span.dropped_links, "a dropped count"),
    )


def _link_object(link: Link) -> Record:
    return {
        "trace_id": ids.trace_id(link.trace_id),
        "span_id": ids.span_id(link.span_id),
        "trace_state": text(link.trace_state) or None,
        "attributes": link.attributes or None,
    }


def _digest(content: Any, position: str) -> str:
    try:
        spelled = content if isinstance(content, bytes) else ascii(content).encode()
    except (RecursionError, ValueError):
        spelled = position.encode()
    return hashlib.sha256(spelled).hexdigest()[:32]

"""Arize Phoenix: span dataframes, spans from its UI and REST API, and annotations."""

import re
from collections.abc import Iterator
from typing import Any

from .. import values
from ..cells import decoded, nested, nested_object
from ..containers.declarations import RecordFormat
from ..errors import BadRecord
from ..rows import Rows, Span
from ..shapes import as_object
from ..times import instant_ns
from ..values import Record, first
from . import span_table

# OpenInference sends these as JSON text. Phoenix parses them, and its REST API then flattens them.
_JSON_KEY = re.compile(r"(metadata|tool\.parameters|llm\.prompt_template\.variables|.*\.document\.metadata)(?:\.(.+))?")
_ANNOTATION_KEY = re.compile(r"((?:trace\.)?annotations\.\d+)\.annotation\.(\w+)")
_PYTHON_COLLECTION = re.compile(r"\[?\{'|\['|\[\]$|\{\}$")
_CSV_SCALAR = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{1,20})?|True|False", re.ASCII)


def matches(record: Record) -> bool:
    return _is_annotation(record) or _is_span(record) or _is_otlp_style_span(record)


def _is_span(record: Record) -> bool:
    has_ids = "context.trace_id" in record or "context" in record
    return has_ids and record.keys() >= {"span_kind", "start_time"}


def _is_otlp_style_span(record: Record) -> bool:
    """From the REST API's `spans/otlpv1`."""
    pairs = record.get("attributes")
    return (
        "start_time_unix_nano" in record
        and isinstance(pairs, list)
        and any(isinstance(pair, dict) and pair.get("key") == "openinference.span.kind" for pair in pairs)
    )


def _is_annotation(record: Record) -> bool:
    return "annotator_kind" in record and ("annotation_name" in record or "name" in record)


def read(record: Record, position: str, rows: Rows) -> None:
    if _is_annotation(record):
        _read_annotation(record, rows)
        return
    columns = {key: cell for key, cell in record.items() if key.startswith("attributes.")}
    span = span_table.span({key: cell for key, cell in record.items() if key not in columns and key != "span_kind"})
    for column, cell in columns.items():
        key = column.removeprefix("attributes.")
        if cell != "":
            span.attributes[key] = _column_value(key, cell)
    span.attributes = _regrouped(dict(_flattened(span.attributes, "")))
    span.attributes = span_table.plain_attributes(record) | span.attributes
    if record.get("span_kind") not in (None, "", "UNKNOWN"):
        span.attributes.setdefault("openinference.span.kind", record["span_kind"])
    rows.add_span(span)
    _read_inline_annotations(span, rows)


def _column_value(key: str, cell: Any) -> Any:
    """Undo what pandas did to a value on its way to a CSV cell."""
    if not isinstance(cell, str) or key.endswith((".value", ".id", "_id")):
        return cell
    if _PYTHON_COLLECTION.match(cell) or _CSV_SCALAR.fullmatch(cell):
        try:
            return nested(cell)
        except BadRecord:
            # Messages that cannot be read would leave the call looking as if it had none.
            if key.startswith("llm."):
                raise
    return cell


def _flattened(attributes: Record, prefix: str) -> Iterator[tuple[str, Any]]:
    """Back to OpenInference's dotted, indexed keys. Nulls are only gaps in a column."""
    for name, value in attributes.items():
        key = prefix + name
        if value is None:
            continue
        if _JSON_KEY.fullmatch(key):
            yield key, _without_gaps(value)
        elif isinstance(value, dict):
            yield from _flattened(value, f"{key}.")
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            yield from _flattened({str(index): item for index, item in enumerate(value)}, f"{key}.")
        else:
            yield key, values.whole_if_possible(value)


def _without_gaps(value: Any) -> Any:
    """Parquet gives every row's object the keys of all the others."""
    if isinstance(value, dict):
        return {key: _without_gaps(item) for key, item in value.items() if item is not None}
    return values.whole_if_possible(value)


def _regrouped(attributes: Record) -> Record:
    result: Record = {}
    groups: dict[str, Record] = {}
    for key, value in attributes.items():
        match = _JSON_KEY.fullmatch(key)
        if match and match[2]:
            # A dot marks nesting, except in metadata, where users write keys such as `run.design`.
            *path, name = [match[2]] if match[1] == "metadata" else match[2].split(".")
            members = groups.setdefault(match[1], {})
            for step in path:
                members = as_object(members.setdefault(step, {}))
            members[name] = value
        elif match and isinstance(whole := decoded(value), dict):
            groups.setdefault(key, {}).update(whole)
        else:
            result[key] = value
    return result | {key: values.json_text(members) for key, members in groups.items() if members}


def _read_annotation(record: Record, rows: Rows) -> None:
    ids = first(record, "trace_id", "context.trace_id"), first(record, "span_id", "context.span_id")
    session_id = first(record, "session_id", "session.id") if ids == (None, None) else None
    if ids == (None, None) and not session_id:
        raise BadRecord("the annotation names no span: save the dataframe with its index, or call reset_index() first")
    result = nested_object(record.get("result"))
    score = first(result | record, "result.score", "score")
    label = first(result | record, "result.label", "label")
    time_ns = instant_ns(first(record, "updated_at", "created_at"))
    rows.add_evaluation(*ids, time_ns, first(record, "annotation_name", "name"), score, label, session_id)


def _read_inline_annotations(span: Span, rows: Rows) -> None:
    """A download from the UI carries annotations as attributes."""
    annotations: dict[str, Record] = {}
    for key, value in span.attributes.items():
        if match := _ANNOTATION_KEY.fullmatch(key):
            annotations.setdefault(match[1], {})[match[2]] = value
    for prefix, fields in annotations.items():
        span_id = None if prefix.startswith("trace.") else span.span_id
        rows.add_evaluation(span.trace_id, span_id, None, fields.get("name"), fields.get("score"), fields.get("label"))


FORMAT = RecordFormat(
    name="Phoenix",
    version=3,
    description="Phoenix spans and annotations",
    telltales=(r"(context\.)?(trace|span)_id", "annotator"),
    matches=matches,
    read=read,
)

"""Langfuse's trace downloads and SDK dumps, and its observation, score and trace tables."""

import re
from functools import lru_cache
from typing import Any

from .. import values
from ..cells import decoded, nested_list, nested_object
from ..containers.declarations import RecordFormat
from ..rows import Rows, Span
from ..shapes import as_key, as_object, as_text, required
from ..times import SECOND, instant_ns
from ..values import Record, first

# Tells staging that the usage buckets exclude one another, whatever first emitted the span.
SCOPE_NAME = "langfuse.export"

_LEGACY_USAGE = {
    "input": ("prompt_tokens", "input_usage"),
    "output": ("completion_tokens", "output_usage"),
    "total": ("total_tokens", "total_usage"),
}
_CONTEXT_ATTRIBUTES = {
    "session_id": "session.id",
    "user_id": "user.id",
    "trace_name": "langfuse.trace.name",
    "release": "langfuse.release",
    "environment": "langfuse.environment",
}
# In a batch export any other column that holds a list is a score. Text such as a user id may look like a list in CSV.
_NOT_SCORES = {"input", "output", "metadata", "name", "tags", "comments", "scores", "status_message"}
_NOT_SCORES |= {"id", "user_id", "session_id", "release", "version", "environment"}
# The further lists of the observation table, such as `traceTags` and `toolCalls`.
_OBSERVATION_LIST = re.compile(r"(trace|tool)[A-Z]")


@lru_cache(maxsize=4096)
def _snake_case(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower()


def matches(record: Record) -> bool:
    keys = set(map(_snake_case, record))
    return _is_document(keys) or _is_observation(keys) or _is_score(keys) or _is_trace(keys)


def _is_document(keys: set[str]) -> bool:
    return "observations" in keys and ("trace" in keys or keys >= {"id", "timestamp"})


def _is_observation(keys: set[str]) -> bool:
    return keys >= {"id", "trace_id", "start_time"} and (
        "parent_observation_id" in keys or ("type" in keys and not keys.isdisjoint(("project_id", "level")))
    )


def _is_score(keys: set[str]) -> bool:
    names_its_subject = not keys.isdisjoint(("trace_id", "session_id"))
    return names_its_subject and keys >= {"name", "value"} and not keys.isdisjoint(("data_type", "observation_id"))


def _is_trace(keys: set[str]) -> bool:
    return keys >= {"id", "timestamp", "session_id", "user_id", "tags", "release"}


def read(record: Record, position: str, rows: Rows) -> None:
    fields = _fields(record)
    keys = set(fields)
    if _is_document(keys):
        _read_document(fields, position, rows)
    elif _is_observation(keys):
        rows.add_span(_span(fields, {}, is_top=False))
        if "traceName" in record:
            columns = {column: cell for column, cell in record.items() if not _OBSERVATION_LIST.match(column)}
            _read_score_columns(columns, fields["trace_id"], fields["id"], rows)
    elif _is_score(keys):
        _read_score(fields, rows)
    else:
        _read_trace_row(fields, rows)
        _read_score_columns(record, fields["id"], None, rows)


def _fields(record: Record) -> Record:
    """The record under snake_case names, since exports use either case and SDK dumps mix them."""
    # Some CSV exports write every cell as JSON, quotation marks included.
    is_encoded = str(record.get("id")).startswith('"')
    fields: Record = {}
    for key, value in record.items():
        if fields.get(name := _snake_case(key)) is None:
            fields[name] = decoded(value) if is_encoded else value
    return fields


def _read_document(document: Record, position: str, rows: Rows) -> None:
    trace = _fields(as_object(document["trace"])) if document.get("trace") else document
    # A download lists each observation twice, and one copy may lack its input, output and metadata.
    observations: dict[Any, Record] = {}
    for number, item in enumerate(_listed("observations", trace, document), 1):
        with rows.guard(f"{position}, observation {number}", item):
            own_id = as_key(required(as_object(item), "id"))
            fields = {key: value for key, value in _fields(item).items() if value not in (None, "", "{}", {})}
            observations[own_id] = observations.get(own_id, {"trace_id": trace.get("id")}) | fields
    for number, observation in enumerate(observations.values(), 1):
        with rows.guard(f"{position}, observation {number}", observation):
            is_top = as_key(observation.get("parent_observation_id") or "") not in observations
            rows.add_span(_span(observation, trace, is_top))
    for number, score in enumerate(_listed("scores", trace, document), 1):
        with rows.guard(f"{position}, score {number}", score):
            _read_score({"trace_id": trace.get("id")} | _fields(as_object(score)), rows)
    if not observations:
        _read_trace_row(trace, rows)


def _listed(key: str, trace: Record, document: Record) -> list[Any]:
    items = nested_list(trace.get(key)) + ([] if trace is document else nested_list(document.get(key)))
    # The API's list of traces gives only ids here.
    return [item for item in items if not isinstance(item, str)]


def _span(observation: Record, trace: Record, is_top: bool) -> Span:
    attributes, resource, metadata = _split_metadata(observation.get("metadata"))
    inherited = _trace_attributes(trace) if is_top else {}
    own = {
        "type": values.text(observation.get("type")).lower(),
        "model.name": first(observation, "model", "provided_model_name"),
        "model.parameters": decoded(observation.get("model_parameters")) or None,
        "input": _content(observation.get("input")),
        "output": _content(observation.get("output")),
        "usage_details": _usage(observation) or None,
        "cost_details": decoded(observation.get("cost_details")) or None,
        "metadata": metadata or None,
    }
    own = {f"langfuse.observation.{key}": value for key, value in own.items() if value is not None and value != ""}
    first_token_ns, start_ns = (instant_ns(observation.get(key)) for key in ("completion_start_time", "start_time"))
    if first_token_ns and start_ns:
        own["gen_ai.response.time_to_first_chunk"] = (first_token_ns - start_ns) / SECOND
    return Span(
        trace_id=observation.get("trace_id"),
        span_id=observation.get("id"),
        parent_span_id=first(observation, "parent_observation_id"),
        name=observation.get("name"),
        start_ns=start_ns,
        end_ns=instant_ns(observation.get("end_time")),
        status_code=values.STATUS_ERROR if str(observation.get("level")).upper().endswith("ERROR") else 0,
        status_message=observation.get("status_message"),
        attributes=inherited | _context(observation) | _attribute_like(metadata) | attributes | own,
        resource=resource or _split_metadata(trace.get("metadata"))[1],
        scope_name=SCOPE_NAME,
    )


def _split_metadata(cell: Any) -> tuple[Record, Record, Any]:
    """The OpenTelemetry attributes and resource that Langfuse files under metadata, and the rest."""
    metadata = decoded(decoded(cell))
    if not isinstance(metadata, dict):
        return {}, {}, metadata
    restored: dict[str, Record] = {"attributes": {}, "resourceAttributes": {}}
    rest = {}
    for key, value in metadata.items():
        group, _, name = key.partition(".")
        if group in restored and name:
            restored[group][name] = value
        elif group in restored and isinstance(members := decoded(value), dict):
            restored[group] |= members
        else:
            rest[key] = value
    return restored["attributes"], restored["resourceAttributes"], rest


def _attribute_like(metadata: Any) -> Record:
    items = metadata.items() if isinstance(metadata, dict) else ()
    return {
        key: value
        for key, value in items
        if ("." in key and not key.startswith("scope.")) or key.startswith("langgraph_")
    }


def _context(fields: Record) -> Record:
    return {attribute: fields[key] for key, attribute in _CONTEXT_ATTRIBUTES.items() if fields.get(key)}


def _trace_attributes(trace: Record) -> Record:
    metadata = _split_metadata(trace.get("metadata"))[2]
    attributes = _attribute_like(metadata)
    # The caller's own keys, such as a tenant, under the names that Langfuse's SDK gives them on a span.
    for key, value in metadata.items() if isinstance(metadata, dict) else ():
        if "." not in key and key not in attributes and isinstance(value, str | int | float):
            attributes[f"langfuse.trace.metadata.{key}"] = value
    # An observation has a version too, but that is its own and not the application's.
    if trace.get("version"):
        attributes["langfuse.version"] = trace["version"]
    return _context(trace | {"trace_name": trace.get("name")}) | attributes


def _content(value: Any) -> Any:
    """Input and output are JSON text, which some exports encode a second time."""
    return decoded(value) if isinstance(value, str) and value.startswith('"') else value


def _usage(observation: Record) -> Record:
    buckets = nested_object(observation.get("usage_details")) or nested_object(
        observation.get("provided_usage_details")
    )
    if not any(count is not None for count in buckets.values()):
        legacy = nested_object(observation.get("usage"))
        buckets = {bucket: legacy.get(bucket) or first(observation, *keys) for bucket, keys in _LEGACY_USAGE.items()}
        # These fields are 0 where nothing was measured, and may count characters or seconds.
        unit = as_text(legacy.get("unit") or observation.get("unit") or "TOKENS")
        if not unit.upper().endswith("TOKENS") or not any(decoded(count) for count in buckets.values()):
            return {}
    counts = {bucket: decoded(count) for bucket, count in buckets.items()}
    return {
        bucket: values.whole_if_possible(count) for bucket, count in counts.items() if isinstance(count, int | float)
    }


def _read_score(score: Record, rows: Rows) -> None:
    is_of_trace = bool(first(score, "trace_id", "observation_id"))
    session_id = None if is_of_trace else first(score, "session_id")
    # The score of a dataset run belongs to no trace and no conversation.
    if not (is_of_trace or session_id):
        return
    # A category's number is only its place in a list.
    has_number = str(score.get("data_type")).upper().rpartition(".")[2] not in ("CATEGORICAL", "TEXT", "CORRECTION")
    judged = score.get("trace_id"), score.get("observation_id")
    value = score.get("value") if has_number else None
    time_ns = instant_ns(score.get("timestamp"))
    rows.add_evaluation(*judged, time_ns, required(score, "name"), value, score.get("string_value"), session_id)


def _read_score_columns(columns: Record, trace_id: Any, span_id: Any, rows: Rows) -> None:
    """A batch export has a column for each score's name, which lists its numbers or its labels."""
    for column, cell in columns.items():
        if _snake_case(column) in _NOT_SCORES:
            continue
        for value in scores if isinstance(scores := decoded(cell), list) else []:
            if isinstance(value, str | int | float):
                score, label = (None, value) if isinstance(value, str) else (value, None)
                rows.add_evaluation(trace_id, span_id, None, column, score, label)


def _read_trace_row(trace: Record, rows: Rows) -> None:
    """A trace without its observations has no span to carry its attributes, so they travel as an event."""
    if attributes := _trace_attributes(trace):
        rows.add_event(required(trace, "id"), None, instant_ns(trace.get("timestamp")), "langfuse.trace", attributes)


FORMAT = RecordFormat(
    name="Langfuse",
    version=4,
    description="Langfuse downloads and tables",
    telltales=("(trace|session)_?id", "observations"),
    matches=matches,
    read=read,
)

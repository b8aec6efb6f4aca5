"""LangSmith's runs and feedback: from its API, its bulk exports, and the posts and patches that its SDKs send.

What LangSmith calls a run is a span. Its attributes are named as LangSmith's own OpenTelemetry exporter names them.

A `post` is stored as an event, and its `patch` as the span. Staging joins the two in any order and across files, and
a run that never ended is not taken for a finished one.
"""

import re
from typing import Any

from .. import values
from ..cells import decoded, nested, nested_list, nested_object, nested_objects
from ..containers.declarations import RecordFormat
from ..errors import BadRecord
from ..rows import Rows, Span
from ..shapes import as_number, as_object, as_text
from ..times import SECOND, instant_ns
from ..values import Record, first, inside

SCOPE_NAME = "langsmith.export"
# OpenTelemetry's event for attributes that travel apart from their span, and may come before or after it.
_DETAILS_EVENT = "gen_ai.client.inference.operation.details"
# One step of `dotted_order`, which leads from the root to the run: when it started, and its id.
_STEP = re.compile(r"(\d{8}T\d{6})(\d{0,9})Z(.+)", re.ASCII)
_ERROR_TYPE = re.compile(r"[\w.]+(?=[(:])")
_TRACEBACK = "Traceback (most recent call last)"
_USAGE_NAMES = {
    "input_tokens": ("input_tokens", "prompt_tokens", "promptTokens"),
    "output_tokens": ("output_tokens", "completion_tokens", "completionTokens"),
    "total_tokens": ("total_tokens", "totalTokens"),
    "input_token_details": ("input_token_details", "prompt_token_details"),
    "output_token_details": ("output_token_details", "completion_token_details"),
    "cache_read.input_tokens": ("cache_read_input_tokens",),
    "cache_write.input_tokens": ("cache_creation_input_tokens",),
}


def matches(record: Record) -> bool:
    return _is_run(record) or _is_feedback(record)


def _is_run(record: Record) -> bool:
    if "span_id" in record or record.keys().isdisjoint(("id", "run_id")):
        return False
    is_patch = record.get("operation") == "patch"
    return is_patch or "dotted_order" in record or record.keys() >= {"run_type", "start_time"}


def _is_feedback(record: Record) -> bool:
    return record.keys() >= {"run_id", "key", "score"} and not record.keys().isdisjoint(("id", "feedback_source"))


def read(record: Record, position: str, rows: Rows) -> None:
    if _is_run(record):
        _read_run(record, position, rows)
    elif first(record, "run_id"):  # Feedback on a whole experiment has none.
        label = record.get("value") if isinstance(record.get("value"), str) else None
        time_ns = instant_ns(first(record, "modified_at", "created_at"))
        rows.add_evaluation(record.get("trace_id"), record["run_id"], time_ns, record["key"], record["score"], label)


def _read_run(run: Record, position: str, rows: Rows) -> None:
    run = _as_first_api(run)
    run = run | {column: _marked_first(nested(run.get(column))) for column in ("inputs", "outputs")}
    span = _span(run)
    if _has_ended(run):
        rows.add_span(span)
    else:
        # As in OpenTelemetry, there is no span until it ends. Its patch may be in any file, or never come.
        rows.add_event(span.trace_id, span.span_id, span.start_ns, _DETAILS_EVENT, span.attributes)
    _read_feedback_stats(nested_object(run.get("feedback_stats")), span, rows)
    for number, child in enumerate(nested_objects(run.get("child_runs")), 1):
        with rows.guard(where := f"{position}, child {number}", child):
            _read_run({"trace_id": span.trace_id, "parent_run_id": span.span_id} | child, where, rows)


def _as_first_api(run: Record) -> Record:
    """The second API gives types and statuses in capitals, calls a session a project, and lists a run's ancestors."""
    words = {column: run[column].lower() for column in ("run_type", "status") if isinstance(run.get(column), str)}
    renamed = {"session_id": first(run, "session_id", "project_id")}
    if not first(run, "parent_run_id", "dotted_order") and (ancestors := nested_list(run.get("parent_run_ids"))):
        renamed["parent_run_id"] = ancestors[-1]
    return run | words | renamed


def _marked_first(value: Any, depth: int = 4) -> Any:
    """Staging knows LangChain's messages by their first key, `lc`, and LangSmith sorts keys."""
    if isinstance(value, dict) and "lc" in value:
        return {"lc": value["lc"]} | value
    if depth and isinstance(value, dict):
        return {key: _marked_first(member, depth - 1) for key, member in value.items()}
    if depth and isinstance(value, list):
        return [_marked_first(member, depth - 1) for member in value]
    return value


def _has_ended(run: Record) -> bool:
    if run.get("end_time") or run.get("error") or run["outputs"]:
        return True
    # A bulk export may leave out the column of ends. Only the server counts tokens, so this is no post.
    return "end_time" not in run and run.get("status") != "pending" and ("status" in run or "prompt_tokens" in run)


def _span(run: Record) -> Span:
    steps = [step for part in as_text(run.get("dotted_order") or "").split(".") if (step := _STEP.fullmatch(part))]
    own_id = first(run, "id", "run_id")
    parent_id = first(run, "parent_run_id") or (steps[-2][3] if len(steps) > 1 else None)
    trace_id = first(run, "trace_id") or (steps[0][3] if steps else None if parent_id else own_id)
    # An older SDK's patch does not repeat the start.
    start_ns = instant_ns(first(run, "start_time") or (f"{steps[-1][1]}.{steps[-1][2] or 0}" if steps else None))
    if not own_id or not trace_id or start_ns is None:
        raise BadRecord("the run lacks its id, trace id or start time, and has no dotted_order to give them")
    extra = nested_object(run.get("extra"))
    metadata = nested_object(extra.get("metadata") or run.get("metadata"))
    attributes = _attributes(run, extra, metadata) | _call_attributes(run, extra, metadata, start_ns)
    if parent_id is None:
        attributes |= {key: value for key, value in _root_attributes(run, metadata).items() if key not in metadata}
    message, _, stack = values.text(run.get("error")).partition(_TRACEBACK)
    if error_type := _ERROR_TYPE.match(message):
        attributes["error.type"] = error_type[0]
    attributes["exception.stacktrace"] = stack and _TRACEBACK + stack
    return Span(
        trace_id=trace_id,
        span_id=own_id,
        parent_span_id=parent_id,
        name=run.get("name"),
        start_ns=start_ns,
        end_ns=instant_ns(run.get("end_time")),
        status_code=values.STATUS_ERROR if run.get("error") or run.get("status") == "error" else 0,
        status_message=message.strip(),
        attributes={key: value for key, value in attributes.items() if value not in (None, "", {}, [])},
        scope_name=SCOPE_NAME,
    )


def _attributes(run: Record, extra: Record, metadata: Record) -> Record:
    return {
        "langsmith.span.kind": run.get("run_type"),
        "langsmith.span.tags": nested_list(run.get("tags")),
        "langsmith.trace.name": run.get("name"),
        "langsmith.metadata.thread_id": run.get("thread_id"),
        "langsmith.metadata.ls_run_status": "interrupted" if run.get("status") == "interrupted" else None,
        "gen_ai.tool.name": run.get("name") if run.get("run_type") == "tool" else None,
        "gen_ai.tool.call.id": extra.get("tool_call_id"),
        "input.value": _unwrapped(run["inputs"], "input"),
        "output.value": _unwrapped(run["outputs"], "output"),
    } | {f"langsmith.metadata.{key}": value for key, value in metadata.items()}


def _unwrapped(content: Any, key: str) -> Any:
    """LangSmith keeps only objects, so any other value is put in one. A completion model is sent a batch of one."""
    if isinstance(content, dict) and content.keys() == {key}:
        return content[key]
    if isinstance(content, dict) and content.keys() == {"prompts"}:
        return inside(content, "prompts", 0)
    return content


def _root_attributes(run: Record, metadata: Record) -> Record:
    # LangSmith's session is a project or an experiment, never a conversation.
    session = first(run, "session_name", "session_id")
    attributes = {
        "langsmith.trace.session_name": run.get("session_name"),
        "langsmith.trace.session_id": run.get("session_id"),
    }
    if "reference_run_id" in metadata or session == "evaluators":
        return attributes | {"langsmith.span.kind": "evaluator"}
    if not (example := run.get("reference_example_id")):
        project = run.get("session_name") or first(metadata, "LANGSMITH_PROJECT", "LANGCHAIN_PROJECT") or session
        return attributes | {"service.name": project}
    # Each of LangSmith's experiments tries one design. They must share a workload and an experiment to be compared.
    facts = {"run.workload": "langsmith", "run.experiment": "evaluation", "run.design": session, "run.task_id": example}
    return attributes | facts


def _call_attributes(run: Record, extra: Record, metadata: Record, start_ns: int) -> Record:
    outputs = run["outputs"]
    # An older SDK's patch does not repeat the type, so only a model's reply tells it.
    is_reply = inside(outputs, "generations") or inside(outputs, "model") or "ls_model_name" in metadata
    # A chain repeats the tokens and the cost of all that is below it.
    if (run.get("run_type") or ("llm" if is_reply else None)) not in ("llm", "embedding"):
        return {}
    parameters = dict(nested_object(extra.get("invocation_params")))
    first_token_ns = instant_ns(run.get("first_token_time"))
    cost = first(run, "total_cost") or inside(metadata, "usage_metadata", "total_cost")
    return {
        "gen_ai.request.model": metadata.get("ls_model_name") or first(parameters, "model", "model_name", "model_id"),
        "gen_ai.tool.definitions": parameters.pop("tools", None),
        "llm.invocation_parameters": parameters,
        "gen_ai.response.time_to_first_chunk": first_token_ns and (first_token_ns - start_ns) / SECOND,
        # LangSmith gives 0 for a model that it has no price for.
        "gen_ai.usage.total_cost": as_number(cost or 0) or None,
    } | _usage(run, outputs, metadata)


def _usage(run: Record, outputs: Any, metadata: Record) -> Record:
    message = inside(outputs, "generations", 0, 0, "message")
    reports = (
        metadata.get("usage_metadata"),
        inside(outputs, "usage_metadata"),
        inside(message, "kwargs", "usage_metadata"),
        inside(message, "usage_metadata"),
        inside(outputs, "llm_output", "token_usage"),
        inside(outputs, "llmOutput", "tokenUsage"),
        inside(outputs, "usage"),
        run.get("token_usage"),
        # Last, as the server estimates the run's own columns where the provider gave no count.
        run,
    )
    for report in reports:
        if isinstance(report, dict) and first(report, *_USAGE_NAMES["input_tokens"]) is not None:
            usage = {name: decoded(first(report, *keys)) for name, keys in _USAGE_NAMES.items()}
            # The second API keeps the details one level down.
            usage = {name: inside(value, "raw") or value for name, value in usage.items()}
            if "cache_read_input_tokens" in report and usage["total_tokens"] is None:
                return _anthropic_usage(usage)
            return {f"gen_ai.usage.{name}": values.whole_if_possible(count) for name, count in usage.items()}
    return {}


def _anthropic_usage(usage: Record) -> Record:
    """Anthropic's own reply leaves the cache out of its input."""
    parts = ("input_tokens", "cache_read.input_tokens", "cache_write.input_tokens")
    usage["input_tokens"] = sum(values.integer(usage[part], "a count of tokens") for part in parts)
    return {f"gen_ai.usage.{name}": count for name, count in usage.items()}


def _read_feedback_stats(stats: Record, span: Span, rows: Rows) -> None:
    for name, given in stats.items():
        # Parquet gives every run the keys of all the others.
        summary = as_object(given or {})
        labels = [label for label, count in nested_object(summary.get("values")).items() if count]
        label = labels[0] if len(labels) == 1 else None
        if summary.get("avg") is not None or label:
            # A summary has no time. Of two exports of one run, that with more feedback must count as the later.
            time_ns = (span.end_ns or span.start_ns or 0) + values.integer(summary.get("n"), "a count") % SECOND
            rows.add_evaluation(span.trace_id, span.span_id, time_ns, name, summary.get("avg"), label)


FORMAT = RecordFormat(
    name="LangSmith",
    version=2,
    description="LangSmith runs and feedback",
    telltales=("run_type", "dotted_order", "run_id"),
    matches=matches,
    read=read,
)

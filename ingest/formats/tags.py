"""The span fields that Jaeger and Zipkin have no place for, and carry as tags."""

from .. import values
from ..rows import Span


def restore_fields(span: Span) -> Span:
    """Move them out of the attributes and back into the span."""
    tags = span.attributes
    if values.enum_name(str(tags.get("span.kind"))) in values.SPAN_KINDS:
        span.kind = tags.pop("span.kind")
    span.status_code = tags.pop("otel.status_code", None)
    span.status_message = tags.pop("otel.status_description", None)
    if str(tags.get("error")).lower() == "true":
        del tags["error"]
        span.status_code = values.STATUS_ERROR
    span.scope_name = tags.pop("otel.scope.name", tags.pop("otel.library.name", None))
    span.scope_version = tags.pop("otel.scope.version", tags.pop("otel.library.version", None))
    span.trace_state = tags.pop("w3c.tracestate", None)
    span.dropped_attributes = tags.pop("otel.dropped_attributes_count", None)
    span.dropped_events = tags.pop("otel.dropped_events_count", None)
    span.dropped_links = tags.pop("otel.dropped_links_count", None)
    # Jaeger's note of how the span reached it.
    tags.pop("internal.span.format", None)
    return span

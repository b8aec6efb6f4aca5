"""Readers that turn exports and label files into Arrow tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import values, vocabulary
from .bookmarks import Bookmark, checksum_of_first
from .errors import UNRECOGNISED, BadRecord, NotAnExport, Reject, UnreadableFile
from .ids import typed_trace_id_starts, typed_trace_ids
from .origins import TRANSCRIPT_SCOPE, Given, Origin
from .own_output import STORE_MARK
from .times import EARLIEST_TIME_NS

if TYPE_CHECKING:
    from .containers.appearance import appearance
    from .containers.helpers import Helpers
    from .formats.otlp.documents import any_value
    from .registry import FORMATS, read_export, read_small_exports, reader_versions
    from .schema import EVENTS, LABELS, SPANS, Batch, Member, SharedBatch

__all__ = [
    "EARLIEST_TIME_NS",
    "EVENTS",
    "FORMATS",
    "LABELS",
    "SPANS",
    "STORE_MARK",
    "TRANSCRIPT_SCOPE",
    "UNRECOGNISED",
    "BadRecord",
    "Batch",
    "Bookmark",
    "Given",
    "Helpers",
    "Member",
    "NotAnExport",
    "Origin",
    "Reject",
    "SharedBatch",
    "UnreadableFile",
    "any_value",
    "appearance",
    "checksum_of_first",
    "read_export",
    "read_small_exports",
    "reader_versions",
    "typed_trace_id_starts",
    "typed_trace_ids",
    "values",
    "vocabulary",
]


def __getattr__(name: str) -> Any:
    """Import the readers and Arrow on first use, so that a command that reads no file does not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = dict.fromkeys(("EVENTS", "LABELS", "SPANS", "Batch", "Member", "SharedBatch"), ".schema")
    modules["Helpers"] = ".containers.helpers"
    modules["any_value"] = ".formats.otlp.documents"
    modules["appearance"] = ".containers.appearance"
    return getattr(import_module(modules.get(name, ".registry"), __name__), name)

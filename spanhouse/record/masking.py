"""Keeps text out of a recording, since some frameworks have no switch for it."""

import re
from collections.abc import Sequence
from fnmatch import translate
from typing import Any

from spanhouse.credentials import MASK
from spanhouse.seeds import seed_rows

# Where span events and log records keep a message, a tool's input or its result.
_EVENT_KEYS = ("body", "content", "message", "tool_calls", "prompt", "input", "output", "response", "diff")


def text_keys() -> list[str]:
    """The keys, as patterns, under which any known convention puts prompts, replies and the content of tools."""
    fields = {row["field"] for row in seed_rows("span_fields") if row["holds"] == "text"} | {"flattened", "other_text"}
    # These tell what the cache saved, and a pause from a failure.
    fields -= {"provider_metadata", "error_message"}
    return [*(row["key"] for row in seed_rows("attribute_aliases") if row["field"] in fields), *_EVENT_KEYS]


class Masker:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._keys = re.compile("|".join(map(translate, patterns)), re.IGNORECASE)

    def mask(self, value: Any) -> None:
        """Mask the matching attributes, wherever they are in an OTLP/JSON value. A log's body answers to `body`."""
        if isinstance(value, dict):
            if "value" in value and self._keys.match(str(value.get("key"))):
                value["value"] = {"stringValue": MASK}
            if "body" in value and self._keys.match("body"):
                value["body"] = {"stringValue": MASK}
            value = list(value.values())
        if isinstance(value, list):
            for member in value:
                self.mask(member)

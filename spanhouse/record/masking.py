"""Keeps out of a recording what would be kept out of the store and, if asked, all text."""

from typing import Any

from spanhouse.ingest import values
from spanhouse.pipeline.load.masks import MaskRules, Masks
from spanhouse.pipeline.load.nested_keys import parsed
from spanhouse.record import plain
from spanhouse.record.no_text import TextRemover
from spanhouse.record.otlp import Document
from spanhouse.settings import Settings

_IDS_AND_TIMES = ("Id", "UnixNano")


class Masker:
    def __init__(self, settings: Settings, with_text: bool) -> None:
        self._masks = Masks(MaskRules.of(settings))
        # Some frameworks have no switch for their text, so leaving the switches off is not enough.
        self._remover = None if with_text else TextRemover(settings)

    def masked(self, document: Document) -> Document:
        request = plain.unpacked(document)
        if self._remover:
            request = self._remover.without_text(request)
        return plain.packed(self._of_part(request))

    def _of_part(self, part: Any) -> Any:
        """Every text is searched, whatever its field: a name, a status message, a trace state, a scope's version."""
        if isinstance(part, str):
            return self._masks.of_prose(values.text(part)).text
        if isinstance(part, list):
            return [self._of_part(item) for item in part]
        if not isinstance(part, dict):
            return part
        masked = {}
        for field, member in part.items():
            if field == "attributes":
                masked[field] = self._of_attributes(member)
            elif field == "body":
                # A log record's body answers to the key `body`.
                masked |= self._of_attributes({field: member})
            else:
                masked[field] = member if field.endswith(_IDS_AND_TIMES) else self._of_part(member)
        return masked

    def _of_attributes(self, attributes: Document) -> Document:
        return {
            self._of_part(key): self._of_value(values.text(key), value)
            for key, value in attributes.items()
            if not self._masks.drops((key,))
        }

    def _of_value(self, key: str, value: Any) -> Any:
        text = values.text(plain.as_text(value))
        masked = self._masks.of_attribute(key, text).text
        if masked == text:
            return value
        # A list or an object stays one, unless it was masked whole.
        structure = parsed(masked) if isinstance(value, list | dict) else None
        return masked if structure is None else structure

"""What becomes of one value under the `[ingest]` settings: it is dropped, masked whole, or masked in part."""

import json
import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from functools import lru_cache
from typing import Any

import re2

from spanhouse import credentials
from spanhouse.credentials import MASK
from spanhouse.pipeline.load.nested_keys import KeyPath, loose_fields, names_of, parsed

# Bounded, since keys may hold ids.
_remembering = lru_cache(maxsize=10_000)


class Masks:
    def __init__(self, drop: Sequence[str], mask: Sequence[str], keep: Sequence[str]) -> None:
        self.drops, self._masks, self._keeps = _matcher(drop), _matcher(mask), _matcher(keep)
        # A pattern can match only if its longest word is in an attribute's key, or in a key inside its text.
        self._words = [_longest_word(pattern).lower() for pattern in (*drop, *mask)]
        # A text that this does not match needs no look, unless its key does.
        in_keys = [rf"""(?i:{word})[^"']*["']\s*:""" for word in self._words]
        self.hint = re2.compile("|".join([credentials.HINT, *in_keys]).encode())
        self.names = _remembering(self._names)

    def _names(self, key: str) -> bool:
        """Whether a key is reason enough to look at its values."""
        return any(word in key.lower() for word in self._words) or credentials.is_credential_name(key)

    def of_attribute(self, key: str, text: str) -> str:
        is_kept = self._keeps((key,))
        if self._masks((key,)) or (not is_kept and credentials.is_credential(key, text)):
            return MASK
        text = self._by_settings((key,), text)
        return text if is_kept else self.of_prose(text)

    def of_object(self, text: str) -> str:
        """A JSON object of attributes, or a list of links."""
        return self.of_prose(self._by_settings((), text))

    def of_body(self, text: str) -> str | None:
        """A log record's body is JSON with no key of its own, so it answers to `body`."""
        if self.drops(("body",)):
            return None
        return json.dumps(MASK) if self._masks(("body",)) else self.of_attribute("body", text)

    def of_prose(self, text: str) -> str:
        return credentials.without_credentials(text, lambda name: self._keeps((name,)))

    def _by_settings(self, path: KeyPath, text: str) -> str:
        if not self._words or ":" not in text:
            return text
        document = parsed(text)
        if document is None:
            return self._in_loose_fields(path, text)
        try:
            cleaned = self._in_document(path, document)
        except RecursionError:
            return self._in_loose_fields(path, text)
        # Untouched text is kept to the byte, so that a span loaded before the rule is still seen as the same span.
        if cleaned == document:
            return text
        # Half a surrogate pair, which UTF-8 cannot hold, goes back to the escape that it came as.
        return json.dumps(cleaned, separators=(",", ":"), ensure_ascii=False).encode(errors="backslashreplace").decode()

    def _in_document(self, path: KeyPath, value: Any) -> Any:
        if isinstance(value, dict):
            return {
                key: MASK if self._masks((*path, key)) else self._in_document((*path, key), item)
                for key, item in value.items()
                if not self.drops((*path, key))
            }
        if isinstance(value, list):
            return [self._in_document(path, item) for item in value]
        return self._by_settings(path, value) if isinstance(value, str) else value

    def _in_loose_fields(self, path: KeyPath, text: str) -> str:
        hidden = [
            (start, end, MASK)
            for key, start, end in loose_fields(text)
            if self._masks((*path, key)) or self.drops((*path, key))
        ]
        return credentials.replaced(text, hidden)


def _matcher(patterns: Sequence[str]) -> Callable[[KeyPath], bool]:
    expressions = [re.compile(translate(pattern), re.IGNORECASE) for pattern in patterns]
    return _remembering(
        lambda path: any(expression.match(name) for expression in expressions for name in names_of(path))
    )


def _longest_word(pattern: str) -> str:
    return max(re.findall(r"\w+", re.sub(r"\[.*\]", "?", pattern), re.ASCII), key=len, default="")

"""How a key that a user gives names a value inside an attribute. Masks and `forget` go by the same rule."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

# An attribute's key, and then the keys that lead to a value in its JSON.
KeyPath = tuple[str, ...]

# Frameworks put a caller's own keys under a prefix, such as `PRODUCT.metadata.`.
_AFTER_A_PREFIX = re.compile(r"(?<=\bmetadata)\.|(?<=\bassociation\.properties)\.|\.(?=metadata\b)")
_LOOSE_FIELD = re.compile(
    r"""["'](?P<key>[^"'\\\s]+)\\*["']\s*:\s*+\[?\s*+"""
    r"""(?:(?P<quote>\\*["'])(?P<quoted>.*?)(?:(?<!\\)(?P=quote)|$)|(?P<number>-?[\d.]+))""",
    re.DOTALL,
)


@lru_cache(maxsize=10_000)
def names_of(path: KeyPath) -> list[str]:
    """In `metadata`, the 7 of `{"user": {"id": 7}}` answers to `metadata.user.id`, `user.id` and `id`."""
    parts = [part for key in path for part in _AFTER_A_PREFIX.split(key)]
    return [".".join(parts[start:]) for start in range(len(parts))]


def parsed(text: str) -> Any:
    """The object, list or string that a text is as JSON, or None."""
    if not text.lstrip().startswith(("{", "[", '"')):
        return None
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def loose_fields(text: str) -> Iterator[tuple[str, int, int]]:
    """Each key, and where its value lies, in what is not quite JSON: some that was cut short, or a Python dict."""
    for field in _LOOSE_FIELD.finditer(text):
        yield field["key"], *field.span("quoted" if field["quote"] else "number")


def leaves(path: KeyPath, value: Any) -> Iterator[tuple[KeyPath, str]]:
    """Every single value as text, through objects, lists, and strings that are JSON themselves."""
    waiting = [(path, value)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [((*path, key), item) for key, item in value.items()]
        elif isinstance(value, list):
            waiting += [(path, item) for item in value]
        elif not isinstance(value, str):
            yield path, json.dumps(value)
        else:
            yield path, value
            if (inner := parsed(value)) is not None:
                waiting.append((path, inner))
            else:
                yield from (((*path, key), value[start:end]) for key, start, end in loose_fields(value))

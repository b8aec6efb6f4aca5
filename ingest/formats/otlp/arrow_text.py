"""Arrow arrays of OTLP values to the same text that `values` gives one value at a time."""

import json
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...values import json_text

_COMMON_ESCAPES = '\\"\n'
_RARE_ESCAPES = [chr(code) for code in range(32) if chr(code) != "\n"]


class Unusual(Exception):
    """The input needs the record-by-record path."""


def flatten(lists: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The items of all lists, and for each the index of its list."""
    items = lists.flatten()
    if items.null_count:
        raise Unusual
    return items, np.repeat(np.arange(len(lists)), np.diff(_offsets(lists)))


def relist(lists: pa.Array, items: pa.Array) -> pa.Array:
    """The inverse of `flatten`, with new items. A null list becomes an empty one."""
    return pa.ListArray.from_arrays(_offsets(lists), items)


def _offsets(lists: pa.Array) -> np.ndarray:
    offsets: np.ndarray = lists.offsets.to_numpy() if len(lists) else np.zeros(1, np.int32)
    return np.asarray(offsets - offsets[:1])


def concatenate(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def integers(numbers: pa.Array) -> pa.Array:
    # Arrow's cast would take 0x10 for 16.
    if (
        pa.types.is_string(numbers.type)
        and not pc.all(pc.ascii_is_decimal(pc.ascii_ltrim(numbers, "-")), min_count=0).as_py()
    ):
        raise Unusual
    return numbers.cast(pa.int64())


def attribute_maps(lists: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The `attributes` and `attribute_types` columns."""
    keys, values = _pairs(lists)
    letters = np.full(len(values), ord("n"), np.uint8)
    texts = _texts(values, letters, as_json=False)
    offsets = _offsets(lists)
    types = pa.StringArray.from_buffers(len(lists), pa.py_buffer(offsets), pa.py_buffer(letters))
    return pa.MapArray.from_arrays(offsets, keys, texts), types


def json_objects(lists: pa.Array) -> pa.Array:
    """Each list of key-value pairs as a JSON object, or null when it is empty."""
    if not len(lists.values):
        return pa.nulls(len(lists), pa.string())
    return pc.if_else(pa.array(np.diff(_offsets(lists)) > 0), _objects(lists), None)


def json_strings(texts: pa.Array) -> pa.Array:
    has_rare = pc.any(pc.match_substring_regex(texts, r"[\x00-\x09\x0b-\x1f]")).as_py()
    for character in [*_COMMON_ESCAPES, *(_RARE_ESCAPES if has_rare else [])]:
        texts = pc.replace_substring(texts, character, json.dumps(character)[1:-1])
    return concatenate('"', texts, '"')


def _pairs(lists: pa.Array) -> tuple[pa.Array, pa.Array]:
    pairs, owners = flatten(lists)
    keys = pairs.field("key")
    if keys.null_count:
        raise Unusual
    encoded = keys.dictionary_encode()
    owned_keys = np.sort(owners * len(encoded.dictionary) + encoded.indices.to_numpy())
    if np.any(owned_keys[1:] == owned_keys[:-1]):
        raise Unusual
    return keys, pairs.field("value")


def _objects(lists: pa.Array) -> pa.Array:
    keys, values = _pairs(lists)
    members = concatenate(json_strings(keys), ":", _json_values(values))
    return concatenate("{", pc.binary_join(relist(lists, members), ","), "}")


def _arrays(lists: pa.Array) -> pa.Array:
    items, _ = flatten(lists)
    return concatenate("[", pc.binary_join(relist(lists, _json_values(items)), ","), "]")


def _json_values(values: pa.Array) -> pa.Array:
    return _texts(values, np.full(len(values), ord("n"), np.uint8), as_json=True)


def _doubles(numbers: pa.Array, spell: Callable[[float], str]) -> pa.Array:
    # Arrow and Python spell doubles differently, so Python spells each distinct one.
    encoded = numbers.view(pa.int64()).dictionary_encode()
    spellings = [spell(number) for number in encoded.dictionary.view(pa.float64()).to_pylist()]
    return pa.array(spellings, pa.string()).take(encoded.indices)


def _texts(values: pa.Array, letters: np.ndarray, as_json: bool) -> pa.Array:
    """The text of each AnyValue. Its type goes into `letters`."""
    kinds: dict[str, tuple[str, Callable[[pa.Array], pa.Array]]] = {
        "intValue": ("i", lambda numbers: integers(numbers).cast(pa.string())),
        "doubleValue": ("d", lambda numbers: _doubles(numbers, json_text if as_json else json.dumps)),
        "boolValue": ("b", lambda flags: flags.cast(pa.string())),
        "arrayValue": ("j", lambda arrays: _arrays(arrays.field("values"))),
        "kvlistValue": ("j", lambda maps: _objects(maps.field("values"))),
    }
    columns = dict(zip(values.type.names, values.flatten(), strict=True))
    strings = columns.pop("stringValue")
    letters[_present(strings)] = ord("s")
    # Each other kind is converted on its own, and one `take` puts the texts back in order.
    parts = [pa.array(["null" if as_json else ""])]
    places = np.zeros(len(values), np.int64)
    for name, column in columns.items():
        if column.null_count == len(column):
            continue
        letter, convert = kinds[name]
        present = _present(column)
        if np.any(letters[present] != ord("n")):
            raise Unusual
        letters[present] = ord(letter)
        places[present] = sum(map(len, parts)) + np.arange(len(present))
        parts.append(convert(column.drop_null()))
    # Strings hold nearly all the bytes, so they are copied only this once.
    return pc.coalesce(json_strings(strings) if as_json else strings, pa.concat_arrays(parts).take(places))


def _present(column: pa.Array) -> np.ndarray:
    return np.flatnonzero(column.is_valid().to_numpy(zero_copy_only=False))

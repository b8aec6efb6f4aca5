"""What a person is told before `prune` or `forget` removes anything, and after."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from spanhouse.escaping import printable
from spanhouse.wording import clipped, counted

if TYPE_CHECKING:
    from spanhouse.pipeline.lifecycle.doomed import Place
    from spanhouse.pipeline.lifecycle.removal import Preview

MOST_PLACES = 10


def describe_removal(found: Preview) -> str:
    lines = _to_remove(found) if found else ["Nothing matches."]
    return _text([*lines, *_left_behind(found, "will remain" if found else "is")])


def describe_outcome(found: Preview) -> str:
    if left := _left_behind(found, "remains"):
        return _text(["Removed what matched, but that may not be all.", *left])
    return "Removed. Loading the same exports again will not bring them back."


def _to_remove(found: Preview) -> list[str]:
    counts = {
        "trace": found.traces,
        "span": found.spans,
        "event": found.events,
        "label": found.labels,
        "reject": found.rejects,
    }
    lines = [f"To remove: {', '.join(counted(count, noun) for noun, count in counts.items())}."]
    if found.first_start:
        lines.append(f"They started from {found.first_start:%F %T} to {found.last_start:%F %T} UTC.")
    if found.traces:
        ids = [*found.some_ids, "..."] if found.traces > len(found.some_ids) else found.some_ids
        lines.append(f"Traces: {', '.join(ids)}")
    if found.target.matched:
        lines += ["Found in:", *_listed(found.target.matched)]
    return lines


def _left_behind(found: Preview, verb: str) -> list[str]:
    lines = [
        f"{key} is masked or dropped at ingest, so it cannot tell whose those traces are. "
        "Find them by another key, with --text, or by --trace-id."
        for key in found.target.masked_keys
    ]
    if found.target.stays_in_old_versions:
        lines.append("The bucket keeps old versions of deleted files, until a lifecycle rule removes them.")
    for value, group in groupby(found.target.remaining, lambda place: place.value):
        places = list(group)
        lines += [f"'{value}' {verb} elsewhere in the store:", *_listed(places)]
        if any(place.is_erasable for place in places):
            lines.append(f"To erase those traces too: spanhouse forget --text {shlex.quote(value)}")
        if not all(place.is_erasable for place in places):
            lines.append("forget does not change your seeds, or the names of the files that were loaded.")
    return lines


def _listed(places: Sequence[Place]) -> list[str]:
    lines = [f"  {clipped(place.name)}" + (f" ({place.count:,})" if place.is_erasable else "") for place in places]
    more = len(lines) - MOST_PLACES
    return lines if more <= 0 else [*lines[:MOST_PLACES], f"  and {counted(more, 'other place')}"]


def _text(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))

"""Knows a file again after a fresh checkout or a copy, which gives it a new time and perhaps a new folder.

The record of its loads is brought up to date, so that all the rest of a load takes it for an unchanged file.
"""

import json
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote
from spanhouse.pipeline.load.inputs import InputFile
from spanhouse.store.base import digest_of
from spanhouse.store.journal import replace_rows, scan_ingested
from spanhouse.store.writer import Writer

_SHAPE = {"was": "varchar", "digest": "varchar", "file": "varchar", "modified_ns": "bigint", "changed_ns": "bigint"}


class _Loaded(NamedTuple):
    file: str
    bytes: int
    modified_ns: int | None
    changed_ns: int | None
    digest: str | None


def follow_checkout(writer: Writer, files: Sequence[InputFile]) -> bool:
    """Whether there is a change for the writer to commit."""
    sql = f"""select file, bytes, modified_ns, changed_ns, content_digest from {scan_ingested(writer, "loads")}
        where status != 'unread' qualify load_id = max(load_id) over (partition by file) order by load_id"""
    latest = {row[0]: _Loaded(*row) for row in run(writer.connection, sql)}
    earlier_paths = _earlier_paths({file.name for file in files}, latest)
    copies: dict[str, InputFile] = {}
    moved: dict[str, str] = {}
    for file in files:
        was = earlier_paths.get(file.name, file.name)
        if was in latest and _is_copy(file, latest[was]):
            copies[was] = file
        # While the earlier one is still there, a file with other content may be a stale copy, and not an edit of it.
        if was != file.name and (was in copies or not os.path.exists(was)):  # noqa: PTH110
            moved[was] = file.name
    if copies:
        _update_loads(writer, copies, latest)
    if moved:
        new_path = f"coalesce(from_json({quote(json.dumps(moved))}, '\"map(varchar, varchar)\"')[file], file)"
        readings = scan_ingested(writer, "label_versions")
        replace_rows(writer, "label_versions", f"select * replace ({new_path} as file) from {readings}")
    return bool(copies or moved)


def _earlier_paths(given: Collection[str], known: Mapping[str, _Loaded]) -> dict[str, str]:
    """For each given path that is new, where it last lay in another checkout.

    Seen from the folder /night-2, the file exports/a.json may have been /night-1/exports/a.json.
    """
    here = Path.cwd().resolve()
    new = [Path(name) for name in given if name not in known]
    by_tail = {path.relative_to(here).parts: str(path) for path in new if path.is_relative_to(here)}
    found: dict[str, str] = {}
    for earlier in (Path(name) for name in known if by_tail and name not in given):
        tails = (earlier.parts[at:] for at in range(1, len(earlier.parts)))
        if earlier.is_absolute() and (tail := next((tail for tail in tails if tail in by_tail), None)):
            found[by_tail[tail]] = str(earlier)
    return found


def _is_copy(file: InputFile, loaded: _Loaded) -> bool:
    if (file.name, file.modified_ns, file.changed_ns) == (loaded.file, loaded.modified_ns, loaded.changed_ns):
        return False
    # `repair` takes away the times of loads whose rows may be lost.
    if loaded.modified_ns is None or loaded.digest is None or loaded.bytes != file.bytes:
        return False
    try:
        return digest_of(Path(file.location)) == loaded.digest
    except OSError:
        # The load reports it.
        return False


def _update_loads(writer: Writer, copies: Mapping[str, InputFile], latest: Mapping[str, _Loaded]) -> None:
    """`copies` are by the path that each had."""
    listed = [
        {"was": was, "digest": latest[was].digest, "changed_ns": file.changed_ns} | file.identity
        for was, file in copies.items()
    ]
    rows = f"select unnest(from_json({quote(json.dumps(listed))}, {quote(json.dumps([_SHAPE]))}), recursive := true)"
    loads = scan_ingested(writer, "loads")
    run(
        writer.connection,
        f"""create temporary table copied_loads as
        with copies as ({rows}),
        same as (
            select load_id, loaded_at, format, was, copies.file, copies.modified_ns, copies.changed_ns
            from {loads} as loads inner join copies on loads.file = was and content_digest = copies.digest
        )
        select load_id, file, modified_ns, changed_ns from same
        union all
        select member.load_id, same.file || substr(member.file, length(was) + 1), member.modified_ns, member.changed_ns
        from (from same where format = 'archive') as same
        inner join {loads} as member on member.loaded_at = same.loaded_at and starts_with(member.file, was || '/')""",
    )
    for table, columns in (("loads", ("file", "modified_ns", "changed_ns")), ("rejects", ("file",))):
        replaced = ", ".join(f"coalesce(copy.{column}, own.{column}) as {column}" for column in columns)
        joined = f"{scan_ingested(writer, table)} as own left join copied_loads as copy using (load_id)"
        replace_rows(writer, table, f"select own.* replace ({replaced}) from {joined} order by load_id")

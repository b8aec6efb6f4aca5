"""The error for a build whose paths hold files, of which none is in a format that we read."""

from collections import defaultdict
from pathlib import PurePath

from spanhouse.errors import WarehouseError
from spanhouse.pipeline.load.load import NOT_AN_EXPORT, LoadSummary, formats_read
from spanhouse.wording import counted

SHOWN_KINDS = 5


def check_something_was_read(load: LoadSummary) -> None:
    """Publishing would pass an empty or stale store off as the result."""
    if load.files or load.unchanged_files or not load.skipped:
        return
    kinds = defaultdict(list)
    for skipped in load.skipped:
        kinds[PurePath(skipped["file"]).suffix.lower(), skipped["reason"]].append(skipped["file"])
    lines = [f"Found {counted(load.skipped_files, 'file')}, and could read none, so nothing was built."]
    for (suffix, reason), files in sorted(kinds.items(), key=lambda kind: -len(kind[1]))[:SHOWN_KINDS]:
        looks = _looks(files[0]) if reason == NOT_AN_EXPORT else reason
        lines.append(f"  {counted(len(files), f'{suffix} file'.strip())}, such as {files[0]}: {looks}.")
    raise WarehouseError("\n".join([*lines, formats_read()]))


def _looks(file: str) -> str:
    from spanhouse.ingest import appearance

    try:
        with open(file, "rb") as opened:  # noqa: PTH123
            return f"it looks like {appearance(opened.read)}"
    except OSError:
        # It is in S3, or in an archive.
        return NOT_AN_EXPORT

"""Turns the paths on a command line into files: local ones, standard input, and objects in S3."""

import glob
import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spanhouse.errors import WarehouseError
from spanhouse.ingest import Bookmark
from spanhouse.store.folder import FolderStore

STANDARD_INPUT = "-"
S3_SCHEME = "s3://"
# Listed among the readers of a label file that was not loaded, so that it is tried again when the setting changes.
SCORES_SETTING = "[scores]"
# How long a file that ends in the middle of a record may go unchanged before it is taken to be cut off for good.
QUIET_SECONDS = 3600


@dataclass(frozen=True)
class InputFile:
    # What the file is recorded as, and where to read it. They differ for standard input.
    name: str
    location: str
    bytes: int
    modified_ns: int
    # A named file must be an export; one found in a folder may be anything.
    is_named: bool
    # Unlike the time of modification, no program can set it. S3 and archives have none.
    changed_ns: int | None = None
    has_stopped_growing: bool = False
    was_named_before: bool = False
    # How far it was read before, and by which readers.
    bookmark: Bookmark | None = None
    earlier_readers: tuple[str, ...] = ()

    @property
    def is_vouched_for(self) -> bool:
        """Whether it is taken for labels even if it has the look of a log."""
        return self.is_named or self.was_named_before

    @property
    def identity(self) -> dict[str, object]:
        """The columns of `loads` by which an unchanged file is known."""
        return {"file": self.name, "bytes": self.bytes, "modified_ns": self.modified_ns}


def check_paths(paths: Sequence[str]) -> None:
    """Refuse a mistyped path before a store is made for it."""
    for path in paths:
        if path != STANDARD_INPUT and not path.startswith(S3_SCHEME) and not _matches(path):
            raise WarehouseError(f"{path}: no such file or folder.")


def find_inputs(paths: Sequence[str], scratch: Path) -> list[InputFile]:
    found: dict[str, InputFile] = {}
    for path in paths:
        for file in _expand(path, scratch):
            if file.is_named or file.name not in found:
                found[file.name] = file
    return list(found.values())


def _expand(path: str, scratch: Path) -> Iterator[InputFile]:
    if path.startswith(S3_SCHEME):
        from spanhouse.pipeline.load.s3 import list_objects

        for uri, size, modified_ns in list_objects(path):
            yield InputFile(uri, uri, size, modified_ns, uri == path, has_stopped_growing=_is_long_ago(modified_ns))
    elif path == STANDARD_INPUT or Path(path).is_fifo():
        # Readers look at a file more than once, which a pipe does not allow.
        copy = scratch / f"piped-{os.urandom(8).hex()}"
        with sys.stdin.buffer if path == STANDARD_INPUT else Path(path).open("rb") as pipe, copy.open("wb") as out:
            shutil.copyfileobj(pipe, out)
        size, modified_ns = copy.stat().st_size, copy.stat().st_mtime_ns
        yield InputFile(STANDARD_INPUT, str(copy), size, modified_ns, is_named=True, has_stopped_growing=True)
    else:
        walked: set[Path] = set()
        for file in (file for match in _matches(path) for file in _walk(match, walked)):
            yield local_file(file, is_named=file == Path(path))


def local_file(path: Path, is_named: bool) -> InputFile:
    status, location = path.stat(), str(path.resolve())
    name = os.fsencode(location).decode(errors="backslashreplace")
    # The time of modification may lie in the future, if it was copied from another machine.
    is_quiet = _is_long_ago(min(status.st_mtime_ns, status.st_ctime_ns))
    return InputFile(name, location, status.st_size, status.st_mtime_ns, is_named, status.st_ctime_ns, is_quiet)


def _is_long_ago(time_ns: int) -> bool:
    return time.time_ns() - time_ns > QUIET_SECONDS * 10**9


def _matches(path: str) -> list[Path]:
    if Path(path).exists():
        return [Path(path)]
    return _glob(os.path.expanduser(path))  # noqa: PTH111


def _glob(pattern: str) -> list[Path]:
    """The library's own `**` would go round and round folders that link to each other."""
    parts = Path(pattern).parts
    if "**" not in parts:
        return sorted(map(Path, glob.glob(pattern)))  # noqa: PTH207
    at, walked = parts.index("**"), set[Path]()
    tops = _glob(str(Path(*parts[:at])))
    folders = [folder for top in tops if top.is_dir() for folder in _folders(top, walked)]
    return sorted(match for folder in folders for match in _glob(str(Path(glob.escape(str(folder)), *parts[at + 1 :]))))


def _walk(path: Path, walked: set[Path]) -> Iterator[Path]:
    if not path.is_dir():
        if path.exists() and not FolderStore(path.parent).has_had_a_writer():
            yield path
        return
    for folder in _folders(path, walked):
        yield from (entry for entry in _entries(folder) if entry.is_file())


def _folders(folder: Path, walked: set[Path]) -> Iterator[Path]:
    """It and those below it, each once however many links lead there."""
    real = folder.resolve()
    if real in walked or FolderStore(folder).has_had_a_writer():
        return
    walked.add(real)
    yield folder
    for entry in _entries(folder):
        # A link to a folder above would take in everything beside this one.
        if entry.is_dir() and not real.is_relative_to(entry.resolve()):
            yield from _folders(entry, walked)


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))

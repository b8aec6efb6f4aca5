"""Turns the paths on a command line into files: local ones, standard input, and objects in S3."""

import glob
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spanhouse.errors import WarehouseError
from spanhouse.store.manifest import MANIFEST_FILE
from spanhouse.store.writer import LOCK_FILE

STANDARD_INPUT = "-"
S3_SCHEME = "s3://"


@dataclass(frozen=True)
class InputFile:
    # What the file is recorded as, and where to read it. They differ for standard input.
    name: str
    location: str
    bytes: int
    modified_ns: int
    # A named file must be an export; one found in a folder may be anything.
    is_named: bool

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
            yield InputFile(uri, uri, size, modified_ns, is_named=uri == path)
    elif path == STANDARD_INPUT or Path(path).is_fifo():
        # Readers look at a file more than once, which a pipe does not allow.
        copy = scratch / f"piped-{os.urandom(8).hex()}"
        with sys.stdin.buffer if path == STANDARD_INPUT else Path(path).open("rb") as pipe, copy.open("wb") as out:
            shutil.copyfileobj(pipe, out)
        yield InputFile(STANDARD_INPUT, str(copy), copy.stat().st_size, copy.stat().st_mtime_ns, is_named=True)
    else:
        for match in _matches(path):
            for file in _walk(match) if match.is_dir() else [match]:
                status, location = file.stat(), str(file.resolve())
                name = os.fsencode(location).decode(errors="backslashreplace")
                yield InputFile(name, location, status.st_size, status.st_mtime_ns, is_named=file == Path(path))


def _matches(path: str) -> list[Path]:
    if Path(path).exists():
        return [Path(path)]
    return sorted(map(Path, glob.glob(os.path.expanduser(path), recursive=True)))  # noqa: PTH111, PTH207


def _walk(folder: Path) -> Iterator[Path]:
    if (folder / MANIFEST_FILE).exists() and (folder / LOCK_FILE).exists():
        return  # A store's own Parquet would read as a table of spans.
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith("."):
            continue
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not (entry.is_symlink() and folder.resolve().is_relative_to(entry.resolve())):
            yield from _walk(entry)

"""The files inside a zip or a tar, each as a stream. Nothing is unpacked to disk, so a member's path is only a name."""

import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from ..errors import UnreadableFile
from .compression import Content
from .zip_file import Zip


@dataclass(frozen=True)
class Entry:
    name: str
    size: int
    modified_ns: int
    # Good until the next entry is asked for.
    read: Callable[[int], bytes]

    @property
    def is_hidden(self) -> bool:
        """As in a folder. macOS puts a hidden twin beside each file that it packs."""
        return any(part.startswith(".") and part != ".." for part in PurePosixPath(self.name).parts)


def zip_entries(zipped: Zip) -> Iterator[Entry]:
    for name in zipped.names:
        with zipped.stream(name) as read:
            yield Entry(name, zipped.size(name), zipped.modified_ns(name), read)


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ")


def tar_entries(content: Content) -> Iterator[Entry]:
    try:
        with tarfile.open(fileobj=content, mode="r|", errors="backslashreplace") as tar:
            for member in tar:
                if member.isfile() and (stream := tar.extractfile(member)):
                    name = member.name.removeprefix("./")
                    yield Entry(name, member.size, int(member.mtime) * 10**9, partial(_read_from_tar, stream))
    except tarfile.TarError:
        raise _damaged_tar() from None
    # The library takes a damaged header for the end. Only padding should follow, and the checksum of gzip or zstd.
    while rest := content.read(tarfile.RECORDSIZE):
        if rest.strip(b"\0"):
            raise _damaged_tar()
    if content.is_cut_off or content.fetched_bytes % tarfile.BLOCKSIZE:
        raise _damaged_tar()


def _read_from_tar(stream: IO[bytes], size: int) -> bytes:
    try:
        return stream.read(size)
    except tarfile.TarError:
        raise _damaged_tar() from None


def _damaged_tar() -> UnreadableFile:
    return UnreadableFile("the tar is damaged or not finished. Copy or export it again.")

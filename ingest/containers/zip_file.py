"""A zip's members by name."""

import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from .. import limits
from ..errors import UnreadableFile
from .compression import check_expansion, record_too_large

# The standard library reads zstd inside a zip only from 3.14.
if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

MAGIC = (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, zstd.ZstdError, EOFError, OSError, ValueError) as error:
        raise UnreadableFile(f"the zip is damaged or not finished ({error}). Copy or export it again.") from None
    except RuntimeError:
        raise UnreadableFile("the zip has a password, or an unusual kind of compression. Unpack it first.") from None


class Zip:
    def __init__(self, file: IO[bytes], stored_bytes: int) -> None:
        with _refusing_damage():
            self._zip = zipfile.ZipFile(file)
        # A writer that updates a zip appends the member again, so the last of a name counts.
        self._members = {member.filename: member for member in self._zip.infolist() if not member.is_dir()}
        self.names = list(self._members)
        # The library never gives more of a member than the size that is stated for it.
        check_expansion(sum(member.file_size for member in self._members.values()), stored_bytes)

    def read(self, name: str) -> bytes:
        """A member that is one record."""
        if self._members[name].file_size > limits.MAX_RECORD_BYTES:
            raise record_too_large(name)
        with _refusing_damage(), self._zip.open(self._members[name]) as member:
            return member.read(limits.MAX_RECORD_BYTES)

    @contextmanager
    def stream(self, name: str) -> Iterator[Callable[[int], bytes]]:
        """A member of any size, to be read a part at a time."""
        with _refusing_damage():
            member = self._zip.open(self._members[name])
        with member:
            yield _refusing_damage()(member.read)

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def modified_ns(self, name: str) -> int:
        """A zip states no zone, so its times are taken to be local."""
        return int(time.mktime((*self._members[name].date_time, 0, 0, -1))) * 10**9

    def check_fits_in_memory(self) -> None:
        if sum(map(self.size, self.names)) > limits.MAX_RECORD_BYTES:
            megabytes = limits.MAX_RECORD_BYTES // limits.MEGABYTE
            raise UnreadableFile(f"it unpacks to more than {megabytes} MB. Save it as 'CSV UTF-8'.")

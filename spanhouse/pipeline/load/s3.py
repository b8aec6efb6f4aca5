"""Exports in S3."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from spanhouse.addresses import Address, parse_address
from spanhouse.errors import WarehouseError
from spanhouse.store import s3
from spanhouse.store.base import LOCK_FILE, MANIFEST_FILE


def list_objects(uri: str) -> list[tuple[str, int, int]]:
    """The address, size and time of each object that an address names: one, a prefix, or a glob."""
    address = parse_address(uri)
    folder = Address(address.bucket, re.sub(r"(^|/)[^/]*\*.*", "", address.key))
    try:
        found = {str(folder / name): listed for name, listed in s3.list_below(folder)}
        if not found and folder.key and (listed := s3.describe(folder)):
            found = {str(folder): listed}
    except OSError as error:
        raise WarehouseError(f"{uri} could not be listed: {error.strerror}.") from None
    if not found:
        raise WarehouseError(f"{uri}: no such prefix or object.")
    # A store may lie below the same prefix as its exports.
    locked = (name.removesuffix(LOCK_FILE) for name in found if name.endswith(f"/{LOCK_FILE}"))
    stores = tuple(prefix for prefix in locked if prefix + MANIFEST_FILE in found)
    wanted = [name for name in found if folder == address or fnmatchcase(name, str(address))]
    return sorted((name, found[name].bytes, found[name].modified_ns) for name in wanted if not name.startswith(stores))


@contextmanager
def downloaded(uri: str, scratch: Path | None) -> Iterator[str]:
    """A local copy, since readers look at a file more than once."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        copy = Path(folder) / "object"
        with copy.open("wb") as out:
            s3.download(parse_address(uri), out)
        yield str(copy)

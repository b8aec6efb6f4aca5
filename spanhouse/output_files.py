"""Writes a file that the user asked for, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spanhouse.addresses import Location, is_within
from spanhouse.errors import WarehouseError


def check_outside_store(path: Location, store: Location) -> None:
    if is_within(path, store):
        raise WarehouseError(f"{path} is inside the store. Choose another place.")


@contextmanager
def replacing(path: Path, store: Location) -> Iterator[Path]:
    """A path to write to, whose content takes the place of `path` only once it is whole."""
    check_outside_store(path, store)
    target = path.resolve()
    if path.exists() and not path.is_file():
        yield path  # A device or a pipe.
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

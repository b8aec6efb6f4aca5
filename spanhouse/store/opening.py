"""Opens the kind of store that a location names."""

from pathlib import Path

from spanhouse.addresses import Location
from spanhouse.store.base import Store
from spanhouse.store.folder import FolderStore


def open_store(location: Location) -> Store:
    if isinstance(location, Path):
        return FolderStore(location)
    # Imported here so that a store in a folder does not wait for boto3.
    from spanhouse.store.bucket.store import BucketStore

    return BucketStore(location)

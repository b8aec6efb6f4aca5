"""Exports in S3, through Arrow's filesystem, which finds credentials as the AWS tools do."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from pyarrow import fs

from spanhouse.errors import WarehouseError

ATTEMPTS = 5
READ_BYTES = 16_000_000


def list_objects(uri: str) -> list[tuple[str, int, int]]:
    """The address, size and time of each object that an address names: one, a prefix, or a glob."""
    path = uri.removeprefix("s3://").rstrip("/")
    if not re.fullmatch(r"[\w.-]+", path.partition("/")[0]):
        # The address is not quoted, since it may hold a secret key.
        raise WarehouseError(
            "An S3 address is s3://BUCKET/PREFIX. Credentials go in the environment or ~/.aws, not in it."
        )
    folder = re.sub(r"/[^/]*\*.*", "", path)
    try:
        filesystem = _filesystem(path)
        found = filesystem.get_file_info(fs.FileSelector(folder, recursive=True, allow_not_found=True))
        if not found:
            found = [filesystem.get_file_info(folder)]
            if found[0].type == fs.FileType.NotFound:
                raise WarehouseError(f"{uri}: no such bucket, prefix or object.")
    except (OSError, ValueError) as error:
        raise WarehouseError(f"{uri} could not be listed: {error}") from None
    wanted = [info for info in found if info.is_file and (folder == path or fnmatchcase(info.path, path))]
    return sorted((f"s3://{info.path}", info.size, info.mtime_ns or 0) for info in wanted)


@contextmanager
def downloaded(uri: str, scratch: Path | None) -> Iterator[str]:
    """A local copy, since readers look at a file more than once."""
    path = uri.removeprefix("s3://")
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        copy = Path(folder) / "object"
        with _filesystem(path).open_input_stream(path, compression=None) as source, copy.open("wb") as out:
            shutil.copyfileobj(source, out, READ_BYTES)
        yield str(copy)


def _filesystem(path: str) -> fs.S3FileSystem:
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    return _connect(path.partition("/")[0], endpoint, region)


@lru_cache
def _connect(bucket: str, endpoint: str | None, region: str | None) -> fs.S3FileSystem:
    if not (region or endpoint):
        return _in_region(None, fs.resolve_s3_region(bucket))
    # Arrow's look-up asks the public AWS, which a private network or another partition cannot reach.
    filesystem = _in_region(endpoint, region or "us-east-1")
    try:
        filesystem.get_file_info(bucket)
    except OSError as error:
        # The variable often names where the job runs. Arrow follows no redirect, but says where the bucket is.
        # Any other error is left to the listing, since a role may read a prefix and not the whole bucket.
        if elsewhere := re.search(r"the bucket is located in '([\w-]+)'", str(error)):
            return _in_region(endpoint, elsewhere[1])
    return filesystem


def _in_region(endpoint: str | None, region: str) -> fs.S3FileSystem:
    retries = fs.AwsStandardS3RetryStrategy(max_attempts=ATTEMPTS)
    return fs.S3FileSystem(endpoint_override=endpoint, region=region, retry_strategy=retries)

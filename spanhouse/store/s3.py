"""Every request to S3. boto3 finds credentials, region and endpoint as the AWS tools do, and retries what may pass.

A request that fails for good raises an `OSError`, as a disk would.
"""

import base64
import errno
import hashlib
import io
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar, cast

import boto3
from botocore import exceptions
from botocore.config import Config

from spanhouse.addresses import Address
from spanhouse.errors import WarehouseError

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

Item = TypeVar("Item")
Result = TypeVar("Result")

ATTEMPTS = 5
REQUESTS_AT_ONCE = 16
CHUNK_BYTES = 1_000_000
PART_BYTES = 32_000_000
_ERRNO_BY_STATUS = {401: errno.EACCES, 403: errno.EACCES, 404: errno.ENOENT, 409: errno.EEXIST, 412: errno.EEXIST}
_CUT_SHORT = (exceptions.IncompleteReadError, exceptions.ResponseStreamingError, exceptions.ReadTimeoutError)
_CONNECTING = Lock()


@dataclass(frozen=True)
class Listed:
    bytes: int
    modified_ns: int
    etag: str


@dataclass(frozen=True)
class Version:
    """What an object held when it was read."""

    content: bytes
    etag: str
    # By the service's own clock, so that no two machines need agree on the time.
    age: timedelta
    is_versioned: bool


def endpoint(address: Address) -> str:
    with _requests(address) as client:
        return client.meta.endpoint_url


def list_below(folder: Address) -> Iterator[tuple[str, Listed]]:
    """Each object, with the rest of its key."""
    with _requests(folder) as client:
        for page in client.get_paginator("list_objects_v2").paginate(Bucket=folder.bucket, Prefix=folder.prefix):
            for found in page.get("Contents", ()):
                # A console makes such an object to show an empty folder.
                if not found["Key"].endswith("/"):
                    listed = Listed(found["Size"], int(found["LastModified"].timestamp()) * 10**9, found["ETag"])
                    yield found["Key"].removeprefix(folder.prefix), listed


def describe(address: Address) -> Listed | None:
    try:
        with _requests(address) as client:
            found = client.head_object(Bucket=address.bucket, Key=address.key)
    except FileNotFoundError:
        return None
    return Listed(found["ContentLength"], int(found["LastModified"].timestamp()) * 10**9, found["ETag"])


def read(address: Address) -> Version | None:
    content = io.BytesIO()
    try:
        answer = download(address, content)
    except FileNotFoundError:
        return None
    now = parsedate_to_datetime(answer["ResponseMetadata"]["HTTPHeaders"]["date"])
    return Version(content.getvalue(), answer["ETag"], now - answer["LastModified"], "VersionId" in answer)


def read_range(address: Address, span: str) -> tuple[int, bytes, int]:
    """`span` is as in HTTP, such as `0-99`. Gives where the bytes start, the bytes, and the size of the object."""
    content = io.BytesIO()
    answer = download(address, content, Range=f"bytes={span}")
    # A service may answer with the whole object.
    if "ContentRange" not in answer:
        return 0, content.getvalue(), answer["ContentLength"]
    extent, _, size = answer["ContentRange"].removeprefix("bytes ").partition("/")
    return int(extent.partition("-")[0]), content.getvalue(), int(size)


def download(address: Address, out: BinaryIO, attempts: int = ATTEMPTS, **options: Any) -> Any:
    """Gives the answer's headers. boto3 does not itself ask again for an answer that was cut short."""
    with _requests(address) as client:
        answer = client.get_object(Bucket=address.bucket, Key=address.key, **options)
        try:
            out.writelines(answer["Body"].iter_chunks(CHUNK_BYTES))
            return answer
        except _CUT_SHORT:
            if attempts == 1:
                raise
    out.seek(0)
    out.truncate()
    return download(address, out, attempts - 1, **options)


def write(address: Address, content: bytes, **conditions: Any) -> str:
    """Gives the ETag. A condition that does not hold raises `FileExistsError` or `FileNotFoundError`."""
    with _requests(address) as client:
        place: dict[str, Any] = {"Bucket": address.bucket, "Key": address.key}
        return client.put_object(**place, Body=content, ContentMD5=_md5(content), **conditions)["ETag"]


def swap(address: Address, content: bytes, etag: str | None) -> str | None:
    """Write only if the object still has this ETag or, with None, is absent. Gives the new ETag, or None if not.

    No other writer may send the same content. That is how we know a write of ours whose answer was lost, and which
    was then refused when it was sent again.
    """
    for _ in range(ATTEMPTS):
        try:
            return write(address, content, **{"IfMatch": etag} if etag else {"IfNoneMatch": "*"})
        except (FileExistsError, FileNotFoundError) as error:
            refusal, now = error, read(address)
        if now and now.content == content:
            return now.etag
        # If it is unchanged, the service refused two writes that met, and may take this one alone.
        if (now.etag if now else None) != etag:
            return None
    raise refusal


def upload(address: Address, path: Path) -> str:
    """Gives the ETag."""
    if path.stat().st_size <= PART_BYTES:
        return write(address, path.read_bytes())
    with staged({address: path}) as finish:
        return finish()[0]


@contextmanager
def staged(files: dict[Address, Path]) -> Iterator[Callable[[], list[str]]]:
    """Send files that no reader sees yet. Calling what this gives makes them all appear, and gives their ETags."""
    unfinished: dict[Address, dict[str, Any]] = {}

    def send(address: Address) -> list[Any]:
        parts: list[Any] = []
        with _requests(address) as client, files[address].open("rb") as file:
            started = client.create_multipart_upload(Bucket=address.bucket, Key=address.key)
            place = unfinished[address] = {"Bucket": address.bucket, "Key": address.key}
            place["UploadId"] = started["UploadId"]
            while content := file.read(PART_BYTES):
                sent = client.upload_part(**place, PartNumber=len(parts) + 1, Body=content, ContentMD5=_md5(content))
                parts.append({"PartNumber": len(parts) + 1, "ETag": sent["ETag"]})
        return parts

    def finish(address: Address) -> str:
        try:
            with _requests(address) as client:
                place = unfinished[address]
                etag = client.complete_multipart_upload(**place, MultipartUpload={"Parts": parts[address]})["ETag"]
        except FileNotFoundError:
            # Some services say so when they are asked again, after their first answer was lost.
            found = describe(address)
            if not found or found.etag.strip('"') != _etag_of_parts(parts[address]):
                raise
            etag = found.etag
        del unfinished[address]
        return etag

    try:
        parts = dict(zip(files, _at_once(send, files), strict=True))
        yield lambda: _at_once(finish, files)
    finally:
        for address, place in unfinished.items():
            with suppress(OSError), _requests(address) as client:
                client.abort_multipart_upload(**place)


def delete(addresses: Iterable[Address]) -> None:
    def delete_one(address: Address) -> None:
        with _requests(address) as client:
            client.delete_object(Bucket=address.bucket, Key=address.key)

    _at_once(delete_one, addresses)


def _at_once(request: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as executor:
        return list(executor.map(request, items))


def _etag_of_parts(parts: list[Any]) -> str:
    digests = b"".join(bytes.fromhex(part["ETag"].strip('"')) for part in parts)
    return f"{hashlib.md5(digests, usedforsecurity=False).hexdigest()}-{len(parts)}"


def _md5(content: bytes) -> str:
    return base64.b64encode(hashlib.md5(content, usedforsecurity=False).digest()).decode()


@contextmanager
def _requests(address: Address) -> Iterator["S3Client"]:
    try:
        with _CONNECTING:
            client = _client(tuple((name, value) for name, value in os.environ.items() if name.startswith("AWS_")))
        yield client
    except exceptions.ClientError as error:
        status, said = error.response["ResponseMetadata"]["HTTPStatusCode"], error.response["Error"]
        if said.get("Code") == "NoSuchBucket":
            raise WarehouseError(f"There is no such bucket as s3://{address.bucket}.") from None
        reason = f"S3 answered {status}: {said.get('Message') or said.get('Code')}".rstrip(".")
        raise OSError(_ERRNO_BY_STATUS.get(status, errno.EIO), reason, str(address)) from None
    except (exceptions.NoCredentialsError, exceptions.ProfileNotFound) as error:
        advice = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        raise OSError(errno.EACCES, f"{error}. {advice}", str(address)) from None
    except exceptions.BotoCoreError as error:
        raise OSError(errno.EIO, str(error).rstrip("."), str(address)) from None


@lru_cache(maxsize=1)
def _client(environment: object) -> "S3Client":
    """A new one is made if the environment changes, as it may in a notebook."""
    config = Config(
        retries={"mode": "standard", "total_max_attempts": ATTEMPTS},
        connect_timeout=10,
        max_pool_connections=4 * REQUESTS_AT_ONCE,
        # Many other services refuse AWS's newer checksums. All of them check an MD5.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    try:
        return cast("S3Client", boto3.Session().client("s3", config=config))
    except ValueError:
        raise WarehouseError("The endpoint for S3 is not a URL. Write it like https://storage.example.com.") from None

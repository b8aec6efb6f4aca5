"""Where a store or an export is: a folder on this machine, or a prefix in an S3 bucket."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from spanhouse.errors import WarehouseError

# A `Path` has lost one of the two slashes.
_ADDRESS = re.compile(r"([a-z][a-z0-9+.-]+)://?(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Address:
    bucket: str
    # An object's key or a prefix, with no slash at its end.
    key: str

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}".removesuffix("/")

    def __truediv__(self, name: str) -> "Address":
        return Address(self.bucket, self.prefix + name)

    @property
    def prefix(self) -> str:
        """What the keys below it begin with."""
        return f"{self.key}/" if self.key else ""


Location = Path | Address


def parse_location(given: str | os.PathLike[str]) -> Location:
    is_address = _ADDRESS.match(str(given))
    return parse_address(str(given)) if is_address else Path(given).expanduser().resolve()


def parse_address(text: str) -> Address:
    """No message quotes the address, since it may hold a secret key."""
    found = _ADDRESS.match(text)
    if found and found[1].lower() != "s3":
        raise WarehouseError(
            f"An address such as {found[1]}:// cannot be used. Give a folder, or s3://BUCKET/PREFIX. "
            "For another service with S3's API, also set AWS_ENDPOINT_URL."
        )
    bucket, _, key = found[2].partition("/") if found else ("", "", "")
    if not re.fullmatch(r"[\w.-]+", bucket):
        raise WarehouseError(
            "An S3 address is s3://BUCKET/PREFIX. Credentials go in the environment or ~/.aws, not in it."
        )
    return Address(bucket, key.rstrip("/"))


def is_within(inner: Location, outer: Location) -> bool:
    if isinstance(inner, Path) and isinstance(outer, Path):
        return inner.resolve().is_relative_to(outer)
    return isinstance(inner, Address) and isinstance(outer, Address) and f"{inner}/".startswith(f"{outer}/")

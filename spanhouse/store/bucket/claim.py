"""A writer's claim on a store: an object that it keeps renewing, so that a dead writer's claim runs out.

A claim only keeps writers from wasting each other's work. No data rests on it: see `store.py`.
"""

import json
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from threading import Event, Thread

from spanhouse.addresses import Address
from spanhouse.errors import WarehouseError
from spanhouse.store import s3
from spanhouse.store.base import LOCK_FILE

CLAIM_SECONDS = 60.0
RENEWALS_PER_CLAIM = 6
POLL_SECONDS = 2.0


@contextmanager
def claimed(store: Address, writer_id: str, wait_seconds: float) -> Iterator[None]:
    claim, is_over = _Claim(store, writer_id), Event()

    def keep_renewing() -> None:
        while not is_over.wait(CLAIM_SECONDS / RENEWALS_PER_CLAIM):
            claim.renew(CLAIM_SECONDS)

    claim.take(wait_seconds)
    renewer = Thread(target=keep_renewing, daemon=True)
    try:
        claim.check_conditions()
        renewer.start()
        yield
    finally:
        is_over.set()
        if renewer.is_alive():
            renewer.join()
        claim.renew(0)


class _Claim:
    def __init__(self, store: Address, writer_id: str) -> None:
        self.store, self.address, self.writer_id = store, store / LOCK_FILE, writer_id
        self.holder = f"process {os.getpid()} on {socket.gethostname()} since {datetime.now(UTC):%F %T} UTC"

    def take(self, wait_seconds: float) -> None:
        deadline = time.monotonic() + wait_seconds
        while True:
            found = s3.read(self.address)
            _, holder, seconds_left = _terms(found)
            if seconds_left <= 0:
                if s3.swap(self.address, self._content(CLAIM_SECONDS), found.etag if found else None):
                    return
            elif time.monotonic() < deadline:
                time.sleep(min(POLL_SECONDS, seconds_left))
            else:
                raise WarehouseError(
                    f"{self.store} is locked by {holder}. If that process has died, its claim runs out "
                    f"in {seconds_left:.0f} s. Try again, or give a build --wait SECONDS."
                )

    def renew(self, seconds: float) -> None:
        """If it is still ours. One that cannot be renewed, or given up, runs out by itself."""
        with suppress(OSError, WarehouseError):
            found = s3.read(self.address)
            if found and _terms(found)[0] == self.writer_id:
                s3.swap(self.address, self._content(seconds), found.etag)

    def check_conditions(self) -> None:
        """Some services take every write, whatever its condition. Both of these must fail."""
        for condition in ({"IfNoneMatch": "*"}, {"IfMatch": f'"{"0" * 32}"'}):
            with suppress(FileExistsError):
                s3.write(self.address, self._content(CLAIM_SECONDS), **condition)
                raise WarehouseError(
                    f"The service that holds {self.store} ignores the conditions If-Match and If-None-Match, so two "
                    "writers could lose each other's data. Use a service that honours them, or a folder."
                )

    def _content(self, seconds: float) -> bytes:
        """It is never the same twice, so each renewal changes the ETag."""
        terms = {"writer": self.writer_id, "holder": self.holder, "seconds": seconds, "nonce": os.urandom(8).hex()}
        return json.dumps(terms).encode()


def _terms(found: s3.Version | None) -> tuple[str, str, float]:
    """The writer's id, who that is, and the seconds left. The lock of a folder that was copied here claims nothing."""
    if found:
        with suppress(ValueError, KeyError, TypeError):
            terms = json.loads(found.content)
            return terms["writer"], terms["holder"], terms["seconds"] - max(0, found.age.total_seconds())
    return "", "", 0

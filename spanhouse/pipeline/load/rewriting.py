"""The task that copies raw files into new ones, to merge them or to leave rows out."""

from dataclasses import dataclass

from spanhouse.db.connections import Limits
from spanhouse.store.base import Store
from spanhouse.store.raw import RawFile, rewrite


@dataclass(frozen=True)
class RewriteJob:
    store: Store
    table: str
    # By the path of each file to copy, the numbers of the rows to leave out.
    dropped_rows: dict[str, list[int]]


def rewrite_files(job: RewriteJob, limits: Limits) -> list[RawFile]:
    return rewrite(job.store, job.table, job.dropped_rows)

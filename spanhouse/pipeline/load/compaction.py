"""Merges small raw files, so that a year of hourly loads is a few files and not thousands."""

from dataclasses import dataclass

from spanhouse.db.connections import Limits
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.store.base import Store
from spanhouse.store.files import groups_to_merge
from spanhouse.store.raw import SCHEMAS, RawFile, replace_files, rewrite
from spanhouse.store.writer import Writer


@dataclass(frozen=True)
class MergeJob:
    store: Store
    table: str
    paths: list[str]


def compact_raw(writer: Writer, workers: Workers) -> None:
    ingested = writer.manifest.ingested
    jobs = [
        MergeJob(writer.store, table, [file.path for file in group])
        for table in SCHEMAS
        for group in groups_to_merge(writer.store, ingested[table])
    ]
    for job, merged in zip(jobs, workers.map(merge_files, jobs, len(jobs)), strict=True):
        replace_files(ingested, job.table, job.paths, merged)


def merge_files(job: MergeJob, limits: Limits) -> list[RawFile]:
    return rewrite(job.store, job.table, dict.fromkeys(job.paths, ()))

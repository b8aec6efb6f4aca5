"""Merges small raw files, so that a year of hourly loads is a few files and not thousands."""

from spanhouse.pipeline.load.rewriting import RewriteJob, rewrite_files
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.store.merging import groups_to_merge
from spanhouse.store.raw import SCHEMAS, replace_files
from spanhouse.store.writer import Writer


def compact_raw(writer: Writer, workers: Workers) -> None:
    ingested = writer.manifest.ingested
    jobs = [
        RewriteJob(writer.store, table, {file.path: [] for file in group})
        for table in SCHEMAS
        for group in groups_to_merge(writer.store, ingested[table])
    ]
    for job, merged in zip(jobs, workers.map(rewrite_files, jobs, len(jobs)), strict=True):
        replace_files(ingested, job.table, job.dropped_rows, merged)

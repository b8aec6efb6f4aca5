"""Masks the credentials that a store took in before we knew them. It is done once for each version of the rules."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from spanhouse import credentials
from spanhouse.db.connections import Limits
from spanhouse.pipeline.load.masks import Masks
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.store.journal import replace_rows, scan_ingested
from spanhouse.store.writer import Writer

if TYPE_CHECKING:
    import pyarrow as pa

    from spanhouse.store.raw import RawFile


@dataclass(frozen=True)
class MaskJob:
    store: Path
    table: str
    path: str
    keep: tuple[str, ...]


def mask_stored_credentials(writer: Writer, workers: Workers, keep: tuple[str, ...]) -> bool:
    """Whether there is a change for the writer to commit."""
    ingested = writer.manifest.ingested
    rules = f"credentials {credentials.VERSION}"
    if ingested["raw_spans"].fingerprint == rules:
        return False
    # Imported here and below, so that a night with nothing new does not wait for Arrow.
    from spanhouse.store.raw import SCHEMAS, replace_files

    _mask_labels(writer, keep)
    jobs = [
        MaskJob(writer.store, name, file.path, keep) for name in SCHEMAS for file in ingested[name].files if file.rows
    ]
    for job, files in zip(jobs, workers.map(mask_file, jobs, len(jobs)), strict=True):
        if files:
            replace_files(ingested, job.table, [job.path], files)
            # The rows keep their load, so only this tells the next build to model their traces again.
            writer.manifest.remodel_every_trace()
    ingested["raw_spans"] = replace(ingested["raw_spans"], fingerprint=rules)
    return True


def mask_file(job: MaskJob, limits: Limits) -> list["RawFile"]:
    """The file with its credentials masked; nothing, if it has none."""
    from spanhouse.pipeline.load.masked_rows import masked
    from spanhouse.store.raw import RawWriter

    masks = Masks((), (), job.keep)
    if all(masked(rows, masks) is rows for rows in _row_groups(job.store / job.path)):
        return []
    writer = RawWriter(job.store, job.table)
    for rows in _row_groups(job.store / job.path):
        writer.write(masked(rows, masks))
    return writer.close()


def _row_groups(path: Path) -> Iterator["pa.Table"]:
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, use_threads=False)


def _mask_labels(writer: Writer, keep: tuple[str, ...]) -> None:
    from spanhouse.pipeline.load.masked_rows import masked

    stored = writer.connection.sql(f"from {scan_ingested(writer, 'raw_labels')}").to_arrow_table()
    if (rows := masked(stored, Masks((), (), keep))) is not stored:
        writer.connection.register("masked_labels", rows)
        replace_rows(writer, "raw_labels", "from masked_labels")
        writer.connection.unregister("masked_labels")

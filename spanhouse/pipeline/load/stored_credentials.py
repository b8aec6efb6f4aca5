"""Brings what a store already holds into line, when the rules for credentials or `keep` have changed.

A masked value can only come back from its export, so the files count as read by an outdated reader. What new rules
find is also masked where it lies, since its export may be gone.
"""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from spanhouse import credentials
from spanhouse.db.connections import Limits, run
from spanhouse.pipeline.load.inputs import InputFile, local_file
from spanhouse.pipeline.load.masks import MaskRules, Masks
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.settings import Settings
from spanhouse.store.base import Store
from spanhouse.store.journal import replace_rows, scan_ingested
from spanhouse.store.writer import Writer

if TYPE_CHECKING:
    import pyarrow as pa

    from spanhouse.store.raw import RawFile

# No reader has this name, so a load that lists it among its readers is outdated.
_OLD_MASKS = "[old masks]"
_MASKED_TABLES = ("raw_spans", "raw_events", "raw_labels")


@dataclass(frozen=True)
class MaskJob:
    store: Store
    table: str
    path: str
    rules: MaskRules


def apply_changed_rules(writer: Writer, workers: Workers, settings: Settings) -> Counter[str] | None:
    """How many credentials it masked, by key. None if the rules are as they were, and there is nothing to commit."""
    ingested = writer.manifest.ingested
    version, _, kept = ingested["raw_spans"].fingerprint.partition(" keep ")
    # A job that runs outside the project says nothing of `keep`.
    keep = json.dumps(sorted(settings.keep)) if settings.root or not kept else kept
    has_new_rules = version != f"credentials {credentials.VERSION}"
    if not has_new_rules and keep == kept:
        return None
    if (kept and keep != kept) or any(_holds_a_mask(writer, table) for table in _MASKED_TABLES):
        _mark_loads_outdated(writer, settings)
    # `drop` and `mask` apply from the next load on, and never to history.
    rules = MaskRules(keep=tuple(json.loads(keep)), fact_keys=settings.fact_keys())
    tally = _mask_history(writer, workers, rules) if has_new_rules else Counter()
    ingested["raw_spans"] = replace(ingested["raw_spans"], fingerprint=f"credentials {credentials.VERSION} keep {keep}")
    return tally


def _mark_loads_outdated(writer: Writer, settings: Settings) -> None:
    """A label file from before `[scores.score]` had its range is spared. Read again, its scores would be ratings."""
    is_rated = list(settings.scores.get("score", {}).get("range", [0, 1])) != [0, 1]
    spared = f"""select file from {scan_ingested(writer, "loads")} where {is_rated} and load_id in (
        select load_id from {scan_ingested(writer, "raw_labels")}
        where try_cast(cells['score'] as double) is not null and cells['score_is_rated'] is null
    )"""
    outdated = f"if(file in ({spared}), readers, map_concat(readers, map {{'{_OLD_MASKS}': 0::bigint}})) as readers"
    replace_rows(writer, "loads", f"select * replace ({outdated}) from {scan_ingested(writer, 'loads')}")


def _mask_history(writer: Writer, workers: Workers, rules: MaskRules) -> Counter[str]:
    # Imported here and below, so that a night with nothing new does not wait for Arrow.
    from spanhouse.store.raw import SCHEMAS, replace_files

    ingested, tally = writer.manifest.ingested, Counter[str]()
    _mask_labels(writer, rules, tally)
    jobs = [
        MaskJob(writer.store, name, file.path, rules) for name in SCHEMAS for file in ingested[name].files if file.rows
    ]
    for job, (files, masked) in zip(jobs, workers.map(mask_file, jobs, len(jobs)), strict=True):
        if files:
            tally += masked
            replace_files(ingested, job.table, [job.path], files)
            # The rows keep their load, so only this tells the next build to model their traces again.
            writer.manifest.remodel_every_trace()
    return tally


def files_to_unmask(writer: Writer) -> list[InputFile]:
    """The files that were last read under other masks, and still lie where they did, unchanged."""
    sql = f"""select file, bytes, modified_ns from {scan_ingested(writer, "loads")}
        qualify load_id = max(load_id) over (partition by file) and map_contains(readers, '{_OLD_MASKS}')
            and status in ('loaded', 'cut_off')
        order by load_id"""
    earlier = run(writer.connection, sql)
    files = [local_file(Path(name), is_named=False) for name, _, _ in earlier if Path(name).is_file()]
    unchanged = set(earlier)
    return [file for file in files if (file.name, file.bytes, file.modified_ns) in unchanged]


def mask_file(job: MaskJob, limits: Limits) -> tuple[list["RawFile"], Counter[str]]:
    """The file with its credentials masked; nothing, if it has none."""
    from spanhouse.pipeline.load.masked_rows import masked
    from spanhouse.store.raw import RawWriter

    masks, tally = Masks(job.rules), Counter[str]()
    if all(masked(rows, masks, Counter()) is rows for rows in _row_groups(job)):
        return [], tally
    writer = RawWriter(job.store, job.table)
    for rows in _row_groups(job):
        writer.write(masked(rows, masks, tally))
    return writer.close(), tally


def _holds_a_mask(writer: Writer, table: str) -> bool:
    if not writer.manifest.ingested[table].rows:
        return False
    rows = scan_ingested(writer, table)
    return bool(
        run(
            writer.connection, f"select 1 from {rows} as row where contains(row::varchar, '{credentials.MASK}') limit 1"
        )
    )


def _row_groups(job: MaskJob) -> Iterator["pa.Table"]:
    import pyarrow.parquet as pq

    with pq.ParquetFile(job.store.for_arrow(job.path)) as file:
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, use_threads=False)


def _mask_labels(writer: Writer, rules: MaskRules, tally: Counter[str]) -> None:
    from spanhouse.pipeline.load.masked_rows import masked

    stored = writer.connection.sql(f"from {scan_ingested(writer, 'raw_labels')}").to_arrow_table()
    if (rows := masked(stored, Masks(rules), tally)) is not stored:
        writer.connection.register("masked_labels", rows)
        replace_rows(writer, "raw_labels", "from masked_labels")
        writer.connection.unregister("masked_labels")

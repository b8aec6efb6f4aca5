"""Gives up loaded data whose files are missing or damaged, so that a store with no backup can go on."""

from collections.abc import Callable
from dataclasses import replace

from spanhouse.errors import WarehouseError
from spanhouse.pipeline.load.load import create_source_tables
from spanhouse.pipeline.workers.opening import Resources, open_for_work
from spanhouse.settings import Settings
from spanhouse.store.health import find_faults, mend_erasures, mirror_erasures
from spanhouse.store.journal import replace_rows, scan_ingested
from spanhouse.store.manifest import INDEX
from spanhouse.store.migrations import migrate
from spanhouse.store.opening import open_store
from spanhouse.store.raw import SCHEMAS, replace_files


def repair(
    settings: Settings, confirm: Callable[[list[str]], bool], wait_seconds: float, may_lose_erasures: bool
) -> bool:
    """Whether anything was given up."""
    open_store(settings.store).read_manifest()
    with open_for_work(settings, Resources(wait_seconds=wait_seconds)) as (writer, _):
        ingested, published = writer.manifest.ingested, writer.manifest.published
        faults = find_faults(writer, thorough=True)
        mend_erasures(writer, faults)
        lost = [
            (name, file)
            for name, table in ingested.items()
            for file in table.files
            if name != INDEX and file.path in faults
        ]
        if not may_lose_erasures and any(name == "erasures" for name, _ in lost):
            raise WarehouseError(
                "Both copies of the record of what was pruned or forgotten are lost, so old exports would bring it "
                "back. Restore data/erasures from a backup. With none, pass --lose-erasures, and repeat each `forget` "
                "after the next load."
            )
        if not confirm([f"{faults[file.path]}: {file.rows:,} rows of {name}" for name, file in lost]) or not lost:
            return False
        for name, file in lost:
            if name in SCHEMAS:
                replace_files(ingested, name, [file.path], [])
            else:
                ingested[name] = ingested[name].with_files(kept for kept in ingested[name].files if kept != file)
            if name == "raw_labels":
                ingested["label_versions"] = ingested["label_versions"].with_files([])
        create_source_tables(writer)
        mirror_erasures(writer)
        migrate(writer)
        # Every file is read again when it is next given, and every trace modelled again at the next build.
        unseen = f"select * replace (null::bigint as modified_ns) from {scan_ingested(writer, 'loads')}"
        replace_rows(writer, "loads", unseen)
        published.update({name: replace(table, fingerprint="") for name, table in published.items()})
        writer.commit()
    return True

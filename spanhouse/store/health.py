"""Looks over the store's files before a writer relies on them."""

from dataclasses import replace

from spanhouse.errors import WarehouseError
from spanhouse.store.files import fault
from spanhouse.store.manifest import INDEX, DataFile, Tables
from spanhouse.store.writer import Writer


def find_faults(writer: Writer, thorough: bool = False) -> dict[str, str]:
    """What is wrong with each file that cannot be trusted, by its path."""
    manifest = writer.manifest
    faults = {file.path: problem for file in set(manifest.files()) if (problem := fault(writer.store, file, thorough))}

    def verified(file: DataFile) -> DataFile:
        # Copying a store changes its files' times. Noting the new ones spares every reader a checksum.
        return file if file.path in faults else replace(file, modified_ns=(writer.store / file.path).stat().st_mtime_ns)

    for tables in (manifest.ingested, manifest.published, manifest.held_back):
        for name, table in tables.items():
            tables[name] = replace(table, files=tuple(map(verified, table.files)))
    return faults


def mend_sources(writer: Writer, faults: dict[str, str]) -> None:
    """Rebuild the trace index where it is damaged. Nothing else that was ingested can be made again."""
    ingested = writer.manifest.ingested
    lost = [
        faults[f.path] for name, table in ingested.items() for f in table.files if name != INDEX and f.path in faults
    ]
    if lost:
        raise WarehouseError(
            f"{'; '.join(lost)}. That is loaded data, which cannot be derived again. Restore it from a backup, "
            "or run `spanhouse repair` to give it up and load the exports again."
        )
    if not faults:
        return
    from spanhouse.store.raw import SCHEMAS, index_path, replace_files, rewrite

    for name in SCHEMAS:
        for file in ingested[name].files:
            if index_path(file.path) in faults:
                replace_files(ingested, name, [file.path], rewrite(writer.store, name, {file.path: ()}))


def sound_tables(tables: Tables, faults: dict[str, str]) -> Tables:
    return {name: table for name, table in tables.items() if not any(file.path in faults for file in table.files)}

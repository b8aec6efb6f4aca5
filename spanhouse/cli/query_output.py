"""Writes the answer to a query, on standard output or to a file."""

import sys
from pathlib import Path
from typing import TextIO

from spanhouse.answers.query import Querier, Result
from spanhouse.cli.rows import WRITERS
from spanhouse.errors import WarehouseError
from spanhouse.escaping import printable
from spanhouse.output_files import replacing

FORMAT_BY_SUFFIX = {".csv": "csv", ".json": "json", ".jsonl": "jsonl", ".md": "markdown", ".parquet": "parquet"}


def write_answer(
    querier: Querier, text: str, form: str | None, output: Path | None = None, label: str = "query"
) -> None:
    form = form or FORMAT_BY_SUFFIX.get(output.suffix.lower() if output else "", "table")
    if form == "parquet" and not output and sys.stdout.isatty():
        raise WarehouseError("Parquet is not for a terminal. Pass --output FILE.")
    with querier.answer(text, label) as answer:
        if not isinstance(answer, Result):
            sys.stdout.write(printable(answer.text, keep="\n") + "\n")
        elif output:
            with (
                replacing(output, querier.settings.store) as draft,
                draft.open("w", encoding="utf-8", newline="") as out,
            ):
                _write_result(answer, form, out)
        else:
            _write_result(answer, form, sys.stdout)


def _write_result(result: Result, form: str, out: TextIO) -> None:
    if form == "parquet":
        import pyarrow.parquet as pq

        batches = result.batches()
        with pq.ParquetWriter(out.buffer, batches.schema, compression="zstd") as writer:
            for batch in batches:
                writer.write_batch(batch)
    else:
        columns, rows = result.rows()
        WRITERS[form](columns, rows, out)

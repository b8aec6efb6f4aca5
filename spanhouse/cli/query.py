"""The command that runs SQL or a saved analysis."""

import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from spanhouse.cli.group import (
    cli,
    current_settings,
    limit_options,
    store_option,
    utf8_text,
    vars_option,
)
from spanhouse.cli.slice_options import slice_options
from spanhouse.errors import WarehouseError
from spanhouse.slices.choice import Slice

QUERY_FORMATS = ("table", "csv", "json", "jsonl", "markdown", "parquet")


@cli.command()
@click.argument("sql", required=False, type=utf8_text)
@click.option("-f", "--file", type=click.File("rb"), help="Read the SQL from a file.")
@click.option("--format", "form", type=click.Choice(QUERY_FORMATS), help="Default: by --output's ending, else table.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to a file.")
@slice_options
@vars_option
@click.option("--unpublished", is_flag=True, help="Read what a failing test held back, and all that is loaded.")
@limit_options
@store_option
def query(
    sql: str | None,
    file: BinaryIO | None,
    form: str | None,
    output: Path | None,
    chosen: Slice,
    variables: dict[str, Any],
    unpublished: bool,
    threads: int | None,
    memory_limit: str | None,
) -> None:
    """Run SQL or a saved analysis, read-only.

    With no SQL it reads standard input or, on a terminal, opens a shell.

    \b
    Examples:
        spanhouse query "from plan_length_histogram"
        spanhouse query design_summary --by release --since 7d
        spanhouse query commitment --vars '{seconds: 45}' --format csv
    """
    from spanhouse.answers.query import open_querier
    from spanhouse.cli.query_output import write_answer

    if sql and file:
        raise click.UsageError("Give SQL or --file, not both.")
    querier = open_querier(current_settings(), variables, chosen, unpublished, threads, memory_limit)
    if file:
        write_answer(querier, _read_sql(file, file.name), form, output, label=file.name)
    elif sql is None and sys.stdin.isatty():
        from spanhouse.cli.shell import run_shell

        run_shell(querier, form or "table")
    elif sql is None or sql == "-":
        write_answer(querier, _read_sql(sys.stdin.buffer, "Standard input"), form, output)
    else:
        write_answer(querier, sql, form, output)


def _read_sql(file: BinaryIO, name: str) -> str:
    try:
        return file.read().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise WarehouseError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None

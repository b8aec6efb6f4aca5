"""The command that hands the tables to other tools."""

import click

from spanhouse.cli.group import cli, current_settings, limit_options, say, store_option, utf8_text
from spanhouse.escaping import printable


@cli.command()
@click.argument("destination", metavar="DEST", type=utf8_text)
@click.option("--with-text", is_flag=True, help="Include prompts, errors' text, attributes and the raw tables.")
@limit_options
@store_option
def export(destination: str, with_text: bool, threads: int | None, memory_limit: str | None) -> None:
    """Write the public tables as plain Parquet files, for dbt, BI tools and databases.

    DEST is a folder or s3://BUCKET/PREFIX. Each export takes the place of the last one there.

    \b
    Example:
        spanhouse export tables/
    """
    from spanhouse.addresses import parse_location
    from spanhouse.db.connections import resolve_limits
    from spanhouse.export.tables import export_tables
    from spanhouse.wording import counted

    place = parse_location(destination)
    done = export_tables(current_settings().store, place, with_text, resolve_limits(threads, memory_limit))
    click.echo(printable(f"Exported {counted(len(done.rows), 'table')} to {place}."))
    if not with_text:
        listed = "".join(f"\n  {table}: {', '.join(columns)}" for table, columns in done.withheld.items())
        say(f"The raw tables and these columns may hold prompt or error text, so they need --with-text:{listed}")

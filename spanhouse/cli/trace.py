"""The command that shows one run."""

import sys

import click

from spanhouse.cli.group import (
    cli,
    current_settings,
    store_option,
    utf8_text,
)


@cli.command()
@click.argument("trace_id", metavar="ID", type=utf8_text)
@store_option
def trace(trace_id: str) -> None:
    """Draw one run as a tree, with time, tokens, cost and duplicated share.

    \b
    Example, with the start of a trace id:
        spanhouse trace 4bf92f35
    """
    from spanhouse.answers.trace import read_trace
    from spanhouse.cli.trace_text import write_trace

    write_trace(read_trace(current_settings().store, trace_id), sys.stdout)

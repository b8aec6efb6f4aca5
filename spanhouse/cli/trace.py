"""The command that shows one run or one conversation."""

import sys

import click

from spanhouse.cli.group import cli, current_settings, format_option, store_option, utf8_text


@cli.command()
@click.argument("given_ids", metavar="ID...", nargs=-1, required=True, type=utf8_text)
@click.option("--messages", "as_transcript", is_flag=True, help="Show what was said: prompts, replies and tool calls.")
@click.option("--full", "is_full", is_flag=True, help="Do not fold long text. JSON never does.")
@format_option("text", "json")
@store_option
def trace(given_ids: tuple[str, ...], as_transcript: bool, is_full: bool, form: str) -> None:
    """Show a run or a conversation, as a tree or a transcript.

    ID is a trace's or a conversation's, or a beginning that only one has. Several are shown in turn. If a run is
    among a finding's worst, the spans that show that finding are marked.

    \b
    Examples:
        spanhouse trace 4bf92f35
        spanhouse trace chat-17 --messages
        spanhouse trace chat-17 --messages --format json
    """
    from spanhouse.answers.marks import examples_among
    from spanhouse.answers.trace import read_traces
    from spanhouse.answers.transcript import read_transcript
    from spanhouse.cli.trace_json import write_traces_json, write_transcript_json
    from spanhouse.cli.trace_text import write_traces
    from spanhouse.cli.transcript_text import write_transcript

    store = current_settings().store
    turns = read_transcript(store, given_ids) if as_transcript else []
    traces = [] if as_transcript else read_traces(store, given_ids)
    headlines = [turn.headline for turn in turns] + [each.headline for each in traces]
    examples = examples_among(store, [headline["trace_id"] for headline in headlines])
    if as_transcript and form == "json":
        write_transcript_json(turns, examples, sys.stdout)
    elif form == "json":
        write_traces_json(traces, examples, sys.stdout)
    elif as_transcript:
        write_transcript(turns, examples, is_full, sys.stdout)
    else:
        write_traces(traces, examples, is_full, sys.stdout)

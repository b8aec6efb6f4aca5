"""The command that lists findings, for a person, a chat or a program."""

import click

from spanhouse.cli.group import cli, current_settings, format_option, given_store_option, store_option, utf8_text


@cli.command()
@click.option("--changes", is_flag=True, help="Only what the latest publication was the first to say.")
@click.option("--past", is_flag=True, help="Those that were fixed, are dismissed or have ended.")
@click.option("--workload", type=utf8_text, metavar="TEXT", help="Default: all of them.")
@format_option("text", "markdown", "json")
@store_option
def findings(changes: bool, past: bool, workload: str | None, form: str) -> None:
    """List what is wrong now, most pressing first.

    With --changes, a quiet night prints nothing as Markdown, so that a job can tell whether to post it.

    \b
    Example:
        spanhouse findings --changes --format markdown
    """
    from spanhouse.answers.findings import list_findings
    from spanhouse.cli.findings_text import as_markdown, as_text
    from spanhouse.cli.rows import to_json

    if changes and past:
        raise click.UsageError("Give --changes or --past. The changes include what was fixed.")
    found = list_findings(current_settings().store, "changes" if changes else "past" if past else "present", workload)
    if form == "json":
        click.echo(to_json(found))
        return
    store = given_store_option()
    for finding in found:
        click.echo(
            "\n".join(as_markdown(finding, store) if form == "markdown" else as_text(finding, store, with_id=True))
        )
    if not found and not (changes and form == "markdown"):
        click.echo("No changes." if changes else "No past findings." if past else "No findings.")

"""The commands that take data out of a store: prune, forget and repair."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING

import click

from spanhouse.cli.group import Command, cli, current_settings, say, store_option, utf8_text, wait_option
from spanhouse.escaping import printable

if TYPE_CHECKING:
    from spanhouse.pipeline.lifecycle.removal import Preview
    from spanhouse.pipeline.lifecycle.targets import Target
    from spanhouse.store.writer import Writer


def consent_options(command: Command) -> Command:
    command = click.option("--dry-run", is_flag=True, help="Only show what would be removed.")(command)
    return store_option(wait_option(click.option("-y", "--yes", is_flag=True, help="Do not ask first.")(command)))


def _consents(yes: bool, dry_run: bool) -> bool:
    return not dry_run and (yes or click.confirm("Remove this for good?", abort=True, err=True))


def _remove(find: Callable[[Writer], Target], yes: bool, dry_run: bool, wait_seconds: float) -> None:
    from spanhouse.cli.summaries import describe_removal
    from spanhouse.pipeline.lifecycle.removal import remove

    def confirm(found: Preview) -> bool:
        if not found:
            click.echo("Nothing matches.")
            # Going on still purges the superseded files, which may hold what an earlier prune dropped.
            return not dry_run
        click.echo(describe_removal(found))
        return _consents(yes, dry_run)

    if remove(current_settings(), find, confirm, wait_seconds):
        say("Removed. Loading the same exports again will not bring them back.")


def _parse_age(_: click.Context, __: click.Parameter, text: str) -> timedelta:
    if not (found := re.fullmatch(r"(\d{1,5}) ?([hdw])", text.lower())):
        raise click.BadParameter("expected a number and h, d or w, such as 90d.")
    return timedelta(hours=int(found[1]) * {"h": 1, "d": 24, "w": 168}[found[2]])


@cli.command()
@click.option("--older-than", "age", required=True, metavar="AGE", callback=_parse_age, help="As in 90d, 12w or 36h.")
@consent_options
def prune(age: timedelta, yes: bool, dry_run: bool, wait_seconds: float) -> None:
    """Drop the traces that ended long ago, with their labels.

    \b
    Example:
        spanhouse prune --older-than 90d
    """
    from spanhouse.pipeline.lifecycle.targets import older_than

    _remove(lambda writer: older_than(writer, age), yes, dry_run, wait_seconds)


@cli.command()
@click.option(
    "--trace-id", "trace_ids", multiple=True, type=utf8_text, metavar="ID", help="A whole trace id. Repeatable."
)
@click.option(
    "--attribute",
    "attributes",
    multiple=True,
    type=utf8_text,
    metavar="KEY=VALUE",
    help="Every trace with it. Repeatable.",
)
@consent_options
def forget(
    trace_ids: tuple[str, ...], attributes: tuple[str, ...], yes: bool, dry_run: bool, wait_seconds: float
) -> None:
    """Erase traces from every file of the store, superseded ones too.

    \b
    Example:
        spanhouse forget --attribute user.id=u-1042
    """
    from spanhouse.pipeline.lifecycle.targets import matching

    pairs = [(key, value) for key, _, value in (attribute.partition("=") for attribute in attributes)]
    if not (trace_ids or pairs) or not all(key and value for key, value in pairs):
        raise click.UsageError("Say what to erase, with --trace-id ID or --attribute KEY=VALUE.")
    _remove(lambda writer: matching(writer, trace_ids, pairs), yes, dry_run, wait_seconds)


@cli.command()
@consent_options
def repair(yes: bool, dry_run: bool, wait_seconds: float) -> None:
    """Give up loaded data whose files are missing or damaged. Prefer restoring a backup.

    \b
    Example:
        spanhouse repair --dry-run
    """
    from spanhouse.pipeline.lifecycle import repair as library

    def confirm(losses: list[str]) -> bool:
        click.echo(printable("\n".join(losses), keep="\n") or "No loaded data is damaged.")
        return bool(losses) and _consents(yes, dry_run)

    if library.repair(current_settings(), confirm, wait_seconds):
        say("Now run `spanhouse build` on the exports that you still have.")

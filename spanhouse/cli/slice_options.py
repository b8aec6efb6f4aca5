"""The options that narrow a command to some runs, or split its answer."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from spanhouse.cli.group import utf8_text
from spanhouse.slices.choice import Slice, as_moment

# Taken as a list only so that a second one is refused, and does not quietly replace the first.
BY = click.option(
    "--by", multiple=True, metavar="NAME", type=utf8_text, help="Split by a column of runs, or an attribute."
)
OPTIONS = (
    click.option("--where", multiple=True, metavar="SQL", type=utf8_text, help="Only runs that meet it. Repeatable."),
    click.option("--since", metavar="WHEN", help="Only runs that started since then: 12h, 7d, 2w or a date."),
    click.option("--until", metavar="WHEN", help="Only runs that started before then."),
)


def slice_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command all four as one argument, `chosen`."""
    return BY(choice_options(command))


def choice_options(command: Callable[..., None]) -> Callable[..., None]:
    """The same, for a command that cannot split its answer."""

    @wraps(command)
    def with_slice(
        *, by: tuple[str, ...] = (), where: tuple[str, ...], since: str | None, until: str | None, **others: Any
    ) -> None:
        if len(by) > 1:
            raise click.UsageError("Give --by once. To fix the value of another name, use --where.")
        chosen = Slice(by[0] if by else None, where, as_moment(since, "--since"), as_moment(until, "--until"))
        command(chosen=chosen, **others)

    for option in reversed(OPTIONS):
        with_slice = option(with_slice)
    return with_slice

"""The command group, which alone prints errors, and the options that commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from spanhouse import __version__
from spanhouse.cli.failures import failure_of
from spanhouse.escaping import printable

if TYPE_CHECKING:
    from spanhouse.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])


def say(message: str) -> None:
    """A message for the person, on stderr."""
    click.echo(printable(message, keep="\n"), err=True)


class Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (Exception, KeyboardInterrupt) as error:
            failure = failure_of(error)
            if failure is None:
                raise
            say(failure.message)
            sys.exit(failure.exit_status)


def utf8_text(value: str) -> str:
    """The type of an argument that goes into SQL. Python hands on bytes that are not UTF-8, and DuckDB takes none."""
    try:
        value.encode()
    except UnicodeEncodeError:
        raise click.BadParameter("it is not UTF-8 text.") from None
    return value


def _remember_store(ctx: click.Context, _: click.Parameter, value: str | None) -> None:
    if value:
        ctx.meta["store"] = value


# Taken before or after the command's name.
store_option = click.option(
    "--store",
    metavar="PLACE",
    type=utf8_text,
    expose_value=False,
    callback=_remember_store,
    help="A folder or s3://BUCKET/PREFIX. Default: $SPANHOUSE_STORE, else warehouse/ in the project.",
)


def given_store_option() -> list[str]:
    """The words that a command which we suggest needs, in order to find the store that this one was given."""
    store = click.get_current_context().meta.get("store")
    return ["--store", store] if store else []


def current_settings() -> Settings:
    from spanhouse.settings import load_settings

    return load_settings(click.get_current_context().meta.get("store"))


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="%(prog)s %(version)s")
@store_option
def cli() -> None:
    """A trace-analytics SQL warehouse for LLM agents.

    \b
    Example:
        spanhouse build exports/
        spanhouse query "from plan_length_histogram"
    """


def _parse_vars(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
    variables: dict[str, Any] = {}
    for text in texts:
        import yaml

        try:
            parsed = yaml.safe_load(text)
        except (yaml.YAMLError, ValueError):
            parsed = None
        if not isinstance(parsed, dict):
            raise click.BadParameter("expected YAML or JSON, such as '{window_days: 14}'.")
        variables |= parsed
    return variables


vars_option = click.option(
    "--vars", "variables", multiple=True, metavar="YAML", callback=_parse_vars, help="Vars, as in '{window_days: 14}'."
)
wait_option = click.option(
    "--wait", "wait_seconds", type=click.FloatRange(0), default=0, metavar="SECONDS", help="Wait for another writer."
)


def selection_options(command: Command) -> Command:
    helps = {"include": "Models or tests: NAME, +NAME+, tag:TAG or a path. Repeatable.", "exclude": "Leave these out."}
    command = click.option("--exclude", multiple=True, metavar="SELECTOR", help=helps["exclude"])(command)
    return click.option("-s", "--select", "include", multiple=True, metavar="SELECTOR", help=helps["include"])(command)


def limit_options(command: Command) -> Command:
    command = click.option("--memory-limit", metavar="SIZE", help="As in 2GB. Past it, work spills to disk.")(command)
    return click.option("--threads", type=click.IntRange(1), help="Default: every core available.")(command)


def format_option(*forms: str) -> Callable[[Command], Command]:
    return click.option("--format", "form", type=click.Choice(forms), default=forms[0], show_default=True)

"""The commands that explain a project: ls, describe and compile."""

import sys
from typing import Any

import click

from spanhouse.cli.group import cli, current_settings, format_option, selection_options, vars_option


@cli.command("ls")
@selection_options
@vars_option
@format_option("text", "name", "json")
def list_models(include: tuple[str, ...], exclude: tuple[str, ...], variables: dict[str, Any], form: str) -> None:
    """List the models, with what each reads and feeds, and the saved analyses.

    \b
    Example, everything that depends on runs:
        spanhouse ls --select runs+
    """
    from spanhouse.cli.project_text import write_analyses, write_models
    from spanhouse.cli.rows import to_json
    from spanhouse.project import catalog
    from spanhouse.project.loader import load_project

    project = load_project(current_settings(), variables)
    models = catalog.list_models(project, include, exclude)
    if form == "json":
        click.echo(to_json([vars(model) for model in models]))
    elif form == "name":
        for model in catalog.public_first(models):
            click.echo(model.name)
    else:
        write_models(catalog.public_first(models), sys.stdout)
        if not include:
            write_analyses(catalog.list_analyses(project), sys.stdout)


@cli.command()
@click.argument("name", required=False, metavar="[MODEL[.COLUMN]]")
@click.option(
    "--depth", type=click.IntRange(1), default=3, show_default=True, help="Models to follow a column through."
)
@vars_option
@format_option("text", "markdown")
def describe(name: str | None, depth: int, variables: dict[str, Any], form: str) -> None:
    """Explain a model's columns, or where one column comes from. With no name, every public table.

    \b
    Examples:
        spanhouse describe runs
        spanhouse describe design_summary.latency_p95
    """
    from spanhouse.cli.project_text import write_description, write_lineage, write_reference
    from spanhouse.project import catalog
    from spanhouse.project.loader import load_project

    project = load_project(current_settings(), variables)
    described = catalog.describe(project, name, depth)
    if not name and form == "markdown":
        write_reference(described.tables, project.declared_vars, sys.stdout)
        return
    for table in described.tables:
        write_description(table, form, sys.stdout)
    if described.lineage:
        write_lineage(described.lineage, sys.stdout)


@cli.command("compile")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@selection_options
@vars_option
def compile_sql(
    names: tuple[str, ...], include: tuple[str, ...], exclude: tuple[str, ...], variables: dict[str, Any]
) -> None:
    """Print the SQL of models, tests or saved analyses, with the Jinja rendered.

    \b
    Example:
        spanhouse compile plan_length_histogram
    """
    from spanhouse.cli.project_text import write_sql
    from spanhouse.project.compiling import compiled_sql
    from spanhouse.project.loader import load_project

    write_sql(compiled_sql(load_project(current_settings(), variables), names, include, exclude), sys.stdout)

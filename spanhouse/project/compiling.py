"""What `compile` shows: the SQL of models, tests and saved analyses, with the Jinja rendered."""

from collections.abc import Sequence

from spanhouse.project.graph import Project
from spanhouse.project.selection import select


def compiled_sql(
    project: Project, names: Sequence[str], include: Sequence[str], exclude: Sequence[str]
) -> dict[str, str]:
    """By name. What names no test or analysis selects models, and with nothing named, every model is selected."""
    wanted = [*names, *include]
    found = {test.name: test.sql for test in project.tests if test.name in wanted}
    for name in names:
        if analysis := project.analyses.get(name):
            found[name] = project.templates.render(analysis.text, analysis.label).sql
    selectors = [selector for selector in wanted if selector not in found]
    if selectors or not wanted:
        chosen = select(project, selectors, exclude).models
        found |= {name: model.sql for name, model in project.models.items() if name in chosen and model.kind != "seed"}
    return found

"""A dbt-duckdb project with our graph and as many tests, and no work in any: the fixed cost of another runner."""

from pathlib import Path

from spanhouse.project.loader import load_project
from spanhouse.settings import Settings

# Otherwise dbt reports each run to its makers.
PROJECT = "name: peer\nprofile: peer\nflags: {send_anonymous_usage_stats: false}\n"
PROFILE = "peer: {target: bench, outputs: {bench: {type: duckdb, path: peer.duckdb, threads: 2}}}\n"


def write_dbt_project(folder: Path) -> tuple[int, int]:
    """The numbers of its models and tests. Each model is one constant row."""
    project = load_project(Settings(None, folder))
    models = [model for model in project.models.values() if model.kind != "ephemeral"]
    names = {model.name for model in models}
    tests = [test for test in project.tests if test.kind == "data"]

    def refs(sql: str, reads: list[str]) -> str:
        stored = [read for read in project.inlined(sql, reads)[1] if read in names]
        return "".join(f"-- depends_on: {{{{ ref('{read}') }}}}\n" for read in stored)

    files = {"dbt_project.yml": PROJECT, "profiles.yml": PROFILE}
    for model in models:
        config = f"{{{{ config(materialized='{'view' if model.kind == 'view' else 'table'}') }}}}"
        files[f"models/{model.name}.sql"] = f"{config}\n{refs(model.sql, model.reads)}select 1 as id"
    for number, test in enumerate(tests):
        files[f"tests/test_{number}.sql"] = f"{refs(test.sql, test.reads)}select 1 as id where false"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return len(models), len(tests)

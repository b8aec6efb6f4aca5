"""Runs what the README and the docs show. The commands for S3 and Dask are run by the tests of those."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from kit import ROOT, Folder, code_blocks

from spanhouse.cli import cli

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]
NAMED_FILE = re.compile(r"(?:--|#) ([\w/]+\.(?:sql|yml|csv|toml))\n")
GATE = re.compile("--margin|--max-regressions")


def workflows(page):
    return [block for block in code_blocks(page, "yaml") if "\njobs:" in block]


def commands(page):
    lines = [line for block in code_blocks(page, "sh") for line in block.splitlines()]
    lines += [line.partition("&& ")[2] for block in code_blocks(page, "cron") for line in block.splitlines()]
    jobs = [job for block in workflows(page) for job in yaml.safe_load(block)["jobs"].values()]
    steps = [step.get("run", "") for job in jobs for step in job["steps"]]
    return lines + [step.replace("/srv/spanhouse/", "") for step in steps if step.startswith("spanhouse")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) and page not in ("docs/scaling.md", "docs/buckets.md")]
)
def test_every_command_works_on_the_demo(demo, tmp_path, page):
    folder = Folder(tmp_path)
    shutil.copytree(demo.path, tmp_path, dirs_exist_ok=True)
    for block in code_blocks(page, r"\w+"):
        if named := NAMED_FILE.match(block):
            folder.write(named[1], block[named.end() :])
    tools = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": tools, "BROWSER": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
    for command in commands(page):
        if command.startswith("make "):
            assert (
                subprocess.run(["make", "--dry-run", command.split()[1]], cwd=ROOT, capture_output=True).returncode == 0
            )
        elif command != "pip install .":  # See test_packaging.
            done = subprocess.run(
                ["bash", "-c", command], cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            # A gate that fails has worked too.
            assert (done.returncode in ((0, 1) if GATE.search(command) else (0,)), "Error" in done.stderr) == (
                True,
                False,
            ), done


@pytest.mark.parametrize("sql", code_blocks("docs/queries.md", "sql"))
def test_every_question_has_an_answer_in_the_demo(demo, sql):
    assert demo.rows(sql)


def test_the_notebook_example(demo, monkeypatch):
    monkeypatch.chdir(demo.path)
    [code], names = code_blocks("docs/queries.md", "python"), {}
    exec(code, names)
    assert (names["frame"]["runs"].sum(), names["table"].num_rows) == demo.one(
        "select count(*), sum(model_calls) from runs"
    )


def test_the_table_reference_is_generated_from_the_yaml(folder):
    assert folder.run("describe", "--format", "markdown").stdout == (ROOT / "docs/tables.md").read_text(), (
        "Run `make docs`."
    )


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
@pytest.mark.parametrize("workflow", workflows("docs/operations.md") + workflows("docs/buckets.md"))
def test_workflows_pass_actionlint(workflow):
    done = subprocess.run(["actionlint", "-"], input=workflow, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", (ROOT / page).read_text()):
        path = (ROOT / page).parent / target if target else ROOT / page
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else []
        assert path.exists()
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_has_an_example_and_is_documented(folder, name):
    assert f"spanhouse {name}" in folder.run(name, "--help").stdout.partition("Example")[2]
    assert any(f"spanhouse {name}" in (ROOT / page).read_text() for page in PAGES)


def test_every_mart_is_explained():
    marts = {path.stem for path in (ROOT / "models/marts").rglob("*.sql") if not path.stem.startswith("int_")}
    explained = (ROOT / "docs/metrics.md").read_text() + (ROOT / "docs/comparisons.md").read_text()
    assert {name for name in marts if f"`{name}`" not in explained} == set()

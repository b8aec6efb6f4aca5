"""An import or a ref() points only within its own folder, or to one listed before it."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

from kit import ROOT

from spanhouse.project.loader import load_project
from spanhouse.settings import Settings

MODEL_FOLDERS = [
    *(f"staging/{topic}" for topic in ("spans", "usage", "messages", "plans", "scores", "labels")),
    *(f"traces/{topic}" for topic in ("tree", "calls", "tools", "plans", "duplication", "flags")),
    *(f"core/{topic}" for topic in ("trace_totals", "calls", "texts", "facts", "run_totals", "erasure")),
    *(f"marts/{topic}" for topic in ("planning", "cost", "context", "quality", "comparisons", "health")),
    "watch",
    "findings",
]
# The empty name stands for the modules that lie directly in spanhouse/.
PACKAGES = [
    *("ingest", "", "db", "functions", "store", "slices", "project"),
    *("pipeline.workers", "pipeline.load", "pipeline.run", "pipeline.checks", "pipeline.lifecycle", "pipeline"),
    *("record", "answers", "export", "report", "demo", "cli"),
]
ENTRY_POINTS = {"spanhouse", "spanhouse.__main__"}


def imports_by_module():
    paths = [*(ROOT / "spanhouse").rglob("*.py"), *(ROOT / "ingest").rglob("*.py")]
    named = {"spanhouse." + ".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in paths}
    modules = {name.replace("spanhouse.spanhouse", "spanhouse"): path for name, path in named.items()}
    known = {name.removesuffix(".__init__") for name in modules}
    found = {}
    for name, path in modules.items():
        targets = set()
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                package = name.split(".")[: -node.level] if node.level else []
                base = ".".join([*package, *filter(None, [node.module])])
                targets |= {f"{base}.{alias.name}" if f"{base}.{alias.name}" in known else base for alias in node.names}
        found[name.removesuffix(".__init__")] = (targets & known) - ENTRY_POINTS
    return found


def rank(module):
    holders = [package for package in PACKAGES if f"{module}.".startswith(f"spanhouse.{package}.")]
    return PACKAGES.index(max(holders, key=len, default=""))


def test_imports_point_one_way():
    imports = imports_by_module()
    pairs = [(module, target) for module in imports.keys() - ENTRY_POINTS for target in imports[module]]
    assert len(pairs) > 200
    assert [(module, target) for module, target in pairs if rank(target) > rank(module)] == []
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_refs_point_one_way():
    models = load_project(Settings(None, Path())).models
    folders = {name: Path(model.file.relative_path).parent.relative_to("models") for name, model in models.items()}
    ranks = {name: MODEL_FOLDERS.index(folder.as_posix()) for name, folder in folders.items()}
    pairs = [(name, read) for name, model in models.items() for read in model.reads if read in models]
    assert [(name, read) for name, read in pairs if ranks[read] > ranks[name]] == []


def test_only_staging_names_an_emitter():
    emitters = re.compile(
        r"lang(fuse|smith|chain|graph)|mlflow|strands|pydantic|claude.code|vercel|crewai|monocle|litellm|smolagents"
        r"|openinference|openllmetry|traceloop|phoenix|logfire|haystack|llama.?index|mastra|spring.ai|\b(adk|agno)\b",
        re.IGNORECASE,
    )
    paths = [path for path in (ROOT / "models").rglob("*.sql") if "staging" not in path.relative_to(ROOT).parts]
    assert {path.relative_to(ROOT).parts[1] for path in paths} == {"traces", "core", "marts", "watch", "findings"}
    assert [(path.name, found[0]) for path in paths if (found := emitters.search(path.read_text()))] == []


def test_the_library_names_no_model_and_prints_nothing():
    models = load_project(Settings(None, Path())).models
    storing = [path for folder in ("pipeline", "store") for path in (ROOT / "spanhouse" / folder).rglob("*.py")]
    # A name of one word, such as `spans`, is also a column and plain English.
    names = [name for name, model in models.items() if model.kind != "seed" and "_" in name]
    names.remove("unmatched_labels")  # A key of the build's JSON.
    named = [(path.name, name) for path in storing for name in names if re.search(rf"\b{name}\b", path.read_text())]
    assert named == []
    library = [path for path in (ROOT / "spanhouse").rglob("*.py") if "cli" not in path.relative_to(ROOT).parts]
    printing = ("print(", "sys.stdout", "sys.stderr", "import click")
    assert [path.name for path in library if any(f" {word}" in f" {path.read_text()}" for word in printing)] == []

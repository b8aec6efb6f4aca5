"""`--select` and `--exclude`, with dbt's meaning: a space joins, a comma intersects, and `+` follows the graph."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import PurePosixPath

from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.project.graph import Project
from spanhouse.project.nodes import DataTest, Model, UnitTest

TERM = re.compile(r"(?:(?P<up>\d*)\+)?(?:(?P<method>[\w.]+):)?(?P<value>.+?)(?:\+(?P<down>\d*))?")
METHODS = ("tag", "path", "source", "test_type", "config.materialized")
TEST_TYPES = ("data", "generic", "singular", "unit", "decision", "freshness")

# Tests and tables have separate names, so a node is the pair.
Node = tuple[str, str]


@dataclass(frozen=True)
class Selection:
    models: set[str]
    tests: list[DataTest]
    unit_tests: list[UnitTest]


def select(project: Project, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> Selection:
    chosen = _union(project, include or ["*"]) - _union(project, exclude)
    return Selection(
        {name for name in project.models if ("table", name) in chosen},
        [test for test in project.tests if ("test", test.name) in chosen],
        [test for test in project.unit_tests if ("test", test.name) in chosen],
    )


def _union(project: Project, selectors: Sequence[str]) -> set[Node]:
    groups = [group.split(",") for selector in selectors for group in selector.split()]
    return set().union(*(set.intersection(*(_term(project, term) for term in group)) for group in groups))


def _term(project: Project, term: str) -> set[Node]:
    parts = TERM.fullmatch(term)
    if not parts or parts["method"] not in (None, *METHODS):
        raise WarehouseError(f"'{term}' is not a selector. Use a name or a path, or {':, '.join(METHODS)}:.")
    method, value = parts["method"], parts["value"]
    if method == "test_type" and value not in TEST_TYPES:
        raise WarehouseError(
            f"'{term}' is not a type of test.{did_you_mean(value, TEST_TYPES)} Choose from: {', '.join(TEST_TYPES)}."
        )
    tests: list[DataTest | UnitTest] = [*project.tests, *project.unit_tests]
    tables = {model.name for model in project.models.values() if _matches(model, method, value)}
    tables |= {table for label, table in project.templates.sources.items() if _matches_source(label, method, value)}
    named_tests = {test.name for test in tests if _matches(test, method, value)}
    if not tables and not named_tests and method != "test_type":
        known = {tag for model in project.models.values() for tag in model.tags} if method == "tag" else project.models
        raise WarehouseError(
            f"'{term}' selects nothing.{did_you_mean(value, known)} Run `spanhouse ls` to see all models."
        )

    def reads(name: str) -> list[str]:
        return project.models[name].reads if name in project.models else []

    tables = _follow(tables, parts["up"], reads) | _follow(tables, parts["down"], project.feeds)
    named_tests |= {test.name for test in tests if tables.intersection(test.reads)}
    return {("table", name) for name in tables} | {("test", name) for name in named_tests}


def _matches_source(label: str, method: str | None, value: str) -> bool:
    source = label.partition(".")[0]
    return value in (source, f"{source}.*", label) if method == "source" else (method, value) == (None, "*")


def _matches(node: Model | DataTest | UnitTest, method: str | None, value: str) -> bool:
    if method == "tag":
        return value in node.tags
    if method == "test_type":
        return value in _test_types(node)
    if method == "config.materialized":
        return isinstance(node, Model) and node.kind == value
    if method is None and fnmatch(node.name.lower(), value.lower()):
        return True
    if method not in (None, "path") or isinstance(node, UnitTest) or not node.file:
        return False
    path, wanted = PurePosixPath(node.file.relative_path), PurePosixPath(value)
    is_folder_name = method is None and isinstance(node, Model) and value in path.parts[1:]
    return path.is_relative_to(wanted) or fnmatch(str(path), str(wanted)) or is_folder_name


def _test_types(node: Model | DataTest | UnitTest) -> tuple[str, ...]:
    if isinstance(node, Model):
        return ()
    if isinstance(node, UnitTest):
        return ("unit",)
    if node.kind == "data":
        return ("data", "singular" if node.file else "generic")
    return (node.kind,)


def _follow(names: set[str], depth: str | None, neighbours: Callable[[str], list[str]]) -> set[str]:
    found, edge, steps = set(names), names, 0
    while edge and depth is not None and (not depth or steps < int(depth)):
        edge = {neighbour for name in edge for neighbour in neighbours(name)} - found
        found |= edge
        steps += 1
    return found

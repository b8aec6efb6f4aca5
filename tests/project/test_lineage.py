from pathlib import Path

import pytest

from spanhouse.project.catalog import column_types
from spanhouse.project.lineage import column_inputs
from spanhouse.project.loader import load_project
from spanhouse.settings import Settings

READS = {"t": ["a", "b", "c"], "u": ["a", "d"]}
RECURSIVE = """with recursive walk as (
    select a as x, b as y from t union all select y, d from walk, u
) select x from walk"""


@pytest.mark.slow
def test_every_column_of_every_model_is_followed():
    project = load_project(Settings(None, Path("unused")))
    types = column_types(project, project.models)
    lost, without_inputs = [], []
    for model in project.models.values():
        if model.reads:
            inputs = column_inputs(model.sql, types[model.name], {read: types[read] for read in model.reads})
            lost += [f"{model.name}.{column}" for column, found in inputs.items() if found is None]
            if not any(inputs.values()):
                without_inputs.append(model.name)
    assert (lost, without_inputs) == ([], [])


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select a + b as x, x * c as y, count(*) as n from t group by all", {"y": "t.a t.b t.c", "n": ""}),
        ("select a, b from t union all select d, a from u", {"a": "t.a u.d", "b": "t.b u.a"}),
        (
            "from (select b, a from t union all by name select a, d from u)",
            {"a": "t.a u.a", "b": "t.b", "d": "u.d"},
        ),
        (RECURSIVE, {"x": "t.a t.b u.d"}),
        ("select key, b from (select b, unnest(a, recursive := true) from t)", {"key": "t.a", "b": "t.b"}),
        ("from (select b, a.* from t)", {"field": "t.a", "b": "t.b"}),
        ("select x, a.field as Big from t, unnest([b, c]) as items(x)", {"x": "t.b t.c", "Big": "t.a"}),
        ("select (select max(d) + t.b from u) as x from t", {"x": "t.b u.d"}),
        ("select * from t unpivot (v for k in (a, b))", {"c": "t.c", "v": "t.a t.b"}),
    ],
)
def test_inputs(sql, expected):
    found = column_inputs(sql, expected, READS)
    assert {name: " ".join(map(".".join, inputs)) for name, inputs in found.items()} == expected


@pytest.mark.parametrize("sql", ["select columns('a') from t", "pivot t on b using sum(c)", "select from where"])
def test_what_cannot_be_followed_is_not_said_to_have_no_inputs(sql):
    assert column_inputs(sql, ["a"], READS) == {"a": None}


def test_describe_follows_a_column_through_a_union_by_name(folder):
    lines = folder.run("describe", "int_plans.is_replan").stdout.partition("Computed from:\n")[2].splitlines()
    assert lines[0] == "int_plans.is_replan"
    assert any(line.startswith("      ") for line in lines)
    assert not any("cannot be followed" in line for line in lines)

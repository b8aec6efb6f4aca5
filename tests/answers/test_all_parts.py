"""A split into several parts gives what each part would give alone."""

from pathlib import Path

import pytest

from spanhouse.db.connections import run
from spanhouse.project.loader import load_project
from spanhouse.settings import Settings
from spanhouse.slices import sliced_views
from spanhouse.slices.choice import Slice
from spanhouse.slices.sliced_views import SlicedViews
from spanhouse.store.reading import open_views


def remade_tables(store):
    """Their rows, in order where a reader sees it, and those that were made for one part at a time."""
    views = SlicedViews(open_views(store), Slice(by="outcome"))
    tables = {}
    for name in filter(views.is_remade, views.tables):
        rows = list(map(repr, run(views.connection, views.definition(name))))
        tables[name] = sorted(rows) if name.startswith("int_") else rows
    made_apart = run(views.connection, "select table_name from duckdb_tables() where schema_name = 'part_1'")
    return tables, {name for (name,) in made_apart}


@pytest.mark.slow
def test_every_built_in_model_is_the_same_for_all_parts_at_once(demo, monkeypatch):
    at_once, made_apart = remade_tables(demo.store)
    monkeypatch.setattr(sliced_views, "PARTS_WORTH_JOINING", 1000)
    one_by_one, all_made_apart = remade_tables(demo.store)
    assert [name for name in one_by_one if at_once[name] != one_by_one[name]] == []
    assert "findings" in all_made_apart
    # DuckDB cannot plan its weighted percentiles, which have no GROUP BY, in a lateral join.
    assert made_apart <= {"overview"}


def test_sql_that_a_project_wrote_any_of_is_made_for_one_part_at_a_time(folder):
    def wholly_built_in():
        return load_project(Settings(folder.path, Path())).wholly_built_in

    folder.write("models/finding_own.sql", "{{ config(materialized='ephemeral') }} select 'Own' as headline")
    assert wholly_built_in() & {"finding_own", "int_findings", "design_summary"} == {"design_summary"}
    folder.write("macros/mean.sql", "{% macro mean(value) %}avg({{ value }}){% endmacro %}")
    assert wholly_built_in() == set()

"""A project's own CSV and Parquet files."""

import shutil

import duckdb
import pytest
from kit import Folder

from spanhouse.errors import WarehouseError
from spanhouse.project.loader import load_project
from spanhouse.settings import load_settings

SOURCES = """
sources:
  - name: finance
    meta: {external_location: "data/{name}/*.parquet"}
    tables:
      - name: invoices
        columns: [{name: usd, data_tests: [not_null]}]
      - name: Rates
        config: {external_location: "read_csv('data/rates.txt', delim = '|', names = ['rate'])"}
      - name: days
        config: {meta: {external_location: data/days.csv}}
"""
OWED = """{{ config(materialized='table') }}
select sum(usd * rate) as owed from {{ source('finance', 'invoices') }}, {{ source('finance', 'Rates') }}"""


def write_invoices(folder, name, usd):
    path = folder.path / folder.write(f"data/invoices/{name}.parquet", "")
    duckdb.sql(f"select {usd}::integer as usd").write_parquet(str(path))


def built(folder, status=0):
    summary = folder.json("build", "--select", "source:finance+", status=status)
    return sorted(model["model"] for model in summary["models"])


@pytest.mark.slow
def test_a_model_is_rebuilt_when_its_file_changes_and_not_when_the_project_moves(folder, tmp_path):
    folder.write("models/sources.yml", SOURCES)
    folder.write("models/owed.sql", OWED)
    folder.write("data/rates.txt", "2\n")
    folder.write("data/days.csv", "plain;unclear\n2026-04-02;02/04/2026\n")
    write_invoices(folder, "may", 10)
    assert built(Folder(folder.path / "models", settings=None)) == [
        "finance_days",
        "finance_invoices",
        "finance_rates",
        "owed",
    ]
    assert folder.one("select typeof(plain), unclear from {{ source('finance', 'days') }}") == ("DATE", "02/04/2026")

    moved = Folder(shutil.copytree(folder.path, tmp_path / "it's [moved]"), settings=None)
    assert built(moved) == []
    moved.write("data/invoices/june.parquet", (folder.path / "data/invoices/may.parquet").read_bytes())
    assert (built(moved), moved.one("from owed")) == (["finance_invoices", "owed"], 40)

    write_invoices(folder, "june", "null")
    built(folder, status=1)
    shutil.rmtree(folder.path / "data/invoices")
    assert "data/invoices/*.parquet" in folder.run("build", "--select", "+owed", status=1).stderr
    assert folder.one("select owed, (select count(*) from finance_invoices) from {{ ref('owed') }}") == (20, 1)


def test_a_path_in_sql_leads_from_the_project_and_readers_do_not_need_it(folder):
    write_invoices(folder, "may", 10)
    folder.write("models/billed.sql", "from read_parquet('data/invoices/may.parquet')")
    below = Folder(folder.path / "models", settings=None)
    below.run("build", "--select", "billed")
    assert below.one("from read_parquet('data/invoices/may.parquet')") == 10
    shutil.rmtree(folder.path / "data")
    assert below.one("from billed") == 10


@pytest.mark.parametrize(
    ("source", "table", "message"),
    [
        ("finance", "{name: a}", "Say which"),
        ("finance", "{name: a, meta: {external_location: a.xlsx}}", "is a .csv or .parquet file"),
        ("finance", "{name: a, meta: {external_location: 's3://b/a.csv'}}", "a path from the project's folder"),
        ("finance", "{name: a, meta: {external_location: a.csv}, quoting: {}}", "unknown key 'quoting'"),
        ("finance", "{name: a-b, meta: {external_location: a.csv}}", "only letters"),
        ("llm", "{name: calls, meta: {external_location: a.csv}}", "no other table's"),
    ],
)
def test_a_mistake_is_pointed_at(folder, source, table, message):
    folder.write("models/sources.yml", f"sources:\n  - name: {source}\n    tables: [{table}]")
    with pytest.raises(WarehouseError, match=f"sources.yml:3: .*{message}"):
        load_project(load_settings(start=folder.path))

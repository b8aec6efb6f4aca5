"""`spanhouse report`: what it refuses, where it writes and what it opens."""

import pytest
from click.testing import CliRunner

from spanhouse.cli import cli

from .pages import words
from .small_project import built

pytestmark = pytest.mark.slow


def spanhouse(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)


def test_a_store_with_nothing_published_then_with_no_runs(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spanhouse("ingest", small / "spans.jsonl", "--store", "loaded")
    refused = spanhouse("report", "--store", "loaded")
    assert (refused.exit_code, "Run `spanhouse build` first" in refused.stderr) == (2, True)
    assert spanhouse("report", "--store", built(tmp_path)).exit_code == 0
    assert "There are no runs to report on" in words((tmp_path / "spanhouse-report.html").read_text(encoding="utf-8"))


def test_the_report_is_never_written_into_the_store(small):
    result = spanhouse("report", "--store", small / "warehouse", "--output", small / "warehouse" / "report.html")
    assert (result.exit_code, "is inside the store" in result.stderr) == (2, True)


def test_open_hands_the_file_to_a_browser(small, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    result = spanhouse("report", "--store", small / "warehouse", "--output", tmp_path / "a b.html", "--open")
    assert opened == [(tmp_path.resolve() / "a b.html").as_uri()]
    assert "Found no browser" in result.stderr

"""The projects and pages that the report's tests share."""

import pytest

from spanhouse.report.page import render_report

from .small_project import built, write_small_project


@pytest.fixture(scope="session")
def demo_report(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    demo.run("report", "--output", path)
    return path


@pytest.fixture(scope="session")
def demo_page(demo_report):
    return demo_report.read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    write_small_project(folder)
    built(folder, folder / "spans.jsonl")
    return folder


@pytest.fixture(scope="session")
def small_page(small):
    return render_report(small / "warehouse").decode()

"""The report, as text and in a browser."""

import html
import json
import os
import re
import shutil
from random import Random

import pytest
from click.testing import CliRunner

from spanhouse.cli import cli
from spanhouse.demo.traces import Trace, write_spans
from spanhouse.pipeline.build import build
from spanhouse.report import breakdowns, marts
from spanhouse.report import page as report_page
from spanhouse.report.page import render_report, write_report
from spanhouse.report.panels import TOPICS
from spanhouse.settings import load_settings
from spanhouse.store.reading import open_views

MARKUP = """</script><img src=x onerror="document.title='run'">'&{{ 1 }}"""
PROMPT = "a-private-sentence"
# Of each chart in an open section, once drawing has ended, whether anything is drawn in its plot.
DRAWN = """drawOpenSections().then(() => [...document.querySelectorAll('.experiment[open] .chart')].map(
    (chart) => Boolean(chart.querySelector('.role-mark > *'))))"""


def spanhouse(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)


def built(folder, *paths, status="published", **options):
    settings = load_settings(folder / "warehouse", start=folder)
    summary = build(settings, [str(path) for path in paths], **options)
    assert summary.status == status, summary.error
    return settings.store


def charts_of(page, anchor):
    panel = re.search(f'<section class="panel" id="{anchor}".*?</section>', page, re.DOTALL)[0]
    return [json.loads(chart) for chart in re.findall("data-chart='(.*?)'", panel)]


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page.split("<body>")[1].split("<script>")[0])).split())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "demo"
    result = spanhouse("demo", folder)
    assert str(folder / "spanhouse-report.html") in result.stdout
    return folder


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Forty runs with markup for every name, and a plain workload of eight designs with an unpriced run each."""
    folder, rng = tmp_path_factory.mktemp("small"), Random(1)
    (folder / "spanhouse.toml").write_text("[vars]\ncommitment_seconds = 45\n")
    named, plain = [], []
    for number in range(40):
        trace = Trace(rng, 1_700_000_000 + 86400 * (number % 4))
        facts = dict.fromkeys(("run.experiment", "run.design", "run.class", "run.failure_class"), MARKUP)
        with trace.span("run", facts | {"run.score": 0, "plan.steps": 1, "stage.name": MARKUP}):
            trace.call([("user", PROMPT * 20)], PROMPT, tools=[MARKUP, "search"], cached=40)
            trace.tool("search")
        named += trace.spans
    for number in range(8):
        trace = Trace(rng, 1_700_000_000, with_prompts=False)
        with trace.span("run", {"run.design": f"design-{number}"}):
            trace.call([("user", "x" * 400)], "", model="unheard-of")
        plain += trace.spans
    with (folder / "spans.jsonl").open("w") as out:
        write_spans(out, MARKUP, named)
        write_spans(out, "plain", plain)
    built(folder, folder / "spans.jsonl")
    return folder


@pytest.fixture(scope="module")
def small_page(small):
    return render_report(small / "warehouse").decode()


@pytest.fixture
def project(small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "project")
    for name in ("models", "tests"):
        (folder / name).mkdir()
    return folder


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("There is no `chromium` on PATH, so the report was not opened in a browser.")
    from playwright.sync_api import sync_playwright

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags, chromium_sandbox=not is_root)


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards sees that it logged nothing and asked for nothing else."""
    faults, pages = [], []

    def open_file(path, **options):
        page = browser.new_page(**options)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert faults == []


def test_the_demo_draws_every_panel_and_links_every_finding(demo):
    page = (demo / "spanhouse-report.html").read_text(encoding="utf-8")
    anchors = set(re.findall('<section class="panel" id="(.*?)"', page))
    links = re.findall('<a href="#(.*?)">Chart', page)
    assert {anchor.split("-")[1] for anchor in anchors} == {topic.name for topic in TOPICS}
    assert len(links) == page.count('<li class="finding">') > 0
    assert anchors.issuperset(links)
    assert "synthetic" in words(page)


def test_a_pair_is_drawn_once_and_in_the_order_of_its_finding(demo):
    page = (demo / "spanhouse-report.html").read_text(encoding="utf-8")
    section = re.search(r'id="(s\d+)" open>\s*<summary>\s*<h3>support / topology', page)[1]
    [tail] = [chart for chart in charts_of(page, f"{section}-differences") if "p95" in chart["title"]]
    verdicts = dict(zip((label for label, _ in tail["rows"]), tail["verdicts"], strict=True))
    assert len(tail["rows"]) == 6
    assert verdicts["planner vs loop"] == "worse"


def test_a_browser_draws_every_chart_offline(demo, visit):
    page = visit(demo / "spanhouse-report.html")
    assert page.evaluate(DRAWN) == [True] * page.locator(".chart").count() != []


def test_a_dark_phone_needs_no_sideways_scroll_and_prints_light(small, tmp_path, visit):
    write_report(small / "warehouse", tmp_path / "report.html")
    page = visit(tmp_path / "report.html", color_scheme="dark", viewport={"width": 360, "height": 700})
    ink = "getComputedStyle(document.querySelector('.chart .role-mark path')).fill"
    assert all(page.evaluate(DRAWN))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate(ink) == "rgb(47, 146, 208)"
    page.emulate_media(media="print")
    assert page.evaluate(ink) == "rgb(0, 114, 178)"


def test_names_stay_text_and_a_link_opens_its_section(small, tmp_path, visit):
    write_report(small / "warehouse", tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    assert (page.title(), page.locator("img").count()) == ("spanhouse report", 0)
    assert page.locator("h3").first.inner_text() == f"{MARKUP} / {MARKUP}"
    page.locator("#s1 > summary").click()
    assert not page.locator("#s1-failures").is_visible()
    page.get_by_role("link", name="Chart").first.click()
    assert page.locator("#s1-failures").is_visible()
    assert all(page.evaluate(DRAWN))
    assert MARKUP in page.locator("#s1-failures svg text").all_text_contents()
    page.locator("#s1-trends .mark-symbol.role-mark path").first.hover()
    assert page.locator("#vg-tooltip-element").inner_text().startswith(MARKUP[:15])
    assert (page.title(), page.locator("img").count()) == ("spanhouse report", 0)


def test_names_are_escaped_and_prompts_are_absent(small_page):
    assert "<img src=x" not in small_page
    assert PROMPT not in small_page
    assert charts_of(small_page, "s1-failures")[0]["rows"] == [[MARKUP, "40 runs · 100% of failures"]]


def test_input_is_split_into_parts_that_add_up(small_page):
    """360 characters are 90 tokens, and two tools 24. Of those 114, 10 were cached."""
    [measured], [unmeasured, *_] = charts_of(small_page, "s1-stage_input"), charts_of(small_page, "s2-stage_input")
    assert {series["name"]: series["values"] for series in measured["series"]} == {"New": [104], "Cached": [10]}
    assert {series["name"]: series["values"] for series in unmeasured["series"]} == {"New or not measured": [100]}


def test_latency_holds_every_run_and_the_commitment(small_page):
    [chart] = charts_of(small_page, "s1-latency")
    assert sum(filter(None, chart["series"][0]["values"])) == 40
    assert ["commitment 45 s", 45] in chart["marks"]


def test_what_is_unknown_or_left_out_is_said(small_page):
    assert re.search(r"design-0 1 100% unknown \S+ s \S+ s 100 unknown 100% 100%", words(small_page))
    assert "Plan lengths. Set plan.steps" in words(small_page)
    assert "These are 6 of 8 designs" in words(small_page)


def test_sections_are_dropped_to_keep_the_file_small(small, small_page, monkeypatch):
    limit = len(small_page.encode()) - 1
    monkeypatch.setattr(report_page, "MAX_BYTES", limit)
    page = render_report(small / "warehouse")
    assert len(page) <= limit
    assert "These are 1 of 2:" in words(page.decode())


def test_a_build_that_was_held_back_is_announced(project):
    (project / "tests" / "never_passes.sql").write_text("select 1 as fault")
    text = words(render_report(built(project, status="held_back")).decode())
    assert "was held back by a test, so these figures are from an earlier one" in text
    assert "1 test failed" in text
    assert "never_passes" in text


def test_replaced_models_cost_only_their_own_part_of_the_page(project):
    (project / "models" / "findings.sql").write_text("select 'Our own finding' as headline")
    (project / "models" / "daily_trends.sql").write_text("select 1 as anything")
    columns = "select workload, experiment, design, 'x' as {} from design_summary"
    (project / "models" / "class_scores.sql").write_text(
        columns.format("task_class, runs, runs as scored_runs, 'high' as mean_score, 1 as share")
    )
    (project / "models" / "failure_composition.sql").write_text(
        columns.format("failure_class, runs, null::integer as silent_runs, 0.5 as ceiling_gain, 1 as share")
    )
    page = render_report(built(project)).decode()
    assert "Our own finding" in words(page)
    assert "Daily trends. The published daily_trends lacks what the report reads: workload, " in words(page)
    assert "class_scores lacks what the report reads: mean_score." in words(page)
    assert "failure_composition lacks what the report reads: a value of silent_runs in every row." in words(page)
    assert charts_of(page, "s1-latency")


def test_the_built_in_summary_has_every_optional_column(small):
    views = open_views(small / "warehouse")
    views.need(["design_summary"])
    assert set(marts.SUMMARY.optional.split()) - set(views.connection.table("design_summary").columns) == set()


@pytest.mark.parametrize("bug", [KeyError, TypeError])
def test_a_bug_in_a_panel_is_not_blamed_on_the_project(small, monkeypatch, bug):
    def broken(*arguments, **options):
        raise bug("ours")

    monkeypatch.setattr(breakdowns, "bars", broken)
    with pytest.raises(bug, match="ours"):
        render_report(small / "warehouse")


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

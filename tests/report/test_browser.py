"""The report in a browser, on a screen and on paper."""

import io
import os
import shlex
import shutil
import unicodedata

import pytest
from kit import Folder
from pypdf import PdfReader

from spanhouse.report.page import write_report

from .small_project import LONG_NAME, MARKUP, PROMPT

pytestmark = pytest.mark.slow

# Of each chart that is not folded away, once drawing has ended, whether anything is drawn in its plot.
DRAWN = """drawOpenCharts().then(() => [...document.querySelectorAll('.chart')]
    .filter((chart) => chart.checkVisibility()).map((chart) => Boolean(chart.querySelector('.role-mark > *'))))"""
UNFOLD = "document.querySelectorAll('details').forEach((details) => details.open = true)"


@pytest.fixture(scope="module")
def small_report(small):
    write_report(small / "warehouse", small / "report.html")
    return small / "report.html"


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


def test_a_browser_draws_every_chart_offline_and_gives_each_a_table(demo_report, visit):
    page = visit(demo_report)
    page.evaluate(UNFOLD)
    count = page.locator(".chart").count()
    assert page.evaluate(DRAWN) == [True] * count != []
    page.wait_for_function(f"() => document.querySelectorAll('.values tbody:has(td)').length == {count}")


def test_the_printed_demo_is_whole(demo, demo_report, visit):
    page = visit(demo_report)
    pages = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    texts = ["".join(unicodedata.normalize("NFKC", sheet.extract_text()).split()) for sheet in pages]
    text = "".join(texts)
    examples = demo.rows("select example_trace_ids[1] from findings where example_trace_ids != []")
    places = demo.rows("select distinct workload || '/' || experiment from design_summary")
    assert [name for (name,) in examples + places if name not in text] == []
    # This is an axis of a chart in the last workload, which was closed and so had not been drawn.
    assert "Reportedinputtokensperrun" in text.rsplit("payables/productionatleast", 1)[1]
    assert "Whatthesetracescannotshow,andwhatwouldsupplyitAnalysis" in text
    assert "BSD3-Clauselicence." in texts[-1]
    assert page.locator(".experiment[open]").count() == 0
    assert "notdrawnintime" not in text


def test_a_folded_chart_that_paper_shows_is_drawn_ahead(small_report, visit):
    page = visit(small_report)
    page.locator("#s2-failures svg").wait_for(state="attached")
    assert page.locator(".experiment[open]").count() == 0


def test_a_finding_leads_to_its_marked_row_and_back(demo, demo_report, visit):
    rank = demo.one("select rank from findings where kind = 'failing_tool'")
    page = visit(demo_report)
    page.get_by_text("more findings").click()
    page.locator(f"#f{rank}").get_by_role("link", name="Chart").click()
    page.wait_for_function("() => document.activeElement.matches('.panel:target')")
    panel = page.locator(".panel:target")
    assert 0 <= panel.bounding_box()["y"] < page.viewport_size["height"]
    assert "chat / production" in panel.inner_text()
    assert f"order_status (finding {rank})" in panel.locator("svg text").all_text_contents()
    page.go_back()
    page.wait_for_function(f"() => document.activeElement.id == 'f{rank}'")
    assert 0 <= page.locator(f"#f{rank}").bounding_box()["y"] < 100


def test_an_example_opens_and_its_commands_can_be_copied_and_run(small, small_report, visit):
    page = visit(small_report, permissions=["clipboard-read", "clipboard-write"])
    finding = page.locator(".finding", has_text="fails in 6 of its 20 calls")
    finding.get_by_text("5 example runs").click()
    rows = [" ".join(row.split()) for row in finding.locator(".example[open] tbody tr").all_inner_texts()]
    assert {"(llm) test-model 1 s 100 in, 10 out $0.0003"} < set(rows)
    assert any(row.startswith("tool look-up-") and row.endswith("Timeout the tool failed 2 s") for row in rows)
    finding.get_by_text("SQL").click()
    outputs = []
    for button in finding.get_by_role("button").all():
        button.click()
        program, *arguments = shlex.split(page.evaluate("navigator.clipboard.readText()"))
        assert program == "spanhouse"
        outputs.append(Folder(small, settings=None).run(*arguments).stdout)
    transcript, figures = outputs
    assert PROMPT in transcript
    assert figures.splitlines()[2].split()[0] == "0.3"


def test_a_dark_phone_hides_nothing_and_prints_light(small_report, visit):
    page = visit(small_report, color_scheme="dark", viewport={"width": 360, "height": 700})
    ink = "getComputedStyle(document.querySelector('#s1-latency .mark-rect.role-mark path')).fill"
    page.evaluate(UNFOLD)
    assert all(page.evaluate(DRAWN))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert LONG_NAME in "".join(page.locator("#s2-tool_waste svg text").all_text_contents())
    assert page.evaluate(ink) == "rgb(47, 146, 208)"
    page.emulate_media(media="print")
    assert page.evaluate(ink) == "rgb(0, 114, 178)"


def test_names_stay_text_in_charts_and_in_a_table_that_the_keyboard_opens(small_report, visit):
    page = visit(small_report)
    assert page.locator("summary h3").first.inner_text() == f"{MARKUP} / {MARKUP}"
    page.locator("a[href='#s1-tools']").click()
    assert all(page.evaluate(DRAWN))
    assert MARKUP in "".join(page.locator("#s1-tools svg text").all_text_contents())
    page.locator("#s1-tools .values summary").press("Enter")
    assert page.locator("#s1-tools").get_by_role("rowheader").last.inner_text().startswith(f"{MARKUP} (finding ")
    page.locator("#s1 .more > summary").first.click()
    page.locator("#s1-trends .mark-symbol.role-mark path").first.hover()
    assert page.locator("#vg-tooltip-element").inner_text().startswith(MARKUP[:15])
    assert (page.title(), page.locator("img").count()) == ("spanhouse report", 0)

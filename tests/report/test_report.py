"""The report, as text and in a browser."""

import html
import io
import json
import os
import re
import shlex
import shutil
import unicodedata
from random import Random

import pytest
from click.testing import CliRunner
from kit import PRICES, Folder, chat, otlp, span, trace_id
from pypdf import PdfReader

from spanhouse.cli import cli
from spanhouse.demo.traces import Trace, write_spans
from spanhouse.pipeline.build import build
from spanhouse.report import breakdowns, examples, marts
from spanhouse.report import page as report_page
from spanhouse.report.page import render_report, write_report
from spanhouse.report.panels import TOPICS
from spanhouse.settings import load_settings
from spanhouse.slicing import Slice
from spanhouse.store.reading import open_views

MARKUP = """</script><img src=x onerror="document.title='run'">'&{{ 1 }}"""
PROMPT = "a-private-sentence"
LONG_NAME = "look-up-the-order-in-the-old-warehouse-system-and-then-in-the-new-one"
DAY = 86400
# Of each chart that is not folded away, once drawing has ended, whether anything is drawn in its plot.
DRAWN = """drawOpenCharts().then(() => [...document.querySelectorAll('.chart')]
    .filter((chart) => chart.checkVisibility()).map((chart) => Boolean(chart.querySelector('.role-mark > *'))))"""
UNFOLD = "document.querySelectorAll('details').forEach((details) => details.open = true)"


def spanhouse(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)


def built(folder, *paths, status="published", **options):
    settings = load_settings(folder / "warehouse", start=folder)
    summary = build(settings, [str(path) for path in paths], **options)
    assert summary.status == status, summary.error
    return settings.store


def section_of(page, place):
    """Its id, and its HTML."""
    for part in page.split('<details class="experiment')[1:]:
        if html.unescape(re.search("<h3>(.*?)</h3>", part)[1]).startswith(place):
            return re.search('id="(.*?)"', part)[1], part
    raise LookupError(place)


def charts_in(markup):
    return [json.loads(chart) for chart in re.findall("data-chart='(.*?)'", markup)]


def charts_of(page, place, topic):
    number, section = section_of(page, place)
    return charts_in(re.search(f'<section class="panel" id="{number}-{topic}".*?</section>', section, re.DOTALL)[0])


def top_of(page):
    return page.split("<body>")[1].split("<h2")[0]


def series_of(chart):
    return {series["name"]: series["values"] for series in chart["series"]}


def words(markup):
    body = markup.split("<script>")[0].split("<body>")[-1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", re.sub("</?code>", "", body))).split())


def desk_spans():
    """Twenty runs of $0.0003, on three days and one more after 25 silent ones. Six meet an error in their tool, and
    two fail, one of them after 300 steps. Two more have no root, and one of those calls a model with no price."""
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": LONG_NAME}
    error = {"error": True, "events": [("exception", {"exception.type": "Timeout", "exception.message": PROMPT})]}
    spans = []
    for run in range(20):
        at = DAY * (0, 1, 2, 28)[run % 4]
        spans += [
            span(run, "root", None, at, at + 10, {"tier": "ab"[run % 2]}, **error if run < 2 else {}),
            span(run, "step", "root", at + 1, at + 9),
            span(
                run, "call", "step", at + 5, at + 6, chat(sent=[PROMPT]), label=f"Answer this, and be brief: {PROMPT}"
            ),
            span(run, "tool", "step", at + 1, at + 3, tool, **error if run < 6 else {}),
        ]
    spans += [span(0, f"tick-{tick}", "step", 3, 3.001) for tick in range(300)]
    return spans + [span(model, "call", "lost", 0, 1, chat(model=model)) for model in ("test-model", "in-house")]


@pytest.fixture(scope="module")
def demo_report(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    demo.run("report", "--output", path)
    return path


@pytest.fixture(scope="module")
def demo_page(demo_report):
    return demo_report.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Forty runs with markup for every name, eight designs with an unpriced run each, and the desk."""
    folder, rng = tmp_path_factory.mktemp("small"), Random(1)
    (folder / "spanhouse.toml").write_text(f"[vars]\ncommitment_seconds = 45\n{PRICES}")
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
        out.write(otlp(desk_spans()))
    built(folder, folder / "spans.jsonl")
    return folder


@pytest.fixture(scope="module")
def small_page(small):
    return render_report(small / "warehouse").decode()


@pytest.fixture(scope="module")
def small_report(small):
    write_report(small / "warehouse", small / "report.html")
    return small / "report.html"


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


def test_the_demo_draws_every_panel_and_links_every_finding(demo_page):
    anchors = set(re.findall('<section class="panel" id="(.*?)"', demo_page))
    links = re.findall('<a href="#(.*?)">Chart', demo_page)
    assert {anchor.split("-")[1] for anchor in anchors} == {topic.name for topic in TOPICS}
    assert len(links) == demo_page.count('<li class="finding"') > 0
    assert anchors.issuperset(links)


def test_synthetic_traces_are_announced_by_their_own_attribute(demo_page, small_page):
    assert "Every figure here comes from synthetic traces." in words(top_of(demo_page))
    assert "70 runs in 3 workloads, from 2023-11-14 to 2026-06-25. 48 of them are marked" in words(top_of(small_page))


def test_the_top_has_the_whole_picture_and_names_what_is_unpriced(small):
    """21 priced calls of 100 tokens in at $2 a million and 10 out at $10. Two of the 20 runs with a root failed."""
    top = top_of(render_report(small / "warehouse", Slice(where=("workload = 'desk'",))).decode())
    assert (
        "Spend $0.0063 all on test-model Runs 22 with 22 model calls Tokens 2,420 2,200 in, 220 out "
        "Cache hit rate unknown cache reads are not reported "
        "Failures 10% 2 of 22 runs; 2 with no root span, and so no outcome Median latency 10 s p95 10 s "
        "Spend leaves out 1 call to in-house, for want of a price."
    ) in words(top)
    by_day, by_model, by_kind = charts_in(top)
    assert series_of(by_day) == {"test-model": [0.0018, 0.0015, 0.0015, *[None] * 25, 0.0015]}
    assert by_model["rows"] == [["test-model", "$0.0063 · 100%", []], ["in-house", "unknown · 1 call", []]]
    assert [row[:2] for row in by_kind["rows"]] == [["Input, not cached", "$0.0042 · 67%"], ["Output", "$0.0021 · 33%"]]


def test_a_split_has_the_whole_and_each_part(small):
    folder = Folder(small, settings=None)
    folder.run("report", "-o", "split.html", "--by", "tier", "--where", "workload = 'desk'", "--since", "2026-01-01")
    page = (small / "split.html").read_text(encoding="utf-8")
    assert "Spend $0.0063" in words(top_of(page))
    assert "a $0.003 10 1,000 100 unknown 10% 10 s 10 s b $0.003 10" in words(top_of(page))
    assert "no tier $0.0003 2 200 20 unknown unknown" in words(top_of(page))
    assert "$0.003 10 runs 10% failed" in words(section_of(page, "desk / production, tier = b")[1])
    # Three errors in each part are too few for a finding.
    assert "No findings. Looked for: " in words(page)
    assert "needless plans: needs 30 runs with a plan, has 0" in words(page)


def test_workloads_go_in_order_of_spend(demo, demo_page, small_page):
    spend = """select workload, experiment from daily_spend group by workload, experiment
        order by sum(sum(cost_usd)) over (partition by workload) desc, sum(cost_usd) desc"""
    places = re.findall(r"<summary>\s*<h3>(.*?) / (.*?)</h3>", demo_page)
    assert places == demo.rows(spend)
    assert "desk / production at least $0.0063 22 runs 10% failed" in words(small_page)
    assert section_of(small_page, "plain")[0] == "s3"
    assert "plain / production spend unknown 8 runs 0% failed" in words(small_page)


def test_an_experiment_has_one_answer_which_agrees_with_the_findings(demo, demo_page):
    assert demo.one("select design, baseline, subject from findings where kind = 'hidden_class_gain'") == (
        ("orders-expert", "billing-expert", "orders")
    )
    answer = "orders-expert is not measurably ahead of billing-expert overall. It is better on class orders"
    assert answer in words(section_of(demo_page, "support / specialists")[1])
    topology = words(section_of(demo_page, "support / topology")[1])
    assert re.search(r"planner scores higher than five-stage.* It costs less than each of them. It is slow", topology)


def test_a_pair_is_drawn_once_and_in_the_order_of_its_finding(demo, demo_page):
    [tail] = [chart for chart in charts_of(demo_page, "support / topology", "differences") if "p95" in chart["title"]]
    marked = [(row[0], row[2], verdict) for row, verdict in zip(tail["rows"], tail["verdicts"], strict=True) if row[2]]
    assert len(tail["rows"]) == 6
    assert marked == [("planner vs loop", [demo.one("select rank from findings where kind = 'slower_tail'")], "worse")]


def test_a_trend_has_every_day_of_a_gap(small_page):
    runs, success, *_ = charts_of(small_page, "desk", "trends")
    assert series_of(runs) == {"default": [7, 5, 5, *[0] * 25, 5]}
    assert series_of(success)["default"][2:] == [100, *[None] * 25, 100]


def test_failures_with_no_class_go_by_the_type_of_their_error(small_page):
    [chart] = charts_of(small_page, "desk", "failures")
    assert [row[0] for row in chart["rows"]] == ["Error: Timeout", "No root span, and so no outcome"]


def test_a_long_example_keeps_its_error_and_its_call_in_their_place(small):
    [timeline] = examples.read_timelines(open_views(small / "warehouse"), [trace_id(0)]).values()
    rows = [(span["name"], span["depth"], span["start"], span["length"]) for span in timeline.spans]
    assert (len(rows), timeline.left_out) == (40, 264)
    assert rows[:3] == [("root", 0, 0, 1), ("step", 1, 0.1, 0.8), ("tool", 2, 0.1, 0.2)]
    assert (rows[-1], timeline.spans[2]["error_type"]) == (("(llm)", 2, 0.5, 0.1), "Timeout")


def test_a_run_too_long_to_read_leaves_room_for_the_others(small, monkeypatch):
    monkeypatch.setattr(examples, "MAX_SPANS_READ", 10)
    timelines = examples.read_timelines(open_views(small / "warehouse"), [*map(trace_id, range(4)), "absent"])
    assert list(timelines) == [trace_id(1), trace_id(2)]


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
    assert "BSD3-Clauselicence." in texts[-1]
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
    assert {"(llm) test-model 1 s 100 in, 10 out $0.0003", "tool Timeout 2 s"} < set(rows)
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
    page.locator("#s1-tools summary").press("Enter")
    assert page.locator("#s1-tools").get_by_role("rowheader").last.inner_text() == f"{MARKUP} (finding 2)"
    page.locator("#s1 .more > summary").first.click()
    page.locator("#s1-trends .mark-symbol.role-mark path").first.hover()
    assert page.locator("#vg-tooltip-element").inner_text().startswith(MARKUP[:15])
    assert (page.title(), page.locator("img").count()) == ("spanhouse report", 0)


def test_names_are_escaped_and_no_prompt_or_error_message_is_there(small_page):
    assert "<img src=x" not in small_page
    assert PROMPT not in small_page
    assert charts_of(small_page, MARKUP, "failures")[0]["rows"] == [[MARKUP, "40 runs · 100%", []]]


def test_input_is_split_into_parts_that_add_up():
    stage = {"runs": 2, "input_tokens": 228, "cache_read_tokens": 20, "uncached_duplicated_tokens": 8}
    parts = [breakdowns._input_parts(stage | {"measured_input_tokens": measured}) for measured in (228, 100)]
    assert [[row[name] for name in ("new", "unmeasured", "cached", "duplicated")] for row in parts] == [
        [100, 0, 10, 4],
        [0, 100, 10, 4],
    ]


def test_latency_holds_every_run_and_the_commitment(small_page):
    [chart] = charts_of(small_page, MARKUP, "latency")
    assert sum(filter(None, chart["series"][0]["values"])) == 40
    assert ["commitment 45 s", 45] in chart["marks"]


def test_what_is_unknown_or_left_out_is_said(small_page):
    assert re.search(r"design-0 unknown unknown 1 0% \S+ s \S+ s 100 100%", words(small_page))
    assert "plan lengths and re-plans 0% Set plan.steps" in words(small_page)
    assert "These are 6 of 8 designs" in words(small_page)
    assert "runs_have_a_root warned 1 Over 5% of a design's runs lack their root span" in words(small_page)


def test_a_panel_with_nothing_to_say_is_not_drawn(small_page):
    assert charts_in(section_of(small_page, "plain")[1]) == []


def test_sections_are_dropped_to_keep_the_file_small(small, small_page, monkeypatch):
    limit = len(small_page.encode()) - 1
    monkeypatch.setattr(report_page, "MAX_BYTES", limit)
    page = render_report(small / "warehouse")
    assert len(page) <= limit
    assert "These are 2 of 3 experiments:" in words(page.decode())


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
    (project / "models" / "failure_causes.sql").write_text(
        columns.format(
            "failure_class, 'x' as failure_type, 'x' as outcome, runs, null::integer as silent_runs, "
            "0 as rootless_runs, 1 as share"
        )
    )
    (project / "models" / "overview.sql").write_text("select 1 as runs")
    page = render_report(built(project)).decode()
    assert "Our own finding" in words(page)
    assert "The published daily_trends lacks what the report reads: workload, " in words(page)
    assert "class_scores lacks what the report reads: mean_score." in words(page)
    assert "failure_causes lacks what the report reads: a value of silent_runs in every row." in words(page)
    assert "The totals are missing" in words(page)
    assert "22 runs failures unknown" in words(page)
    assert charts_of(page, MARKUP, "latency")


@pytest.mark.parametrize("mart", [marts.SUMMARY, marts.TOOLS], ids=lambda mart: mart.name)
def test_a_built_in_mart_has_every_optional_column(small, mart):
    views = open_views(small / "warehouse")
    views.need([mart.name])
    assert set(mart.optional.split()) - set(views.connection.table(mart.name).columns) == set()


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

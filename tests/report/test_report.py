"""What the report says and charts, read from its HTML."""

import re

import pytest
from kit import Folder, trace_id

from spanhouse.answers.findings import read_findings
from spanhouse.report import breakdowns, ranking, timelines
from spanhouse.report import page as report_page
from spanhouse.report.page import render_report
from spanhouse.report.panels import TOPICS
from spanhouse.slices.choice import Slice
from spanhouse.store.reading import open_views

from .pages import charts_in, charts_of, finding_of, section_of, series_of, top_of, words
from .small_project import MARKUP, PROMPT

pytestmark = pytest.mark.slow


def test_the_demo_draws_every_panel_and_links_every_finding(demo_page):
    anchors = set(re.findall('<section class="panel" id="(.*?)"', demo_page))
    links = re.findall('<a href="#(.*?)">Chart', demo_page)
    assert {anchor.split("-")[1] for anchor in anchors} == {topic.name for topic in TOPICS}
    assert len(links) == demo_page.count('<li class="finding"') > 0
    assert anchors.issuperset(links)


def test_every_panel_leads_to_a_run_or_to_a_finding_that_has_one(demo_page):
    panels = re.findall('<section class="panel" id="(.*?)"(.*?)</section>', demo_page, re.DOTALL)
    assert [name for name, markup in panels if "spanhouse trace" not in markup and 'href="#f' not in markup] == []


def test_the_failures_at_the_top_lead_to_failed_runs(small_page):
    [lead] = re.findall('href="#([^"]*failures[^"]*)">Example runs', top_of(small_page))
    assert f'id="{lead}"' in small_page
    number, desk = section_of(small_page, "desk")
    runs = words(desk.split(f'id="{number}-failures-runs"')[1].split("</section>")[0])
    assert f"Run {trace_id(1)[:6]}…{trace_id(1)[-6:]} 2026-05-29 20:26 · failed" in runs
    assert "tool look-up-the-order" in runs


def test_every_finding_of_the_demo_opens_on_a_marked_run(demo, demo_page):
    for rank, baseline, kind in demo.rows("select rank, baseline, kind from findings"):
        example = finding_of(demo_page, rank).split('<details class="example"')[1]
        sides = example.split("<table")[1:]
        assert len(sides) == (2 if baseline and kind != "worse_release" else 1), kind
        assert 'class="look"' in example and all(' marked">' in side for side in sides), kind


def test_the_page_opens_with_what_is_new_and_what_a_fix_has_saved(demo, demo_page):
    news = demo_page.split("<main>")[1].split("</section>")[0]
    new = demo.rows("select rank from findings where status = 'new' order by rank")
    fixed_on, saved = demo.one("select changed_on, saved_usd from past_findings where status = 'fixed'")
    assert words(news).startswith(f"What changed {len(new)} new, 0 worse, 1 fixed. A fix has saved ${saved:.2f} so far")
    assert re.findall('href="#f(.*?)"', news) == [str(rank) for (rank,) in new]
    assert f"21 days; fixed {fixed_on}" in words(news)


def test_a_finding_of_production_has_its_days_with_the_start_marked(demo, demo_page):
    """Of 21 days, the release slowed the last 3, and the dearer model was used on the first of those."""
    for kind, marked in (("regression", 3), ("spend_change", 1)):
        rank, day = demo.one(f"select rank, first_seen from findings where kind = '{kind}'")
        chart = finding_of(demo_page, rank)
        assert (chart.count("<rect"), chart.count('class="began"')) == (21, marked)
        assert 'd="M18 0v100"' in chart
        assert f"began {day}" in words(chart)
    assert "<svg" not in finding_of(demo_page, demo.one("select rank from findings where kind = 'slower_tail'"))


def test_the_top_explains_a_peak_of_spend_and_says_who_is_affected(demo, demo_page):
    day = demo.one("select day from daily_spend group by day order by sum(cost_usd) desc limit 1")
    top = words(top_of(demo_page))
    assert re.search(rf"{day} is \d+% of the spend, and \d+% of that is the experiment topology of support", top)
    assert re.search(r"Who is affected. In chat, the \d+ runs with release=2.4: \d+% fail, against", top)


def test_repeated_requests_link_to_a_chart_of_them(demo, demo_page):
    rank = demo.one("select rank from findings where kind = 'repeated_requests'")
    [chart] = charts_of(demo_page, "research", "call_faults")
    assert f'#{section_of(demo_page, "research")[0]}-call_faults">Chart' in finding_of(demo_page, rank)
    assert chart["rows"] == [["researcher", "16 already answered of 96 calls", [rank]]]


def test_parts_are_ranked_together_as_a_build_ranks_the_whole(demo):
    views = open_views(demo.store)
    findings = read_findings(views)
    assert ranking.ranked_together(views, findings[::-1]) == findings


def test_compare_gives_the_verdicts_of_the_page_in_its_words(demo, demo_page):
    text = demo.run("compare", "billing-expert", "orders-expert").stdout
    assert text.splitlines()[2].replace("`", "") in words(section_of(demo_page, "support / specialists")[1])
    text = demo.run("compare", "loop", "planner").stdout
    topology = words(section_of(demo_page, "support / topology")[1])
    assert "It is better than `loop` on class `3+` (unconfirmed)." in text
    assert re.search(r"It is better than loop[^.]* on class 3\+ \(unconfirmed\)", topology)
    assert re.search(r"^3\+ .* better \(unconfirmed\)$", text, re.MULTILINE)
    charts = charts_of(demo_page, "support / topology", "class_differences")
    [chart] = [chart for chart in charts if chart["title"].startswith("Class 3+")]
    assert ["planner vs loop", "+31 · better (unconfirmed)", []] in chart["rows"]
    assert all("“Unconfirmed” could be chance" in said for said in (text, topology))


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
    by_day, failures, time, by_model, by_kind = charts_in(top)
    assert failures["rows"] == [["Error: Timeout", "2 runs · 100%", []]]
    # Each of 20 runs is 10 s, of which the tool takes 2 and the call 1. The two with no root are only a call.
    assert [row[1] for row in time["rows"]] == ["69%", "20%", "11%"]
    assert series_of(by_day) == {"test-model": [0.0018, 0.0015, 0.0015, *[None] * 25, 0.0015]}
    assert by_model["rows"] == [["test-model", "$0.0063 · 100%", []], ["in-house", "unknown · 1 call", []]]
    assert [row[:2] for row in by_kind["rows"]] == [["Input, not cached", "$0.0042 · 67%"], ["Output", "$0.0021 · 33%"]]


def test_a_split_has_the_whole_and_each_part(small):
    folder = Folder(small, settings=None)
    folder.run("report", "-o", "split.html", "--by", "tier", "--where", "workload = 'desk'", "--since", "2026-01-01")
    page = (small / "split.html").read_text(encoding="utf-8")
    assert "Spend $0.0063" in words(top_of(page))
    assert "a $0.003 10 1,000 100 unknown 10% 10 s 10 s None b $0.003 10" in words(top_of(page))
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
    answer = "orders-expert is not measurably ahead of billing-expert overall. "
    answer += "It is better than billing-expert on class orders"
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
    [run] = timelines.read_runs(open_views(small / "warehouse"), [trace_id(0)]).values()
    timeline = timelines.timeline_of(run, {})
    rows = [(span["name"], span["depth"], span["start"], span["length"]) for span in timeline.spans]
    assert (len(rows), timeline.left_out) == (40, 264)
    assert rows[:3] == [("root", 0, 0, 1), ("step", 1, 0.1, 0.8), ("tool", 2, 0.1, 0.2)]
    assert (rows[-1], timeline.spans[2]["error_type"]) == (("(llm)", 2, 0.5, 0.1), "Timeout")


def test_the_cut_keeps_every_mark_in_its_stage_however_small_the_spans(small):
    [run] = timelines.read_runs(open_views(small / "warehouse"), [trace_id(0)]).values()
    for marks, kept in ((50, 50), (300, 78)):
        notes = {trace_id(f"tick-{tick}")[:16]: "here" for tick in range(marks)}
        timeline = timelines.timeline_of(run, notes)
        rows = [(span["name"].split("-")[0], span["depth"], span["mark"]) for span in timeline.spans]
        assert rows == [("root", 0, None), ("step", 1, None), *[("tick", 2, "here")] * kept]
        assert timeline.marks_left_out == marks - kept


def test_a_run_too_long_to_read_leaves_room_for_the_others(small, monkeypatch):
    monkeypatch.setattr(timelines, "MAX_SPANS_READ", 10)
    runs = timelines.read_runs(open_views(small / "warehouse"), [*map(trace_id, range(4)), "absent"])
    assert list(runs) == [trace_id(1), trace_id(2)]


def test_names_are_escaped_and_no_prompt_or_error_message_is_there(small_page):
    assert "<img src=x" not in small_page
    assert PROMPT not in small_page
    assert charts_of(small_page, MARKUP, "failures")[0]["rows"] == [[MARKUP, "40 runs · 100%", [2]]]


def test_input_is_split_into_parts_that_add_up():
    stage = {"runs": 2, "input_tokens": 228, "cache_read_tokens": 20, "uncached_duplicated_tokens": 8}
    stage |= {f"estimated_{name}": 4 * total for name, total in stage.items()}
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

"""The parts of the report that need no store."""

import shlex
import subprocess
from datetime import UTC, datetime

import pytest

from spanhouse.report import assets, spending, verdicts
from spanhouse.report.charts import bars, calendar
from spanhouse.report.commands import query_command
from spanhouse.slices.choice import WHOLE, Slice


@pytest.mark.parametrize("name", ["plain", "$HOME", "`id`", 'a "b"', "back\\slash", "now!", "two\nlines"])
def test_a_shell_hands_on_the_sql_as_it_is(name):
    sql = f"from runs where design = '{name}'"
    script = f'spanhouse() {{ printf %s "$2"; }}; {query_command(sql, WHOLE, [])}'
    assert subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout == sql


def test_a_command_keeps_to_the_slice_and_the_store():
    chosen = Slice("tier", ("design = 'a'",), since=datetime(2026, 9, 1, 14, 30, tzinfo=UTC))
    assert shlex.split(query_command("-- Ours\nfrom runs", chosen, ["--store", "my store"])) == [
        *("spanhouse", "query", "--store", "my store", "--where", "design = 'a'"),
        *("--since", "2026-09-01T14:30:00", "--by", "tier", "--", "-- Ours\nfrom runs"),
    ]


def test_the_calendar_is_the_last_90_days():
    days = calendar(["2026-01-01", None, "2026-06-30"])
    assert (days[0], days[-1], len(days)) == ("2026-04-02", "2026-06-30", 90)


def test_a_finding_keeps_its_row_among_many():
    rows = [{"name": str(number)} for number in range(20)]
    [chart] = bars({"": rows}, "", lambda row: row["name"], lambda _: "", [], lambda row: [7] * (row["name"] == "19"))
    assert ([row[0] for row in chart["rows"]], chart["left_out"]) == ([*map(str, range(11)), "19"], 8)


def spend_row(**figures):
    unknown = dict.fromkeys(spending.marts.SPEND.figures.split())
    return unknown | {"day": "2026-01-01", "model": "m", "calls": 1, "unpriced_calls": 0} | figures


def test_with_no_price_the_charts_count_tokens():
    [chart] = spending.whole_spend([spend_row(input_tokens=90, cache_read_tokens=60, output_tokens=10)])
    assert chart["title"] == "Tokens by input, output and cache"
    assert [row[1] for row in chart["rows"]] == ["30 · 30%", "60 · 60%", "10 · 10%"]
    assert spending.whole_spend([spend_row()]) == []


def test_the_parts_of_spend_add_up_though_a_charge_has_none():
    [chart] = spending.whole_spend([spend_row(cost_usd=1, input_cost_usd=1), spend_row(cost_usd=3)])
    assert chart["rows"][-1][:2] == ["Reported as one charge", "$3.00 · 75%"]


def compared(baseline, metric, difference, verdict, subject=""):
    names = ("baseline", "metric", "difference", "verdict", "subject")
    return dict(zip(names, (baseline, metric, difference, verdict, subject), strict=True)) | {"baseline_value": 2}


def test_an_answer_tells_what_the_leader_loses_too():
    rows = [compared("b", "score", 0.2, "better"), compared("b", "cost_usd", 1, "worse")]
    classes = [compared("b", "score", -0.3, "worse", "long"), compared("b", "score", 0, "none measurable", "short")]
    answer = verdicts._answer("a", "score", rows, classes, "")
    assert answer.sentence == (
        "`a` scores higher than `b`. It is worse than `b` on class `long`. It costs more than `b`."
    )
    cells = [cell.text for cell in answer.rivals["b"]]
    assert cells == ["20 points higher", "30 points lower on class `long`", "50% more"]


@pytest.mark.parametrize(
    ("difference", "verdict", "sentence"),
    [
        (0.2, "none measurable", "`a` is not measurably ahead of `b` on score."),
        (0.2, "better?", "`a` scores higher than `b` (unconfirmed)."),
        (-0.2, "worse?", "`a` scores lower than `b` (unconfirmed)."),
        (-0.2, "worse", "`a` scores lower than `b`."),
    ],
)
def test_the_best_mean_is_not_always_a_win(difference, verdict, sentence):
    row = compared("b", "score", difference, verdict.rstrip("?")) | {"is_unconfirmed": verdict.endswith("?")}
    assert verdicts._answer("a", "score", [row], [], "").sentence == sentence


def test_a_leader_among_unpaired_designs_allows_for_every_pair():
    """0.02 is under 5%, and over a third of it."""
    row = {"verdict": "better", "p_value": 0.02}
    assert [verdicts._allowing_for(pairs, row)["is_unconfirmed"] for pairs in (1, 3)] == [False, True]


@pytest.mark.parametrize(("can_be_kept", "bundlings"), [(True, 1), (False, 2)])
def test_vega_lite_is_bundled_once_where_it_can_be_kept(tmp_path, monkeypatch, can_be_kept, bundlings):
    made = []
    if not can_be_kept:
        (tmp_path / "cache").write_text("a file, where a folder is needed")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr("vl_convert.javascript_bundle", lambda *_: made.append(1) or "π\r\n")
    assert [assets.assets(tmp_path / "store")["scripts"][0] for _ in range(2)] == ["π\r\n"] * 2
    assert len(made) == bundlings

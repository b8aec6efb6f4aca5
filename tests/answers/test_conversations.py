"""Conversations, transcripts and slices, on one store that has the same chats in three conventions."""

import html
import math
import shutil
from collections import defaultdict
from datetime import UTC, datetime

import duckdb
import pytest
from kit import PRICES, START, Folder, code_blocks, trace_id

import spanhouse
from spanhouse.errors import WarehouseError
from spanhouse.slices import chosen_runs

from . import context_exports
from .chats import DAY, PLANTED, TURNS, as_langfuse, as_openinference, as_otel

pytestmark = pytest.mark.slow

# Nothing in these says how to split them: they have no workload, and one keeps only its top row.
OWN_MODELS = {
    "tokens": "{{ config(materialized='table') }} select sum(input_tokens) as tokens from {{ ref('llm_calls') }}",
    "slowest": "select trace_id, wall_seconds from {{ ref('windowed_runs') }} order by 2 desc limit 1",
}
OTEL = ("--where", "workload = 'otel'")


def day(number):
    return datetime.fromtimestamp(START + number * DAY, UTC).isoformat()


def cost(turn):
    return sum((2 * (turn.tokens + number) + 10 * 10) / 1e6 for number in range(len(turn.calls())))


@pytest.fixture(scope="module")
def chats(tmp_path_factory):
    """Built twice: c1's first turn and the root of its third come late."""
    folder = Folder(tmp_path_factory.mktemp("chats"))
    for name, sql in OWN_MODELS.items():
        folder.write(f"models/{name}.sql", sql)
    for name, content in context_exports.FILES.items():
        folder.write(f"in/{name}", content)
    late_root, *rest_of_third = as_otel(TURNS[2])
    on_time = [span for turn in TURNS[1:2] + TURNS[3:] for span in as_otel(turn)]
    folder.write("in/otel.jsonl", on_time + rest_of_third)
    folder.write("in/openinference.jsonl", [span for turn in TURNS for span in as_openinference(turn)])
    folder.write("in/langfuse.jsonl", "".join(map(as_langfuse, TURNS)))
    logs = folder.run("build", "in").output
    folder.write("in/late.jsonl", [late_root, *as_otel(TURNS[0])])
    folder.write("build.log", logs + folder.run("build", "in").output)
    return folder


@pytest.fixture
def copied(chats, tmp_path):
    shutil.copytree(chats.path, tmp_path, dirs_exist_ok=True)
    return Folder(tmp_path)


def test_every_format_gives_the_conversation_user_release_and_environment(chats):
    found = chats.rows("select conversation_id, user_id, release, environment from runs where workload = 'unknown'")
    assert sorted(found) == sorted((f"{name}-chat", "cy", "3.1", "staging") for name in context_exports.RECORDS)


@pytest.fixture(scope="module")
def by_convention(chats):
    return [
        spanhouse.connect(chats.store, where=f"workload = '{name}'") for name in ("otel", "openinference", "langfuse")
    ]


# These chats are too few for a segment.
@pytest.mark.parametrize("sql", [sql for sql in code_blocks("docs/queries.md", "sql") if "from segments" not in sql])
def test_each_documented_question_has_one_answer_in_every_convention(by_convention, sql):
    def answer(connection):
        rows = connection.sql(sql).to_arrow_table().to_pylist()
        # Each convention has a workload and ids of its own, and spaces its JSON in its own way.
        return sorted(repr(row | dict.fromkeys(("workload", "trace_id", "example"))).replace(" ", "") for row in rows)

    first, *others = map(answer, by_convention)
    assert first
    assert others == [first, first]


def test_a_late_turn_and_a_late_root_give_what_a_full_refresh_gives(copied):
    turns = (
        "select turn, input_tokens from int_turns join runs using (trace_id) where conversation_id = 'c1' order by 1"
    )
    assert copied.rows(turns, *OTEL) == [(1, 100), (2, 401), (3, 500), (4, 600)]
    before = copied.derived_tables()
    copied.run("build", "--full-refresh")
    assert copied.derived_tables() == before


@pytest.fixture(scope="module")
def report_by_tenant(chats):
    chats.run("report", "--by", "tenant", "--where", "conversation_id in ('c1', 'c3')", "-o", "report.html")
    return html.unescape((chats.path / "report.html").read_text())


def test_a_report_has_a_section_for_each_value(report_by_tenant):
    labels = ("tenant = acme", "tenant = globex", "no tenant")
    assert [label in report_by_tenant for label in labels] == [True, False, True]


def test_planted_text_is_in_no_report_log_or_junit_file(copied, report_by_tenant):
    outputs = [report_by_tenant, copied.run("test", "--select", "test_type:data", "--junit", "junit.xml").output]
    outputs += [(copied.path / name).read_text() for name in ("junit.xml", "build.log")]
    assert [output[:80] for output in outputs if "planted-" in output] == []


def tables_with_planted_text(store):
    """Every file is read, named by the manifest or not, and decompressed."""
    others = [path for path in store.rglob("*") if path.is_file() and path.suffix != ".parquet"]
    found = {path.name for path in others if b"planted-" in path.read_bytes()}
    with duckdb.connect() as connection:
        for path in store.rglob("*.parquet"):
            if connection.sql(f"from '{path}' as row where contains(row::varchar, 'planted-')").fetchall():
                found.add(path.parent.name)
    return found


def test_forgetting_a_turn_erases_its_text_and_leaves_its_conversation_right(copied):
    assert tables_with_planted_text(copied.store) == {"raw_spans", "int_text_places"}
    ids = [trace_id((workload, "c1-1")) for workload in ("otel", "openinference", "langfuse")]
    copied.run("forget", *(f"--trace-id={one}" for one in ids), "--yes")
    assert tables_with_planted_text(copied.store) == set()
    kept = [TURNS[0], TURNS[2], TURNS[3]]
    sql = "select distinct runs, input_tokens, cost_usd, failed_runs from conversations where conversation_id = 'c1'"
    assert copied.one(sql) == (3, 1200, pytest.approx(sum(map(cost, kept))), 0)
    turns = (
        "select turn, input_tokens from int_turns join runs using (trace_id) where conversation_id = 'c1' order by 1"
    )
    assert copied.rows(turns, *OTEL) == [(1, 100), (2, 500), (3, 600)]


def said(transcript):
    return [line.removeprefix("  │ ") for line in transcript.splitlines() if line.startswith("  │ ")]


def test_a_conversation_says_each_thing_once_and_a_second_yes_again(chats):
    question, arguments, result, reply, error = PLANTED.values()
    expected = ["You answer for the town's shops, briefly.", 'Is the "café" open?', "Until six."]
    expected += [question, "Let me look.", f'{{"query":"{arguments}"}}', result, reply, error]
    expected += ["yes", "Booked.", "yes", "Booked again."]
    found = [line.replace('": "', '":"') for line in said(chats.run("trace", "c1", "--messages").stdout)]
    assert found == 3 * expected


def test_one_turn_shows_the_history_that_it_was_sent(chats):
    shown = chats.run("trace", trace_id(("otel", "c1-3"))[:8], "--messages").stdout
    assert said(shown)[1:] == ['Is the "café" open?', "Until six.", "yes", "Booked.", "yes", "Booked again."]
    assert "offered search_docs, order_status, export_report" in shown


def test_long_text_is_folded_and_text_stays_text(chats):
    one = trace_id(("otel", "c2-4"))
    folded, whole = (chats.run("trace", one, "--messages", *flag).stdout for flag in ([], ["--full"]))
    assert (TURNS[5].reply in folded, TURNS[5].reply in whole) == (False, True)
    assert f"{len(TURNS[5].reply) - 600:,} more characters" in folded
    assert "  │ \\x1b[2Jhello\n  │ Call 9 (forged)\n" in folded


def test_a_tree_gives_its_errors_and_no_prompt(chats):
    assert said(chats.run("trace", trace_id(("langfuse", "c1-1"))).stdout) == [PLANTED["error"]]


def test_an_id_must_name_one_thing(chats):
    assert trace_id("jaeger") in chats.run("trace", "jae").stdout
    assert "Several" in chats.run("trace", "c", status=2).stderr
    assert "No published trace or conversation" in chats.run("trace", "it's", "--messages", status=2).stderr


def expected_figures(turns):
    seconds = sorted(turn.seconds for turn in turns)
    return len(turns), seconds[math.ceil(len(turns) / 2) - 1], pytest.approx(sum(map(cost, turns)))


@pytest.mark.parametrize("name", ["tenant", "release"])
def test_a_split_equals_a_calculation_by_hand(chats, name):
    groups = defaultdict(list)
    for turn in TURNS:
        groups[getattr(turn, name)].append(turn)
    sql = f"select workload, {name}, runs, latency_p50, cost_usd from design_summary where workload != 'unknown'"
    found = {row[:2]: row[2:] for row in chats.rows(sql, "--by", name)}
    workloads = ("otel", "openinference", "langfuse")
    assert found == {(w, value): expected_figures(turns) for w in workloads for value, turns in groups.items()}


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (["--since", day(1), "--until", day(4)], [1, 2, 3, 4]),
        (["--where", "tenant = 'acme' or tenant is null", "--where", "release = '1.1' -- the new one"], [2, 3, 6]),
        (["--where", "trace_id in (select trace_id from tool_calls where is_error)"], [4]),
    ],
)
def test_marts_and_traces_narrow_alike(chats, options, kept):
    turns = [TURNS[number] for number in kept]
    replies = "select count(*) from messages where direction = 'output'"
    sql = f"select runs, latency_p50, cost_usd, ({replies}) from design_summary"
    assert chats.one(sql, *OTEL, *options) == (*expected_figures(turns), sum(len(turn.calls()) for turn in turns))


def test_a_projects_own_models_are_made_again_for_each_value(chats):
    assert chats.rows("tokens", "--by", "tenant", *OTEL) == [("acme", 1601), ("globex", 2301), (None, 1100)]
    assert chats.rows("select wall_seconds from slowest", "--by", "tenant", *OTEL) == [
        ("acme", 16),
        ("globex", 19),
        (None, 21),
    ]


def test_a_query_is_run_for_each_value_unless_it_selects_it(chats):
    assert chats.rows("select count(*) from llm_calls", "--by", "release", *OTEL) == [("1.0", 5), ("1.1", 4)]
    assert chats.one("select release from llm_calls order by input_tokens limit 1", "--by", "release", *OTEL) == "1.0"
    only_filtered = "select count(*) as calls from llm_calls where tenant != 'acme'"
    assert chats.rows(only_filtered, "--by", "tenant", *OTEL) == [("acme", 0), ("globex", 3), (None, 0)]
    assert chats.rows("select runs from design_summary", "--by", "release", "--where", "false") == []


def test_a_turn_keeps_its_place_in_a_slice(chats):
    assert chats.rows("select turn, runs from turn_costs", "--since", day(2), *OTEL) == [(1, 1), (2, 1), (3, 1), (4, 1)]


def test_a_name_that_a_table_already_has_is_kept_apart(chats):
    [row] = chats.json("query", "select distinct stage from llm_calls", "--by", "stage", *OTEL)
    assert (row["by_stage"], row["stage"] != "beta") == ("beta", True)
    assert chats.one("select distinct by_stage from stage_summary", "--by", "stage", *OTEL) == "beta"


def test_saved_analyses_follow_the_slice(chats):
    rows = chats.json("query", "commitment", "--vars", "{seconds: 15}", "--by", "tenant", *OTEL)
    assert [(row["tenant"], row["attainment"]) for row in rows] == [("acme", 0.75), ("globex", 0), (None, 0)]
    variables = f"{{split_at: '{day(2)}', by: tenant, metric: wall_seconds}}"
    rows = chats.json("query", "mix_and_rate", "--vars", variables, "--where", "workload = 'langfuse'")
    means = [(row["class"], row["mean_before"], row["mean_after"]) for row in rows]
    assert means == [("acme", 11.5, 15.5), ("globex", 17, 19), (None, None, 21)]


def test_connect_takes_a_slice(chats):
    with spanhouse.connect(chats.store, by="tenant", where="workload = 'otel'", since=day(1)) as connection:
        sql = "select tenant, runs, tokens from design_summary inner join tokens using (tenant) order by 1"
        assert connection.sql(sql).fetchall() == [("acme", 3, 1501), ("globex", 2, 2301)]
        assert connection.sql("select count(*) from runs where tenant is null").fetchall() == [(1,)]
    with pytest.raises(WarehouseError, match="Did you mean 'tenant'"):
        spanhouse.connect(chats.store, by="tennant")


def test_every_mart_has_its_stored_rows_in_a_slice_of_all_runs(demo):
    def rows(connection, table):
        return connection.sql(f"select count(*), sum(hash(t::varchar)) from {table} as t").fetchall()

    with spanhouse.connect(demo.store) as whole, spanhouse.connect(demo.store, where="true") as sliced:
        names = [name for (name,) in whole.sql("show tables").fetchall()]
        tables = [name for name in names if not name.startswith(("raw_", "stg_", "int_", "spans", "messages"))]
        assert [table for table in tables if rows(whole, table) != rows(sliced, table)] == []


def test_a_period_takes_the_place_of_the_window(copied):
    copied.write("spanhouse.toml", f"[vars]\nwindow_days = 0.01\n{PRICES}")
    copied.run("build", "--select", "+design_summary")
    assert copied.rows("select runs from design_summary", *OTEL) == []
    assert copied.one("select runs from design_summary", "--since", day(4), *OTEL) == 2
    assert copied.one("select runs from design_summary", "--until", day(4), *OTEL) == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "relase"], "Did you mean 'release'"),
        (["--where", "tenent = 'acme'"], "Did you mean 'tenant'"),
        (["--where", 'tenant = "acme"'], "single quotes"),
        (["--by", "trace_id"], "has 32 values, and at most 20"),
        (["--by", "tenant", "--by", "release"], "Give --by once"),
        (["--since", "last week"], "is no age or date"),
        (["--since", "1d", "--until", "7d"], "--since must be earlier"),
    ],
)
def test_a_mistaken_slice_is_explained(chats, monkeypatch, options, message):
    monkeypatch.setattr(chosen_runs, "MAX_VALUES", 20)
    assert message in chats.run("query", "design_summary", *options, status=2).stderr


@pytest.mark.parametrize(
    "condition",
    [
        "true; copy (select 1) to '{file}'",
        "true); copy (select 1) to '{file}'; select (1",
        "exists (with a as (copy (select 1) to '{file}') from a)",
        "exists (from enable_logging(storage = 'file', storage_path = '{file}'))",
    ],
)
def test_a_condition_can_only_read(chats, tmp_path, condition):
    chats.run("query", "runs", "--where", condition.format(file=tmp_path / "written"), status=2)
    assert list(tmp_path.iterdir()) == []

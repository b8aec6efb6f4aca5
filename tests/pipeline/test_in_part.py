"""A night makes again only what its traces bear on, and ends where one whole build does."""

import time

import pytest
from kit import START, Folder, chat, prose, run_of, span, trace_id

from spanhouse.errors import WarehouseError
from spanhouse.pipeline.run import runner
from spanhouse.project.loader import load_project
from spanhouse.project.nodes import Model
from spanhouse.project.scope_rule import check_claims, check_scope
from spanhouse.scopes import NARROW_SCOPES
from spanhouse.settings import Settings
from spanhouse.store import files
from spanhouse.store.folder import FolderStore

DAY = 86400
QUIET = [one for n in range(40) for one in run_of(f"quiet{n}", at=(10 + n % 4) * DAY, conversation_id=f"quiet{n}")]

OWN = {
    "own_calls": ("trace", "select trace_id, max(input_tokens) as most from llm_calls group by trace_id"),
    "own_turns": (
        "conversation",
        """select trace_id, row_number() over (partition by conversation_id order by started_at) as number
        from runs where conversation_id is not null""",
    ),
    "own_days": ("day", "select started_at::date as day, count(*) as runs from runs group by started_at::date"),
}


def own_model(scope, sql):
    return f"{{{{ config(materialized='table', scope='{scope}') }}}}\n{sql}"


def turn(name, at, *sent):
    usage = {"gen_ai.usage.cache_read.input_tokens": 0}
    call = span(name, "call", "root", at, at + 1, chat(2000 * len(sent), sent=[prose(s, 200) for s in sent], **usage))
    return [call, span(name, "root", None, at, at + 2, {"gen_ai.conversation.id": "talk"})]


def planned(name, at, steps):
    planner = span(name, "plan", "root", at, at + 1, chat() | {"plan.steps": steps, "span.type": "plan"})
    return [planner, span(name, "root", None, at, at + 2, {"run.task_id": "task"})]


@pytest.fixture
def redone(monkeypatch):
    """The models that were made in part."""
    names, redo_in_part = set(), runner.redo_in_part

    def watched(session, changes, model, *others):
        table = redo_in_part(session, changes, model, *others)
        names.update([model.name] if table else [])
        return table

    monkeypatch.setattr(runner, "redo_in_part", watched)
    return names


@pytest.mark.slow
def test_what_a_night_changes_in_earlier_runs_is_made_again(folder, tmp_path, redone, monkeypatch):
    monkeypatch.setattr(files, "ROWS_PER_PIECE", 16)
    first = [
        *QUIET,
        *turn("first", 0, 1),
        *turn("third", 2 * DAY, 1, 2, 3),
        *planned("short", 0, 1),
        span("moved", "call", "root", DAY + 5, attributes=chat()),
        span("twinned", "root", None, 0, 9),
        span("twinned", "call", "root", 1, 5, chat(**{"gen_ai.response.id": "reply"})),
        span("crashed", "root", None, 0, 1, {"run.experiment": "trial"}, error=True),
        span("clockless", "call", None, 5, 1, chat()),
    ]
    cached = {"gen_ai.response.id": "reply", "gen_ai.usage.cache_read.input_tokens": 60}
    night = [
        *turn("second", DAY, 1, 2),
        *planned("long", 3 * DAY, 2),
        *planned("longer", 3 * DAY, 2),
        span("moved", "root", None, DAY - 5, DAY + 9, {"run.design": "late"}),
        span("twin", "call", None, 2, 4, chat(**cached)),
        *run_of("scored", at=3 * DAY, experiment="trial", score=1),
        span("clockless", "other", "call", 5, 1, chat()),
    ]
    labels = f"trace_id,design\n{trace_id('first')},relabelled\n"
    whole = Folder(tmp_path / "whole")
    for name, (scope, sql) in OWN.items():
        for project in (folder, whole):
            project.write(f"models/{name}.sql", own_model(scope, sql))
    folder.run("build", folder.write("first.jsonl", first))
    assert redone == set()
    folder.run("build", folder.write("night.jsonl", night), folder.write("labels.csv", labels))
    models = load_project(Settings(None, tmp_path)).models
    assert redone == {
        name for name, model in models.items() if model.kind == "table" and model.scope in NARROW_SCOPES
    } | set(OWN)

    def of(name, column, table="runs"):
        return folder.one(f"select {column} from {table} where trace_id = '{trace_id(name)}'")

    assert [of("short", "task_class"), of("crashed", "score"), of("twinned", "cache_read_tokens")] == ["2", 0, 60]
    assert [of("third", "turn", "int_turns"), of("first", "design")] == [3, "relabelled"]
    whole.run("build", whole.write("all.jsonl", first + night), whole.write("labels.csv", labels))
    assert folder.derived_tables() == whole.derived_tables()

    # A slice keeps a turn's number, and makes a day's row again.
    third = ("--where", f"trace_id = '{trace_id('third')}'")
    assert folder.one("select number, runs from own_turns, own_days", *third) == (3, 1)

    # An erasure leaves `runs` in pieces, or the next late span would have all of it written again.
    folder.run("forget", "--trace-id", trace_id("quiet0"), "--yes")
    assert len(FolderStore(folder.store).read_manifest().published["runs"].files) > 1


def test_a_view_of_the_projects_own_may_look_across_traces(folder, redone):
    counted = "select trace_id, count(*) over ()::decimal(38, 15) as cost_usd from {{ ref('int_calls') }}"
    folder.write("models/judge_calls.sql", counted)
    folder.run("build", folder.write("first.jsonl", QUIET), "--select", "+runs")
    folder.run("build", folder.write("night.jsonl", run_of("new")), "--select", "+runs")
    assert folder.rows("select distinct judge_cost_usd from runs") == [(41,)]
    assert "int_runs" not in redone


def test_a_test_that_looks_only_at_new_traces_still_counts_every_fault(folder):
    def backwards(export, spans):
        tests = folder.json("build", folder.write(export, spans), "--select", "spans")["tests"]
        return next(test["failures"] for test in tests if test["test"] == "spans_end_after_they_start")

    assert backwards("first.jsonl", QUIET) == 0
    assert backwards("second.jsonl", [span("a", "root", None, 5, 1)]) == 1
    assert backwards("third.jsonl", run_of("sound")) == 1


@pytest.mark.parametrize(
    ("scope", "sql", "message"),
    [
        ("nonsense", "from runs", "must be one of trace"),
        ("trace", "select trace_id, count(*) over () from runs", "window that is not partitioned by trace_id"),
        ("trace", "select count(*) from runs", "needs the column trace_id"),
        ("conversation", "select trace_id, rank() over (partition by user_id) from runs", "by conversation_id"),
        ("day", "select date_trunc('week', started_at) as day, count(*) from runs group by 1", "started_at::date"),
        ("day", "select ts::date as day, count(*) from llm_calls group by 1", "started_at::date"),
    ],
)
def test_a_false_scope_is_caught(folder, scope, sql, message):
    # Small stand-ins, as the check binds every model that the claim reads.
    rows = "select 't' as trace_id, 'c' as conversation_id, 'u' as user_id, now() as started_at, now() as ts"
    for name in ("runs", "llm_calls"):
        folder.write(f"models/{name}.sql", rows)
    folder.write("models/claim.sql", own_model(scope, sql))
    with pytest.raises(WarehouseError, match=f"claim.sql:1: .*{message}"):
        load_project(Settings(folder.path, folder.store))


def test_the_built_in_models_and_tests_keep_within_their_scopes(tmp_path):
    project = load_project(Settings(None, tmp_path))
    models = project.models.values()
    check_claims(project, [model for model in models if model.scope in NARROW_SCOPES and model.kind != "per_trace"])
    # These find each fault within a trace too, and only add up what they found.
    adding_up = ("accepted_values", "costs_agree", "tokens_agree", "runs_hold_every_call", "traces_hold_one_run")
    by_trace = [test for test in project.tests if project.is_by_trace(test) and not test.name.startswith(adding_up)]
    assert len(by_trace) > 10
    for test in by_trace:
        check_scope(Model(test.name, project.models["runs"].file, "view", test.sql, test.reads), "trace", test.reads)


def test_a_moving_window_redoes_only_the_days_that_leave_it(folder, redone):
    def spend_within(days):
        folder.run("build", "first.jsonl", "--select", "+daily_spend", "--vars", f"{{window_days: {days}}}")
        return folder.one("select sum(runs) from daily_spend")

    # Ten runs started at the same time of day on each of four days.
    folder.write("first.jsonl", QUIET)
    age_of_first = (time.time() - START) / DAY - 10
    assert [spend_within(age_of_first + 0.5), spend_within(age_of_first - 0.5)] == [40, 30]
    assert "int_spend_parts" in redone
    assert folder.one("select sum(runs) from daily_spend", "--vars", f"{{window_days: {age_of_first - 1.5}}}") == 20
    assert folder.one("select sum(runs) from daily_spend", "--since", "2026-01-01") == 40

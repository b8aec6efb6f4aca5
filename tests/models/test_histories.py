"""A transcript's calls store only what is new, and must be measured as if each held its whole history."""

import shutil

import pytest
from kit import Folder, prose
from stored_text import files_holding
from transcript_logs import Session, as_lines, said, use

from spanhouse.functions.trees import walk_trees

FILE, NOTES, SECRET = prose("file", 9000), prose("notes", 6000), "the second turn's"


def conversation():
    """The main log in two nights, a subagent's, a fork's, and the spans of all."""
    main = Session()
    main.prompt(prose("task", 5000))
    main.reply(said("Reading."), use("t1", "Read", path="a"), use("t2", "Read", path="b"), cached=0)
    main.result("t1", FILE)
    main.result("t2", FILE[:2000] + NOTES)
    main.reply(use("t3", "Task", subagent_type="explore", prompt="Look."))
    helper = main.subagent("a1", "explore", "Look.")
    for number, seen in enumerate([FILE[1000:4000], FILE[3000:7000], FILE[:2000] + NOTES]):
        helper.reply(use(f"h{number}", "Grep", page=number))
        helper.result(f"h{number}", seen)
    helper.reply(said("Found."))
    main.wait_for(helper)
    main.result("t3", "It was found.")
    main.reply(use("t4", "Edit", path="a"))
    # The first night's copy ends in the middle of a reply's tools.
    first_night = len(main.lines)
    main.result("t4", "Edited.")
    main.reply(said("Done."), cached=0)
    main.prompt(f"This is {SECRET} prompt.", after=4000)
    main.reply(said(f"This is {SECRET} reply."), use("t5", "Bash", command="ls"), cached=0)
    # It is first sent in the next turn.
    main.result("t5", f"This is {SECRET} result.")
    before_third = main.mark()
    main.prompt("A prompt that is then edited.")
    main.reply(said("Abandoned."))
    main.rewind(before_third)
    main.prompt("Read it again.")
    main.reply(use("t6", "Read", path="a"), cached=0)
    main.result("t6", FILE)
    main.reply(said("It is the same."))
    fork = Session("s2")
    fork.lines, fork.spans, fork.now = list(main.lines), main.spans, main.now + 100
    fork.rewind(main.mark())
    fork.prompt("Try another way.")
    fork.reply(said("Tried."))
    main.prompt("Go on.")
    main.reply(use("t7", "Bash", command="make"))
    main.result("t7", prose("build", 3000))
    # A much shorter summary would be a fresh start, and no miss.
    main.compact(prose("summary", 14_000))
    main.hear(said("Go on."), isMeta=True)
    main.hear(said(prose("build", 3000)), isMeta=True)
    main.reply(use("t8", "Bash", command="test"), cached=0)
    main.result("t8", "Passed.")
    main.reply(said("All done."))
    return main, first_night, helper, fork


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder, (main, first_night, helper, fork) = Folder(tmp_path_factory.mktemp("histories")), conversation()
    folder.write("in/spans.jsonl", main.spans)
    folder.write("in/s1.jsonl", as_lines(main.lines[:first_night]) + '{"type": "us')
    folder.write("in/s1/subagents/agent-a1.jsonl", as_lines(helper.lines))
    folder.run("ingest", "in")
    folder.write("in/s1.jsonl", as_lines(main.lines))
    folder.write("in/s2.jsonl", as_lines(fork.lines))
    folder.build_core("in", also="+input_composition +conversations +cache_misses +resent_blocks")
    return folder


CALLS = "llm_calls inner join runs using (trace_id)"
MESSAGES = f"{CALLS} inner join messages using (trace_id, span_id)"


@pytest.mark.parametrize(
    ("columns", "table", "at_least"),
    [
        ("start_ns, direction, position, role, kind, text, chars, new_chars", MESSAGES, 150),
        ("start_ns, stage, input_chars, duplicated_chars, cross_stage_chars, is_repeat, composition", CALLS, 16),
        ("start_ns, duplicated_tokens, cross_stage_tokens, llm_calls.cost_usd", CALLS, 16),
        ("stage, kind, tool, calls, chars, input_tokens, round(avoidable_cost_usd, 9)", "input_composition", 10),
        ("conversation_id, runs, duplicated_input_tokens, measured_input_tokens", "conversations", 2),
        ("cause, calls, missed_tokens, changed_position, changed_offset", "cache_misses", 3),
        ("first_stage, kind, stages, resent_chars", "resent_blocks", 1),
    ],
)
def test_a_log_measures_as_its_history_written_out(built, columns, table, at_least):
    rows = built.rows(f"select workload, {columns} from {table} order by all")
    logged, whole = ([row[1:] for row in rows if row[0] == workload] for workload in ("shop", "desk"))
    assert logged == whole
    assert len(whole) >= at_least


def test_a_subagents_file_joins_its_turn_and_a_forks_copy_counts_once(built):
    sql = "select model_calls, tool_calls, handoffs from runs where workload = 'shop' order by started_at"
    assert built.rows(sql) == [(8, 6, 1), (1, 1, 0), (1, 0, 0), (2, 1, 0), (3, 2, 0), (1, 0, 0)]


def test_a_slice_keeps_the_history_of_runs_outside_it(built):
    sql = "select count(*) from messages inner join runs using (trace_id) where conversation_id = 's2'"
    assert built.one(sql, "--where", "conversation_id = 's2'") == built.one(sql) > 15


def test_forgetting_a_turn_leaves_no_copy_and_keeps_the_later_ones(built, tmp_path):
    folder = Folder(shutil.copytree(built.path, tmp_path / "copy"))
    first, second, *later = (
        name for (name,) in folder.rows("select trace_id from runs where workload = 'shop' order by started_at")
    )
    others = [name for (name,) in folder.rows("select trace_id from runs where workload = 'desk'")]
    costs = folder.rows(f"select cost_usd from runs where trace_id in {later} order by started_at")
    folder.run("forget", *(word for name in (second, *others) for word in ("--trace-id", name)), "--yes")
    assert files_holding(folder, SECRET) == []
    assert folder.rows(f"select cost_usd from runs where trace_id != '{first}' order by started_at") == costs
    prompts = f"""select text[:14] from messages
        where trace_id = '{later[1]}' and call_number = 1 and kind = 'user' order by position"""
    assert folder.rows(prompts) == [(prose("task", 14),), ("Read it again.",)]
    assert folder.rows(f"select distinct unmeasured_reason from llm_calls where trace_id = '{later[1]}'") == [
        ("history erased",)
    ]


def test_a_walk_puts_descendants_next_and_survives_a_cycle():
    parents = {1: None, 2: 1, 3: 1, 4: 2, 8: 9, 9: 8}
    walked = walk_trees([{"key": key, "parent": parent, "size": 10} for key, parent in parents.items()])
    places = [(node["root"], node["place"], node["last_place"], node["size_above"]) for node in walked]
    assert places == [(1, 1, 4, 0), (1, 2, 3, 10), (1, 4, 4, 10), (1, 3, 3, 20), (8, 1, 2, 0), (8, 2, 2, 10)]

"""The gate on tasks that broke, the cases that feed it, and the gate on a release as it is now."""

import json
import shlex
from xml.etree import ElementTree

import pytest
from kit import Folder, chat, run_of, span, trace_id

from spanhouse.answers.task_changes import Task, Trials
from spanhouse.cli.task_lists import trace_command

DAY = 86400
ODD = "a|b <img src=x> `$(id)` 'q' \"d\" ]]> \x1b[2J\n# z"
PAUSED = {"outcome": "paused"}
# Each task's trials under main and under pr. A number is a score, and None is a run that awaits one.
TASKS = {
    ODD: ([1], [0]),
    "crashes": ([1], [{"outcome": "failed"}]),
    "now flaky": ([1, 1, 1], [1, 0, 1]),
    "now never": ([1, 0], [0, 0]),
    "mended": ([0], [1]),
    "flaky": ([1, 1, 0], [1, 0, 0]),
    "passing": ([1, 1], [1, None]),
    "failing": ([0], [0]),
    "unscored": ([1], [None]),
    "paused": ([1], [PAUSED]),
    "not run": ([1], []),
    "added": ([], [0]),
    "unscored before": ([None], [0]),
}
BROKEN = [ODD, "crashes", "now flaky", "now never"]
ASKED = [
    "Where is order 1234?",
    "hi, where is  order A-77 please",
    "WHERE IS ORDER 9",
    "Cancel order 1234",
    "订单123在哪里",
    "取消订单123",
]


def evaluations():
    for task, sides in TASKS.items():
        for design, trials in zip(("main", "pr"), sides, strict=True):
            for number, trial in enumerate(trials):
                facts = trial if isinstance(trial, dict) else {"score": trial}
                yield from run_of((design, task, number), experiment="suite", design=design, task_id=task, **facts)
    # Under pr, the second turn of the only trial fails.
    for design in ("main", "pr"):
        for turn in (0, 1):
            facts = {"conversation_id": "c", "outcome": "failed" if turn and design == "pr" else "completed"}
            yield from run_of((design, turn), at=turn, experiment="chat", design=design, task_id="talk", **facts)
    for task in range(12):
        for design in ("main", "pr", "unscored")[: 3 if task < 10 else 1]:
            score = None if design == "unscored" else 1
            yield from run_of(("dies", design, task), experiment="dies", design=design, task_id=task, score=score)


def releases():
    """Ten runs a day. Release 2 takes 2 s, as 1 did, or else 9 s on its slow days."""
    histories = {
        "decays": (range(3), range(3, 17), range(10, 17)),
        "recovers": (range(3), range(3, 17), range(3, 10)),
        "rolled out": (range(3), range(2, 5), range(3, 5)),
        "canary": (range(3), range(4), range(3, 4)),
        "straggler": (range(3), range(2, 5), range(3, 5)),
    }
    # On the last day, one old client still calls release 1, against 20 runs of release 2.
    for number in range(11):
        yield from run_of(("late", number), seconds=9, at=4 * DAY, workload="straggler", release="2" if number else "1")
    for workload, (old_days, new_days, slow_days) in histories.items():
        for release, days in (("1", old_days), ("2", new_days)):
            for day in days:
                for number in range(10):
                    facts = {"run.workload": workload, "run.release": release}
                    at, seconds = day * DAY + number * 1000 - 40_000, 9 if release == "2" and day in slow_days else 2
                    yield span((workload, release, day, number), "root", None, at, at + seconds, chat(**facts))


def failures():
    for number, text in enumerate(ASKED):
        facts = {"run.workload": "shop", "run.task_id": f"ticket-{number}", "run.outcome": "failed"}
        yield span(("shop", number), "root", None, number, attributes=facts)
        yield span(("shop", number), "answer", "root", number, number + 0.4, chat(sent=[text]))
        # Another stage is sent a prompt of the program's own.
        yield span(("shop", number), "draft", "root", number + 0.5, attributes=chat(sent=[f"Notes: {'x' * number}"]))
    for talk in ("one", "two"):
        for turn, (text, outcome) in enumerate([(f"Shall we do {talk}?", "completed"), ("Yes.", "failed")]):
            facts = {"run.workload": "talks", "run.conversation_id": talk, "run.outcome": outcome}
            yield span((talk, turn), "root", None, turn, attributes=chat(sent=[text], **facts))
    yield span("sound", "root", attributes=chat(sent=["Where is order 5?"], **{"run.workload": "shop"}))
    said = [("user", "Book a table."), ("assistant", "For when?"), ("user", "Tonight."), ("user", "For two.")]
    sent = [{"role": role, "parts": [{"type": "text", "content": text}]} for role, text in said]
    error = [("exception", {"exception.type": "Full", "exception.message": "No table is free"})]
    yield span(
        "turn",
        "root",
        attributes=chat(**{"run.workload": "inn", "gen_ai.input.messages": sent}),
        error=True,
        events=error,
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("regressions"))
    folder.run("build", folder.write("spans.jsonl", [*evaluations(), *releases(), *failures()]))
    return folder


def gate(experiment, *options, design="pr"):
    return ("compare", "main", design, "--experiment", experiment, *options)


def reasons(found):
    return {check["metric"]: check["reason"] for check in found["gate"]["checks"] if not check["passed"]}


def test_each_task_is_named_by_what_became_of_it(built):
    [found] = built.json(*gate("suite"))["comparisons"]
    assert {change: [task["task_id"] for task in tasks] for change, tasks in found["tasks"].items()} == {
        "broke": BROKEN,
        "mended": ["mended"],
        "flaky": ["flaky"],
        "missing": ["not run"],
        "unknown": ["paused", "unscored"],
    }
    now_flaky = found["tasks"]["broke"][2]
    assert now_flaky["design"] == {"passed": 2, "failed": 1, "unknown": 0}
    shown = built.json(*shlex.split(now_flaky["command"])[1:])
    assert [(run["design"], run["score"]) for run in shown] == [("main", 1), ("pr", 0)]


def test_the_limit_counts_broken_tasks_whatever_was_mended(built):
    built.run(*gate("suite", "--max-regressions", 4, "--allow-missing"))
    found = built.json(*gate("suite", "--max-regressions", 3, "--allow-missing"), status=1)
    assert reasons(found) == {"regressions": "4 of 8 tasks broke; the limit is 3."}


def test_a_task_without_a_run_or_an_outcome_fails_the_gate(built):
    [reason] = reasons(built.json(*gate("suite", "--max-regressions", 4), status=1)).values()
    assert "no run of 1 of the baseline's 12 tasks. The design is paused or unscored on 2 of" in reason
    margin = ("--metric", "score", "--margin", 0.5)
    assert list(reasons(built.json(*gate("dies", *margin), status=1))) == ["missing_tasks"]
    built.run(*gate("dies", *margin, "--allow-missing"))


def test_nothing_to_compare_is_no_pass(built):
    found = built.json(*gate("dies", "--max-regressions", 0, "--allow-missing", design="unscored"), status=1)
    assert "No task has a known outcome" in reasons(found)["regressions"]


def test_a_conversation_is_one_trial_as_in_pass_rates(built):
    found = built.json(*gate("chat", "--max-regressions", 0), status=1)
    [task] = found["comparisons"][0]["tasks"]["broke"]
    assert (task["design"], task["trace_ids"][1]) == ({"passed": 0, "failed": 1, "unknown": 0}, trace_id(("pr", 1)))
    assert built.rows("select k, pass_all from pass_rates where experiment = 'chat' and design = 'pr'") == [(1, 0)]
    assert "No run has a score" in reasons(found)["regressions"]


def test_junit_has_a_case_for_each_task_and_names_stay_text(built):
    markdown = built.run(*gate("suite", "--junit", "out/tasks.xml", "--format", "markdown")).stdout
    assert "| a\\|b &lt;img src=x&gt; \\`\\$(id)\\` 'q' \"d\" \\]\\]&gt; \\\\x1b\\[2J\\\\n# z " in markdown
    cases = ElementTree.parse(built.path / "out/tasks.xml").iter("testcase")
    tags = {case.get("name"): "".join(child.tag for child in case) for case in cases}
    assert tags == {
        **dict.fromkeys([ODD.replace("\x1b", "\\x1b").replace("\n", "\\n"), *BROKEN[1:]], "failure"),
        **dict.fromkeys(["unscored", "paused", "not run"], "error"),
        **dict.fromkeys(["failing", "added", "unscored before"], "skipped"),
        **dict.fromkeys(["mended", "flaky"], "system-out"),
        "passing": "",
    }


def test_a_command_keeps_odd_ids_as_words():
    task = Task("t", "broke", Trials(1, 0, 0, "-x", "-x"), Trials(0, 1, 0, "$(id) 'a", "$(id) 'a"))
    words = shlex.split(trace_command(task, ["--store", "my store"]))
    assert words[2:] == ["--store", "my store", "--messages", "--", "-x", "$(id) 'a"]


@pytest.mark.parametrize(
    ("workload", "options", "seconds", "basis"),
    [
        ("decays", (), 9, "adjacent periods"),
        ("decays", ("--until", "2026-06-07"), 2, "adjacent periods"),
        ("recovers", (), 2, "adjacent periods"),
        ("rolled out", (), 9, "adjacent periods"),
        ("straggler", (), 9, "adjacent periods"),
        ("canary", (), 2, "same days"),
    ],
)
def test_a_release_is_gated_as_it_is_now(built, workload, options, seconds, basis):
    arguments = ("1", "2", "--by", "release", "--workload", workload, "--metric", "latency_p50", "--margin", 1)
    [found] = built.json("compare", *arguments, *options, status=int(seconds > 2))["comparisons"]
    [row] = [row for row in found["unpaired"] if row["metric"] == "wall_seconds"]
    assert (row["level_value"], row["basis"]) == (seconds, basis)


def test_the_mart_counts_every_one_of_the_latest_days(built):
    """Release 2 ran ten times a day, from May 31 to June 13. With too many days, the mart would drop the last."""
    [found] = built.json("compare", "1", "2", "--by", "release", "--workload", "decays")["comparisons"]
    assert {(row["runs"], row["last_day"]) for row in found["unpaired"] if row["runs"]} == {(70, "2026-06-13")}
    assert any("2 from 2026-06-07 to 2026-06-13" in caution for caution in found["cautions"])


def test_releases_have_no_tasks_to_gate_on(built):
    assert (
        "not paired by task"
        in built.run("compare", "1", "2", "--by", "release", "--max-regressions", 0, status=2).stderr
    )


def cases(built, variables):
    lines = built.run("query", "regression_cases", "--vars", variables, "--format", "jsonl").stdout
    return [json.loads(line) for line in lines.splitlines()]


def test_near_duplicates_come_once_as_their_latest_run(built):
    found = [(case["request"], case["similar_runs"]) for case in cases(built, "{workload: shop}")]
    assert found == [(ASKED[2], 3), (ASKED[3], 1), (ASKED[4], 1), (ASKED[5], 1)]


def test_later_turns_of_two_conversations_are_two_cases(built):
    assert sorted(case["conversation_id"] for case in cases(built, "{workload: talks}")) == ["one", "two"]


def test_a_task_of_a_suite_is_one_case_even_without_text(built):
    found = {case["task_id"]: case for case in cases(built, "{experiment: suite, design: pr}")}
    assert found.keys() == {*BROKEN, "flaky", "failing", "added", "unscored before"}
    assert [found["flaky"][key] for key in ("request", "what_went_wrong", "similar_runs")] == [None, "score 0", 2]


def test_a_case_has_the_turn_that_was_asked_and_its_error(built):
    built.run("query", "regression_cases", "--vars", "{workload: inn}", "--output", "cases.jsonl")
    case = json.loads((built.path / "cases.jsonl").read_text())
    assert (case["request"], case["user_messages"]) == ("Tonight.\nFor two.", ["Book a table.", "Tonight.", "For two."])
    assert case["what_went_wrong"].startswith("failed; error Full")
    assert case["last_error"] == "No table is free"


@pytest.mark.parametrize(("variables", "message"), [("{finding: typo}", "No such finding"), ("{subject: x}", "too")])
def test_a_finding_that_is_not_there_is_an_error(built, variables, message):
    assert message in built.run("query", "regression_cases", "--vars", variables, status=2).stderr

"""The loop that docs/comparisons.md describes: a finding, its cases, a pull request, the gate, and the fix."""

import json

import pytest
from kit import Folder, chat, span

DAY = 86400
SOUND = ["Where is my parcel?", "Change my address.", "Send the invoice again."]
HARMED = ["Refund order {}.", "I was charged twice for order {}.", "Order {} came broken, so pay me back."]


def agent(trace, request, at, can_refund, can_invoice=True, **facts):
    """One run of a shop's agent. It fails if the tool that it needs does."""
    tool = "lookup" if request in SOUND else "refund"
    has_failed = not can_refund if tool == "refund" else "invoice" in request and not can_invoice
    facts = {f"run.{name}": value for name, value in facts.items()} | {
        "run.outcome": "failed" if has_failed else "completed"
    }
    called = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool}
    error = [("exception", {"exception.type": "KeyError", "exception.message": "currency"})] if has_failed else []
    return [
        span(trace, "root", None, at, at + 3, facts),
        span(trace, "call", "root", at, at + 1, chat(sent=[request])),
        span(trace, "tool", "root", at + 1, at + 2, called, error=has_failed, events=error),
    ]


def nights(days, can_refund):
    """Production's traffic: thirty runs a day, half of which ask for money back."""
    spans = []
    for day in days:
        for number in range(30):
            request = [*SOUND, *HARMED][number % 6].format(100 * day + number)
            spans += agent((day, number), request, day * DAY + 60 * number, can_refund)
    return spans


def pull_request(path, suite, **change):
    """What CI does: run the suite on both branches, and build a new store from that."""
    spans = []
    for design, abilities in (("main", {"can_refund": False}), ("pr", change)):
        for task, request in suite.items():
            spans += agent((design, task), request, 0, experiment="ci", design=design, task_id=task, **abilities)
    job = Folder(path)
    job.run("build", job.write("exports/evaluation.jsonl", spans))
    return job


def changed(found):
    tasks = found["comparisons"][0]["tasks"]
    return [{task["task_id"] for task in tasks[change]} for change in ("broke", "mended")]


@pytest.mark.slow
def test_from_a_finding_to_a_gated_fix(folder, tmp_path):
    folder.run("build", folder.write("exports/before.jsonl", nights(range(10), can_refund=False)))
    [finding] = [found for found in folder.json("findings") if found["kind"] == "failing_tool"]
    assert finding["subject"] == "refund"

    folder.run("query", "regression_cases", "--vars", f"finding: {finding['id']}", "-o", "cases.jsonl")
    cases = [json.loads(line) for line in (folder.path / "cases.jsonl").read_text().splitlines()]
    wordings = ["".join(char for char in case["request"] if not char.isdigit()) for case in cases]
    assert sorted(wordings) == sorted(request.format("") for request in HARMED)
    assert all("`refund` fails" in case["what_went_wrong"] and case["last_error"] == "currency" for case in cases)

    new_tasks = {case["trace_id"]: case["request"] for case in cases}
    suite = {request: request for request in SOUND} | new_tasks
    gate = ("compare", "main", "pr", "--max-regressions", 0)
    careless = pull_request(tmp_path / "careless", suite, can_refund=True, can_invoice=False)
    assert changed(careless.json(*gate, status=1)) == [{"Send the invoice again."}, set(new_tasks)]
    careful = pull_request(tmp_path / "careful", suite, can_refund=True)
    assert changed(careful.json(*gate)) == [set(), set(new_tasks)]

    released = folder.json("build", folder.write("exports/after.jsonl", nights(range(10, 14), can_refund=True)))
    assert released["findings"] == []
    assert [change["status"] for change in released["changes"] if change["id"] == finding["id"]] == ["fixed"]

"""Writes a run or a conversation as JSON: an array with one object for each run."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TextIO

from spanhouse.answers.marks import Example, ExamplesByRun
from spanhouse.answers.tables import Row
from spanhouse.answers.trace import HEADLINE, Trace
from spanhouse.answers.transcript import ModelCall, Step, ToolCall, Turn
from spanhouse.cli.rows import to_json


def write_traces_json(traces: Sequence[Trace], examples: ExamplesByRun, out: TextIO) -> None:
    out.write(to_json([_run(trace.headline, examples) | {"spans": _spans(trace)} for trace in traces]) + "\n")


def write_transcript_json(turns: Sequence[Turn], examples: ExamplesByRun, out: TextIO) -> None:
    runs = [_run(turn.headline, examples) | {"steps": list(map(_step, turn.steps))} for turn in turns]
    out.write(to_json(runs) + "\n")


def _run(headline: Row, examples: ExamplesByRun) -> Row:
    """A trace that is no run has the same keys, with nulls."""
    findings = [_finding(example) for example in examples[headline["trace_id"]]]
    return dict.fromkeys(["trace_id", *HEADLINE.split()]) | headline | {"findings": findings}


def _finding(example: Example) -> Row:
    return {name: example.finding[name] for name in ("id", "kind", "headline")} | {
        "look_at": example.look_at or None,
        "marks": [{"span_id": span_id, "note": note} for span_id, note in example.notes.items()],
        "beside_trace_id": example.beside and example.beside.trace_id,
    }


def _spans(trace: Trace) -> list[Row]:
    """A flat list in the order of the tree, since JSON readers refuse deep nesting."""
    errors = {row["span_id"]: row["error"] for row in trace.errors}
    return [node.span | {"depth": node.depth, "error": errors.get(node.span["span_id"])} for node in trace.tree]


def _step(step: Step) -> Row:
    if isinstance(step, ModelCall):
        fields = asdict(step)
        return {"step": "model_call", **fields.pop("figures"), **fields}
    if isinstance(step, ToolCall):
        return {"step": "tool_call", **step.figures}
    return {"step": "failure", **asdict(step)}

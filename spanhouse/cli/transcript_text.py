"""Writes a run or a conversation as a transcript."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from spanhouse import wording
from spanhouse.answers.marks import Example, ExamplesByRun
from spanhouse.answers.transcript import Block, Failure, ModelCall, Step, ToolCall, Turn
from spanhouse.cli.marks_text import findings_shown, marks_on
from spanhouse.cli.passages import passage
from spanhouse.cli.rows import write_records

NO_TEXT = "No text was captured. docs/exporting.md says how to turn it on."


def write_transcript(turns: Sequence[Turn], examples: ExamplesByRun, is_full: bool, out: TextIO) -> None:
    for number, turn in enumerate(turns):
        if number:
            out.write("\n\n")
        write_records([turn.headline], out)
        out.writelines(f"{line}\n" for line in _lines(turn, examples[turn.headline["trace_id"]], is_full))


def _lines(turn: Turn, examples: Sequence[Example], is_full: bool) -> Iterator[str]:
    yield from findings_shown(examples, {_span_id(step) for step in turn.steps})
    tools = [step.figures for step in turn.steps if isinstance(step, ToolCall)]
    given_with_tool = {(tool["call_number"], tool["tool"]) for tool in tools if tool["arguments"] is not None}
    last_error = None
    if not turn.steps:
        yield "\nThis trace has no model call, tool call or error."
    for step in turn.steps:
        yield ""
        yield from marks_on(_span_id(step), examples)
        if isinstance(step, ModelCall):
            yield from _model_call(step, given_with_tool, is_full)
        elif isinstance(step, ToolCall):
            yield from _tool_call(step, is_full)
        else:
            yield f"{wording.clipped(step.name)} failed"
        error = step.figures["error"] if isinstance(step, ToolCall) else step.error
        if error is not None:
            # An exception marks each span that it passes through.
            is_passed_up = error == last_error and not isinstance(step, ModelCall | ToolCall)
            yield from ["  error: the same"] if is_passed_up else passage("error", error, is_full)
            last_error = error


def _span_id(step: Step) -> str | None:
    return step.span_id if isinstance(step, Failure) else step.figures["span_id"]


def _model_call(call: ModelCall, given_with_tool: set[tuple[int, str]], is_full: bool) -> Iterator[str]:
    row = call.figures
    facts = [wording.clipped(row[name]) for name in ("stage", "model") if row[name]]
    facts += [f"{row[f'{side}put_tokens']:,} tokens {side}" for side in ("in", "out") if row[f"{side}put_tokens"]]
    if row["cost_usd"] is not None:
        facts.append(wording.usd(row["cost_usd"]))
    yield _heading(f"Call {row['call_number']}", facts, row["is_error"])
    if not (call.newly_sent or call.reply or call.sent_again):
        yield f"  {NO_TEXT}"
    if call.sent_again:
        yield f"  sent {wording.counted(call.sent_again, 'block')} from above"
    named_only = [] if is_full else [block for block in call.newly_sent if block.kind == "tool_definition"]
    if named_only:
        yield f"  offered {', '.join(wording.clipped(block.tool or 'a tool') for block in named_only)}"
    for block in call.newly_sent:
        if block not in named_only:
            yield from passage(_label(block), block.text, is_full)
    for block in call.reply:
        if block.kind == "tool_call" and (row["call_number"], block.tool) in given_with_tool and not is_full:
            yield f"  reply, {_label(block)}"
        else:
            label = "reply" if block.kind == "assistant" else f"reply, {_label(block)}"
            yield from passage(label, block.text, is_full)


def _tool_call(call: ToolCall, is_full: bool) -> Iterator[str]:
    row = call.figures
    facts = [] if row["duration_ms"] is None else [wording.seconds(row["duration_ms"] / 1000)]
    yield _heading(f"Tool {wording.clipped(row['tool'] or 'with no name')}", facts, row["is_error"])
    yield from passage("arguments", row["arguments"], is_full)
    if row["error"] is None or row["result"] not in (None, row["error"]):
        yield from passage("result", row["result"], is_full)


def _heading(title: str, facts: list[str], is_error: bool) -> str:
    heading = f"{title} failed" if is_error else title
    return f"{heading} ({', '.join(facts)})" if facts else heading


def _label(block: Block) -> str:
    kind = wording.clipped(block.kind).replace("_", " ")
    return f"{kind} {wording.clipped(block.tool)}" if block.tool else kind

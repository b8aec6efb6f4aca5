"""Draws a trace as a tree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TextIO

from spanhouse.answers.marks import Example, ExamplesByRun
from spanhouse.answers.tables import Row
from spanhouse.answers.trace import Trace, TreeNode
from spanhouse.cli.marks_text import findings_shown, marks_on
from spanhouse.cli.passages import passage
from spanhouse.cli.rows import write_records, write_table
from spanhouse.wording import clipped, counted

# Deeper levels are numbered, not indented, or a long chain would print a triangle.
MAX_INDENT = 24
NAME_CHARS = 60
FIGURES = ("start_s", "seconds", "tokens_in", "tokens_out", "cost_usd", "duplicated_share")


def write_traces(traces: Sequence[Trace], examples: ExamplesByRun, is_full: bool, out: TextIO) -> None:
    for number, trace in enumerate(traces):
        if number:
            out.write("\n\n")
        _write_tree(trace, examples[trace.headline["trace_id"]], out)
        _write_errors(trace.errors, is_full, out)


def _write_tree(trace: Trace, examples: Sequence[Example], out: TextIO) -> None:
    write_records([trace.headline], out)
    out.writelines(f"{line}\n" for line in findings_shown(examples))
    out.write("\n")
    rows = [
        [branches + _label(node.span), *("" if node.span[name] is None else node.span[name] for name in FIGURES)]
        for node, branches in zip(trace.tree, _branches(trace.tree), strict=True)
    ]
    marks = ["; ".join(marks_on(node.span["span_id"], examples)) for node in trace.tree]
    if any(marks):
        write_table(["span", *FIGURES, "marks"], [[*row, mark] for row, mark in zip(rows, marks, strict=True)], out)
    else:
        write_table(["span", *FIGURES], rows, out)


def _write_errors(errors: Sequence[Row], is_full: bool, out: TextIO) -> None:
    """Each text once, under the first span that had it."""
    names: dict[str, list[str]] = defaultdict(list)
    for row in errors:
        if row["error"]:
            names[row["error"]].append(row["name"])
    if names:
        out.write("\nErrors\n")
    for error, (first, *others) in names.items():
        label = f"{clipped(first)} and {counted(len(others), 'more span')}" if others else clipped(first)
        out.writelines(f"{line}\n" for line in passage(label, error, is_full))


def _branches(tree: Sequence[TreeNode]) -> Iterator[str]:
    """The lines to the left of each span."""
    # By depth, what is drawn to the left of the children of the latest span at that depth.
    indents: dict[int, str] = {}
    for node in tree:
        if node.depth == 0:
            indents[0] = ""
            yield ""
            continue
        indent = indents[node.depth - 1]
        branch, below = ("└─ ", "   ") if node.is_last_child else ("├─ ", "│  ")
        if node.depth > MAX_INDENT:
            branch, below = f"{branch}[{node.depth}] ", ""
        indents[node.depth] = indent + below
        yield indent + branch


def _label(span: Row) -> str:
    notes = []
    if span["plan_steps"] is not None:
        notes.append(f"plan of {span['plan_steps']}")
    if span["is_error"]:
        notes.append("error")
    name: str = span["name"][:NAME_CHARS]
    if span["tool"] and span["tool"] not in span["name"]:
        name += f" {span['tool'][:NAME_CHARS]}"
    return f"{name} ({', '.join(notes)})" if notes else name

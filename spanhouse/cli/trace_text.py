"""Draws a trace as a tree."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from spanhouse.answers.trace import Record, Trace, TreeNode
from spanhouse.cli.rows import write_records, write_table

# Deeper levels are numbered, not indented, or a long chain would print a triangle.
MAX_INDENT = 24
NAME_CHARS = 60
FIGURES = ("start_s", "seconds", "tokens_in", "tokens_out", "cost_usd", "duplicated_share")


def write_trace(trace: Trace, out: TextIO) -> None:
    write_records([trace.headline], out)
    out.write("\n")
    rows = [
        [branches + _label(node.span), *("" if node.span[name] is None else node.span[name] for name in FIGURES)]
        for node, branches in zip(trace.tree, _branches(trace.tree), strict=True)
    ]
    write_table(["span", *FIGURES], rows, out)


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


def _label(span: Record) -> str:
    notes = []
    if span["plan_steps"] is not None:
        notes.append(f"plan of {span['plan_steps']}")
    if span["is_error"]:
        notes.append("error")
    name: str = span["name"][:NAME_CHARS]
    return f"{name} ({', '.join(notes)})" if notes else name

"""The timelines of example runs: spans, times, tokens, cost and types of error, and no text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from spanhouse.answers.tables import Row, among, rows_if_published
from spanhouse.answers.trace import TreeNode, by_trace, walk
from spanhouse.names import looks_like_name
from spanhouse.store.views import Views

MAX_SPANS_READ = 100_000
MAX_SPANS_SHOWN = 40
# Marked spans, and those that they lie in, may take more room.
MAX_SPANS_MARKED = 80
READS = {
    "runs": "design, task_id, started_at, outcome, failure_class, score, spans, wall_seconds, input_tokens, "
    "output_tokens, cost_usd",
    "spans": "span_id, parent_span_id, name, span_type, start_ns, end_ns, is_error, error_type",
    "llm_calls": "span_id, model, input_tokens, output_tokens, cache_read_tokens, cost_usd, is_repeat",
    "int_tool_rows": "span_id, tool, is_error, is_repeat",
}


@dataclass
class Run:
    figures: Row
    # In the order in which they started.
    spans: list[Row]

    @property
    def bounds_ns(self) -> tuple[int, int]:
        """When its first span starts, and how long it is until its last ends."""
        timed = [span for span in self.spans if span["seconds"] is not None]
        first_ns = min((span["start_ns"] for span in timed), default=0)
        return first_ns, max((span["end_ns"] - first_ns for span in timed), default=0)


@dataclass
class Timeline:
    run: Row
    # In the order of the tree. Each has its `depth`, any `mark`, and its `start` and `length` as shares of the whole.
    spans: list[Row]
    left_out: int
    marks_left_out: int


def read_runs(views: Views, trace_ids: Sequence[str]) -> dict[str, Run]:
    """As many of these runs as MAX_SPANS_READ allows, the earlier first."""
    wanted = list(dict.fromkeys(trace_ids))
    runs = _read(views, "runs", wanted)
    chosen, room = [], MAX_SPANS_READ
    for trace_id in wanted:
        if runs[trace_id] and (size := runs[trace_id][0]["spans"]) <= room:
            chosen.append(trace_id)
            room -= size
    spans, calls, tools = (_read(views, table, chosen) for table in ("spans", "llm_calls", "int_tool_rows"))
    return {
        trace_id: Run(runs[trace_id][0], _joined(spans[trace_id], calls[trace_id], tools[trace_id]))
        for trace_id in chosen
        if spans[trace_id]
    }


def _read(views: Views, table: str, trace_ids: list[str]) -> dict[str, list[Row]]:
    columns = f"trace_id, {READS[table]}"
    sql = f"select {columns} from {table} where {among(trace_ids)}"
    return by_trace(rows_if_published(views, table, columns.replace(",", ""), sql) if trace_ids else [])


def _joined(spans: list[Row], calls: list[Row], tools: list[Row]) -> list[Row]:
    calls_by_span, tools_by_span = ({row["span_id"]: row for row in rows} for rows in (calls, tools))
    for span in spans:
        call, tool = calls_by_span.get(span["span_id"], {}), tools_by_span.get(span["span_id"], {})
        # A span with no clock has no place on the line.
        is_timed = span["start_ns"] and span["end_ns"] and span["end_ns"] >= span["start_ns"]
        span |= {
            "call": call,
            "tool": tool.get("tool"),
            "is_tool": bool(tool),
            "is_error": span["is_error"] or tool.get("is_error"),
            "is_repeat": call.get("is_repeat") or tool.get("is_repeat"),
            "seconds": (span["end_ns"] - span["start_ns"]) / 1e9 if is_timed else None,
        }
    return sorted(spans, key=lambda span: (span["start_ns"] or 0, span["span_id"]))


def timeline_of(run: Run, notes: Mapping[str, str], beside: Run | None = None) -> Timeline:
    """`notes` has what to say of each marked span. A run has the same scale of time as the one that it is `beside`."""
    spans, tree = run.spans, list(walk(run.spans))
    first_ns, own_ns = run.bounds_ns
    whole_ns = max(own_ns, beside.bounds_ns[1] if beside else 0, 1)
    marked = [span["span_id"] for span in spans if span["span_id"] in notes]
    parents = _parents(tree)
    kept = _with_more(set(), marked, parents, MAX_SPANS_MARKED)
    kept = _with_more(kept, _most_telling(spans), parents, MAX_SPANS_SHOWN)
    rows = [
        node.span
        | {
            "depth": node.depth,
            "name": _name_or(node.span["name"], f"({node.span['span_type']})"),
            "tool": _name_or(node.span["tool"], ""),
            "error_type": _name_or(node.span["error_type"], "error"),
            "mark": notes.get(node.span["span_id"]),
            "start": (node.span["start_ns"] - first_ns) / whole_ns if node.span["seconds"] is not None else None,
            "length": (node.span["seconds"] or 0) * 1e9 / whole_ns,
        }
        for node in _pruned(tree, kept)
    ]
    # Some harnesses give a task's question as its id, so that must meet the stricter rule for an attribute's value.
    task_id = run.figures["task_id"] if looks_like_name(run.figures["task_id"] or "", "task_id") else ""
    names = {"failure_class": _name_or(run.figures["failure_class"], ""), "task_id": task_id}
    return Timeline(run.figures | names, rows, len(spans) - len(rows), len(set(marked) - kept))


def _name_or(name: str | None, fallback: str) -> str:
    """Some emitters name a span by its task, or give a message as the type of an error."""
    return name if name and looks_like_name(name) else fallback


def _most_telling(spans: list[Row]) -> list[str]:
    """The longest spans, the errors, the costliest calls, the repeats and the tools take turns."""
    longest = sorted(spans, key=lambda span: -(span["seconds"] or 0))
    calls = [span for span in spans if span["call"]]
    calls.sort(key=lambda span: (-(span["call"]["cost_usd"] or 0), -(span["call"]["input_tokens"] or 0)))
    others = [[span for span in longest if span[flag]] for flag in ("is_error", "is_repeat", "is_tool")]
    return [span["span_id"] for span in chain(*zip_longest(longest, calls, *others)) if span]


def _parents(tree: list[TreeNode]) -> dict[str, str]:
    return {node.span["span_id"]: node.span["parent_span_id"] for node in tree if node.depth}


def _with_more(kept: set[str], wanted: Sequence[str], parents: Mapping[str, str], room: int) -> set[str]:
    """Adds each in turn with the spans that it lies in, which say its stage. Where those do not fit, it goes alone."""
    kept = set(kept)
    for span_id in wanted:
        if len(kept) >= room:
            break
        line = [span_id]
        while line[-1] in parents and parents[line[-1]] not in kept and len(line) <= room:
            line.append(parents[line[-1]])
        kept.update(line if len(kept) + len(line) <= room else line[:1])
    return kept


def _pruned(tree: list[TreeNode], kept: set[str]) -> list[TreeNode]:
    """Each kept span, as deep as it has kept ancestors."""
    pruned: list[TreeNode] = []
    ancestor_depths: list[int] = []
    for node in tree:
        while ancestor_depths and ancestor_depths[-1] >= node.depth:
            ancestor_depths.pop()
        if node.span["span_id"] in kept:
            pruned.append(TreeNode(node.span, len(ancestor_depths), node.is_last_child))
            ancestor_depths.append(node.depth)
    return pruned

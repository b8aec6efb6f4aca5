"""The runs that the page shows: each finding's examples, and a run for each panel that no finding leads to."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from spanhouse.answers.findings import examples_of, trace_command
from spanhouse.answers.marks import Example, mark
from spanhouse.answers.tables import Row
from spanhouse.report.sections import Section
from spanhouse.report.timelines import read_runs, timeline_of
from spanhouse.store.views import Views

# These are shown unfolded, with a timeline for each example. A later finding has one for its first.
FIRST_FINDINGS = 5
MAX_EXAMPLES = 5
MAX_TIMELINES = 75
MAX_PANEL_TIMELINES = 50


@dataclass(frozen=True)
class Pick:
    """How a panel picks its runs: those of `windowed_runs` with the highest `amount`, if that is above 0."""

    label: str
    amount: str
    count: int = 1
    # Another table that `amount` reads, and how it is joined.
    table: str = ""
    joined: str = "using (trace_id)"


COSTLIEST = Pick("The costliest run", "coalesce(cost_usd, input_tokens / 1e12)")
MOST_INPUT = Pick("The run with the most input", "coalesce(input_tokens, model_calls)")
SLOWEST = Pick("The slowest run", "wall_seconds")
FAILED = Pick("The latest failed runs", "(not succeeded)::integer * coalesce(epoch(started_at), 1)", 3)
LOWEST_SCORE = Pick("A run with the lowest score", "2 - coalesce(score, succeeded::integer)")
MOST_TOOLS = Pick("The run with the most tool calls", "tool_calls")
TOOL_FAULTS = Pick("The run with the most errors and repeats", "tool_errors + coalesce(repeated_tool_calls, 0)")
LONGEST_PLAN = Pick("The run with the longest plan", "1 + plan_steps")
CALL_FAULTS = Pick(
    "A run with such a call", "(is_repeat or is_error or finish_reason = 'length')::integer", table="llm_calls"
)
FLAGGED = Pick("A run with a flag", "is_raised::integer", table="flags")
LATE_TURN = Pick("The latest turn", "turn", table="int_turns")
WORST_MISS = Pick(
    "The run with the worst miss",
    "if(trace_id = worst_trace_id, missed_tokens, 0)",
    table="cache_misses",
    joined="using (workload, experiment, design)",
)
IN_SEGMENT = Pick(
    "One of these runs",
    """(value = coalesce(
        map {
            'model': first_model, 'class': class, 'release': release, 'environment': environment, 'user_id': user_id
        }[key],
        attributes[key]
    ))::integer * if(metric = 'latency', wall_seconds, (not succeeded)::integer)""",
    table="segments",
    joined="using (workload, experiment, design)",
)


def picked_runs(section: Section, pick: Pick) -> list[str]:
    views, tables = section.reader.views, ["windowed_runs", *filter(None, [pick.table])]
    if not all(table in views.tables for table in tables):
        return []
    views.need(tables)
    join = f"inner join {pick.table} {pick.joined}" if pick.table else ""
    try:
        rows = section.rows(
            f"""select workload, experiment, max_by(trace_id, (amount, trace_id), {pick.count}) as trace_ids
            from (select workload, experiment, design, trace_id, {pick.amount} as amount from windowed_runs {join})
            semi join shown_designs using (workload, experiment, design)
            where amount > 0 group by all"""
        )
    except duckdb.BinderException:
        # The project has replaced a table with one of other columns.
        return []
    return [trace_id for row in rows for trace_id in row["trace_ids"]]


def add_examples(views: Views, findings: Sequence[Row], panels: Sequence[Row], store_option: Sequence[str]) -> None:
    """Gives each finding its `examples`, and each panel its `runs` for its `trace_ids`."""
    examples = [
        Example(finding, trace_id)
        for finding in findings
        for trace_id in examples_of(finding)[: MAX_EXAMPLES if finding["number"] <= FIRST_FINDINGS else 1]
    ][:MAX_TIMELINES]
    mark(views, examples)
    of_panels = [trace_id for panel in panels for trace_id in panel["trace_ids"]][:MAX_PANEL_TIMELINES]
    beside = [example.beside for example in examples if example.beside]
    runs = read_runs(views, [*(example.trace_id for example in (*examples, *beside)), *of_panels])

    def listed(trace_id: str, is_drawn: bool = False) -> Row:
        run = runs.get(trace_id) if is_drawn else None
        command = trace_command(trace_id, store_option)
        return {"trace_id": trace_id, "command": command, "timeline": run and timeline_of(run, {})}

    def marked(example: Example, other: Example | None) -> Row:
        run = runs.get(example.trace_id)
        return listed(example.trace_id) | {
            "timeline": run and timeline_of(run, example.notes, runs.get(other.trace_id) if other else None),
            "look_at": example.look_at,
            "has_error": bool(example.error),
            "beside": example.beside and marked(example.beside, example),
        }

    for finding in findings:
        own = [marked(example, example.beside) for example in examples if example.finding is finding]
        finding["examples"] = [*own, *map(listed, examples_of(finding)[len(own) : MAX_EXAMPLES])]
    room = MAX_PANEL_TIMELINES
    for panel in panels:
        room -= len(panel["trace_ids"])
        panel["runs"] = [listed(trace_id, is_drawn=room >= 0) for trace_id in panel["trace_ids"]]

"""The panels that show what is paid for: the input's parts, cache misses, calls that fail or repeat, and long chats."""

from spanhouse.answers.tables import Row
from spanhouse.report import marts
from spanhouse.report.charts import Panel, bars, by_step, is_one_bar, lines, naming, scaled
from spanhouse.report.sections import Section
from spanhouse.wording import Number, counted, percent, usd, whole

MAX_TURNS = 50
BLOCK_KINDS = {
    "system": "System prompt",
    "unlogged": "System prompt and tools, not logged",
    "user": "User messages",
    "assistant": "Earlier replies",
    "reasoning": "Reasoning",
    "tool_definition": "Tool definitions",
    "tool_call": "Tool calls",
    "tool_result": "Results of unnamed tools",
}
MISS_CAUSES = {
    "caching_off": "Caching was never asked for",
    "model_changed": "The model changed",
    "host_changed": "The host changed",
    "tools_changed": "The tools changed",
    "system_changed": "The system prompt changed",
    "history_changed": "Earlier messages changed",
    "settings_changed": "The settings changed",
    "expired": "The cache had expired",
    "history_not_cached": "The history was not marked",
    "opening_not_shared": "A shared opening was not read",
    "not_cached": "The same start was not cached",
    "unknown": "Cause not known",
}


def _with_cost(text: str, cost: Number) -> str:
    return f"{text} · {usd(cost)}" if cost else text


def _block_label(row: Row) -> str:
    return f"Results of {row['tool']}" if row["tool"] else BLOCK_KINDS.get(row["kind"], str(row["kind"]))


def input_composition(section: Section, findings: list[Row]) -> Panel | None:
    parts = """select workload, experiment, design, kind,
        if(kind in ('tool_result', 'user'), tool, null) as tool,
        sum(share) as share, sum(cost_usd) as cost_usd from mart group by all"""
    designs = section.by_design(marts.COMPOSITION, "share desc, kind, tool", query=parts)
    if not findings and is_one_bar(designs):
        return None
    charts = bars(
        {design: rows[:8] for design, rows in designs.items()},
        "Share of the measured input (%)",
        _block_label,
        lambda row: _with_cost(percent(row["share"]), row["cost_usd"]),
        [("Share (%)", "blue", lambda row: scaled(row["share"], 100))],
        naming(findings, "tool"),
        top=100,
    )
    return Panel("A block is paid for in every call that carries it.", charts)


def cache_misses(section: Section, findings: list[Row]) -> Panel | None:
    causes = """select workload, experiment, design, cause, sum(calls) as calls, sum(missed_tokens) as missed_tokens,
        sum(cost_usd) as cost_usd from mart group by all"""
    charts = bars(
        section.by_design(marts.CACHE_MISSES, "missed_tokens desc, cause", query=causes),
        "Tokens that could have been read from the cache",
        lambda row: MISS_CAUSES.get(row["cause"], str(row["cause"])),
        lambda row: _with_cost(counted(row["calls"], "call"), row["cost_usd"]),
        [("Tokens", "blue", lambda row: row["missed_tokens"])],
        naming(findings, "cause"),
    )
    return Panel("The cost is what those tokens cost, less their price as cache reads.", charts)


def _tool_waste_note(row: Row) -> str:
    parts = [
        counted(row[f"{noun}s"], noun) + (f" ({usd(cost)})" if (cost := row[f"{noun}_cost_usd"]) else "")
        for noun in ("error", "repeat")
        if row[f"{noun}s"]
    ]
    return f"{' and '.join(parts)} in {counted(row['calls'], 'call')}"


def tool_waste(section: Section, findings: list[Row]) -> Panel | None:
    wasteful = "from mart where errors > 0 or repeats > 0"
    charts = bars(
        section.by_design(marts.TOOLS, "errors + coalesce(repeats, 0) desc, tool", query=wasteful),
        "Calls",
        lambda row: row["tool"],
        _tool_waste_note,
        [("Errors", "red", lambda row: row["errors"]), ("Repeats", "sky", lambda row: row["repeats"])],
        naming(findings, "tool"),
        is_stacked=False,
    )
    caption = "A repeat has an earlier call's arguments and result. The cost is of the model calls that asked."
    return Panel(caption, charts)


def _call_faults_note(row: Row) -> str:
    faults = {"repeats": "already answered", "truncated_replies": "cut off", "errors": "failed"}
    parts = [f"{whole(row[column])} {words}" for column, words in faults.items() if row[column]]
    return f"{', '.join(parts)} of {counted(row['calls'], 'call')}"


def call_faults(section: Section, findings: list[Row]) -> Panel | None:
    stages = f"""select workload, experiment, design, stage,
            coalesce(sum(calls), 0)::bigint as calls, coalesce(sum(errors), 0)::bigint as errors,
            coalesce(sum(truncated_replies), 0)::bigint as truncated_replies,
            coalesce(sum(repeats), 0)::bigint as repeats
        from (from mart union all by name from {section.reader.source(marts.STAGE_REPEATS)})
        group by all"""
    faults = "errors + truncated_replies + repeats"
    charts = bars(
        section.by_design(marts.CALL_HEALTH, f"{faults} desc, stage", query=f"from ({stages}) where {faults} > 0"),
        "Model calls",
        lambda row: row["stage"] or "No stage",
        _call_faults_note,
        [
            ("Already answered", "sky", lambda row: row["repeats"]),
            ("Cut off", "orange", lambda row: row["truncated_replies"]),
            ("Failed", "red", lambda row: row["errors"]),
        ],
        naming(findings, "stage"),
        is_stacked=False,
    )
    return Panel("By stage. A call is already answered if the run had sent the same request before.", charts)


def turns(section: Section, findings: list[Row]) -> Panel | None:
    designs = section.by_design(marts.TURNS, "turn", MAX_TURNS)
    every_row = [row for rows in designs.values() for row in rows]
    last = min(max((row["turn"] for row in every_row), default=0), MAX_TURNS)
    if last < 2:
        return None
    steps = range(1, last + 1)
    costs = by_step(section.designs, designs, "turn", steps, "cost_per_run_usd", 1000)
    series = costs or by_step(section.designs, designs, "turn", steps, "input_tokens_mean", 1)
    if not series:
        return None
    reached = sum(row["runs"] for row in every_row if row["turn"] == last)
    firsts = sum(row["runs"] for row in every_row if row["turn"] == 1)
    return Panel(
        f"A turn is usually sent all those before it. Turn 1 has {counted(firsts, 'run')}, and turn {last} "
        f"has {whole(reached)}.",
        [lines("", "USD per 1,000 runs" if costs else "Input tokens per run", "Turn", steps, series)],
    )

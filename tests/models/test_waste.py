"""Sound traffic gives no finding, and a build says what it saw."""

import shlex
from random import Random

import pytest
from cases import INVOKE, reply, tool
from kit import Folder, chat, prose, span, trace_id

DAY = 86400
# Runs on a weekday, their growth each day, a weekend's share of that, and how widely their sizes spread.
TRAFFIC = {"small": (2, 1, 1, 1), "growing": (4, 1.05, 0.3, 0.5), "leisure": (5, 1.01, 2.5, 0.7)}


def sound_run(rng, name, workload, start, spread):
    """A loop whose history is cached, which looks up something new each turn and gets over its few errors."""
    sent, cached = [prose(name, round(4500 * rng.lognormvariate(0, spread)))], 0
    turns = rng.randint(1, 3)
    yield span(name, "root", None, start, start + 4 * turns, INVOKE | {"run.workload": workload})
    for turn in range(turns):
        tokens, answer, result = sum(map(len, sent)) // 4, prose((name, turn), 80), prose((turn, name), 200)
        usage = chat(tokens, sent=sent) | reply(answer) | {"gen_ai.usage.cache_read.input_tokens": cached}
        exchange = {"gen_ai.tool.call.arguments": {"page": turn}, "gen_ai.tool.call.result": result}
        yield span(name, f"call {turn}", "root", start + 4 * turn, attributes=usage)
        lookup = tool("search", **exchange)
        is_error = rng.random() < 0.02 and turn < turns - 1
        yield span(name, f"tool {turn}", "root", start + 4 * turn + 2, attributes=lookup, error=is_error)
        sent, cached = [*sent, answer, result], tokens


def sound_traffic(rng):
    for workload, (runs, growth, weekend, spread) in TRAFFIC.items():
        for day in range(35):
            # The first day is a Thursday.
            expected = runs * growth**day * (weekend if day % 7 in (2, 3) else 1)
            for number in range(sum(rng.random() < expected / 100 for _ in range(100))):
                yield from sound_run(
                    rng, (workload, day, number), workload, day * DAY - 20 * 3600 + 60 * number, spread
                )


def test_sound_traffic_with_weekends_and_growth_gives_no_finding(folder):
    output = folder.run("build", folder.write("spans.jsonl", list(sound_traffic(Random(15))))).stdout
    assert folder.rows("from findings") == []
    assert "No findings. Looked for: cache misses; failing tools; repeated requests and large tool results; " in output
    looked_for = output.partition("Looked for: ")[2].partition(".\n")[0].split("; ")
    assert {"repeated tool calls", "jumps in spend", "regressions"} <= set(looked_for)
    assert "needless plans: needs 30 runs with a plan, has 0" in output


@pytest.fixture(scope="module")
def three_runs(tmp_path_factory):
    """One loops, one fails, and one calls a model that has no price."""
    folder = Folder(tmp_path_factory.mktemp("summary"))
    same = tool("se\x1b[2Jarch", **{"gen_ai.tool.call.arguments": "q", "gen_ai.tool.call.result": "none"})
    usage = chat(100_000, 1000) | {"gen_ai.usage.cache_read.input_tokens": 80_000}
    spans = [span("loops", "root", None, 0, 30, INVOKE)]
    for turn in range(6):
        spans.append(span("loops", f"call {turn}", "root", 4 * turn, attributes=usage))
        spans.append(span("loops", f"tool {turn}", "root", 4 * turn + 2, attributes=same))
    spans.append(span("fails", "root", None, 0, 2, INVOKE, error=True))
    spans.append(span("unpriced", "root", None, DAY, DAY + 5, chat(200_000, 0, model="home-made")))
    return folder, folder.run("build", folder.write("spans.jsonl", spans), "--store", "my store").stdout


def test_a_build_of_three_runs_ends_with_the_whole_picture(three_runs):
    # Each priced call costs 20,000 x $2 + 80,000 x $0.50 + 1,000 x $10 a million, or $0.09. Five are repeats.
    assert three_runs[1].split("\n\n")[1].splitlines() == [
        "Runs      3, with 7 model calls, from 2026-05-28 to 2026-05-29",
        "Spend     $0.54: test-model $0.54",
        "Unpriced  1 call to home-made, for want of a price or of usage",
        "Tokens    800,000 in, 6,000 out; cache hit rate 60%",
        "Failures  1 of 3 runs",
        "Causes    The traces show none; label failed runs with a failure_class",
        "Latency   median 5 s, p95 30 s",
    ]
    assert "Would save $0.45, 83% of the design's spend, $150 for 1,000 runs." in three_runs[1]
    assert "\x1b" not in three_runs[1]


def test_the_command_under_a_finding_opens_its_example(three_runs):
    folder, output = three_runs
    [command] = {line.split("Example: ")[1] for line in output.splitlines() if "Example: " in line}
    assert trace_id("loops") in folder.run(*shlex.split(command)[1:]).stdout


def asked(name, **arguments):
    return {"role": "assistant", "parts": [{"type": "tool_call", "id": "call_0", "name": name, "arguments": arguments}]}


def loop_with_one_id(name, has_tool_spans):
    """A server that numbers each reply's tool calls from 0. The second fails, and the third repeats the first."""
    steps = [("search", "a", "found"), ("fetch", "b", "Error: gone"), ("search", "a", "found")]
    history = [{"role": "user", "parts": [{"type": "text", "content": "Hello"}]}]
    yield span(name, "root", None, 0, 20, INVOKE | {"run.workload": name})
    for turn, (tool_name, query, result) in enumerate(steps):
        request = asked(tool_name, q=query)
        messages = {"gen_ai.input.messages": history, "gen_ai.output.messages": [request]}
        yield span(name, f"call {turn}", "root", 4 * turn, attributes=chat(1_000_000 * (turn + 1), 0) | messages)
        if has_tool_spans:
            yield span(
                name,
                f"tool {turn}",
                "root",
                4 * turn + 2,
                attributes=tool(tool_name, **{"gen_ai.tool.call.id": "call_0"}),
            )
        answer = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "call_0", "response": result}]}
        history = [*history, request, answer]
    yield span(name, "last", "root", 12, attributes=chat() | {"gen_ai.input.messages": history})


def uncached_calls(name, *prompts):
    yield span(name, "root", None, 0, 20, INVOKE | {"run.workload": name})
    for turn, sent in enumerate(prompts):
        usage = chat(sum(map(len, sent)) // 4, sent=sent) | {"gen_ai.usage.cache_read.input_tokens": 0}
        yield span(name, f"call {turn}", "root", 4 * turn, attributes=usage | reply(f"Reply {turn}"))


def retrieval(name, parent, embedding, error=False):
    """An embedding comes between two turns, and before a tool that fails."""
    uncached = {"gen_ai.usage.cache_read.input_tokens": 0}
    yield span(name, "root", None, 0, 20, INVOKE | {"run.workload": name})
    yield span(name, "asks", "root", 0, 1, chat(1000, 10))
    yield span(name, "embeds", parent, 2, 3, embedding, error=error)
    yield span(name, "tool", "root", 1.5 if parent == "tool" else 4, 5, tool("lookup"), error=True)
    yield span(name, "answers", "root", 6, 7, chat(1510, 10) | uncached)


EMBEDDING = chat(1200, 0, model="test-vectors") | {"gen_ai.operation.name": "embeddings"}
RETRIEVALS = {
    "embedding before": ("root", EMBEDDING),
    "embedding inside": ("tool", EMBEDDING),
    "embedding as a generation": ("root", chat(1200, 0, model="text-embedding-3-small")),
    "embedding that fails": ("root", chat(None, None, model="text-embedding-3-small"), True),
}


@pytest.fixture(scope="module")
def odd_loops(tmp_path_factory):
    folder, first, second = Folder(tmp_path_factory.mktemp("loops")), prose(1, 8000), prose(2, 8000)
    spans = [
        *loop_with_one_id("spans", True),
        *loop_with_one_id("messages", False),
        *uncached_calls("title between", [first], ["Write a title."], [first, "Reply 0", "And then?"]),
        *uncached_calls("same ending", [first, "Summarise it."], [second, "Summarise it."]),
        *uncached_calls("quoted reply", [first], [second, "Reply 0"]),
        *(one for name, shape in RETRIEVALS.items() for one in retrieval(name, *shape)),
    ]
    folder.build_core(folder.write("spans.jsonl", spans), also="+tool_usage +cache_misses")
    return folder


@pytest.mark.parametrize("workload", ["spans", "messages"])
def test_tool_calls_that_share_an_id_are_told_apart(odd_loops, workload):
    # The second call costs $4 and the third $6.
    columns = "tool, calls, errors, repeats, error_cost_usd, repeat_cost_usd, result_share > 0"
    assert odd_loops.rows(f"select {columns} from tool_usage where workload = '{workload}' order by tool") == [
        ("fetch", 1, 1, 0, 4, 0, True),
        ("search", 2, 0, 1, 0, 6, True),
    ]


@pytest.mark.parametrize("workload", RETRIEVALS)
def test_an_embedding_is_no_turn(odd_loops, workload):
    # The result is 1,510 - 1,000 - 10 tokens. The call that asked costs 1,000 x $2 + 10 x $10 a million.
    sql = f"select result_tokens_mean, error_cost_usd from tool_usage where workload = '{workload}'"
    assert odd_loops.one(sql) == (500, 0.0021)
    assert odd_loops.one(f"select retries from runs where workload = '{workload}'") == 0


def test_an_embedding_is_repriced_only_as_another_embedding(odd_loops):
    def repriced(model):
        variables = {"model": model, "workload": "embedding as a generation"}
        [row] = odd_loops.json("query", "reprice", "--vars", str(variables))
        return row["repriced_cost_usd"] * 1e6

    # The turns have 2,510 tokens in and 20 out, and the embedding 1,200 at $0.02 a million, or $0.13 if large.
    assert repriced("test-model") == pytest.approx(2510 * 2 + 20 * 10 + 1200 * 0.02)
    assert repriced("text-embedding-3-large") == pytest.approx(2510 * 2 + 20 * 10 + 1200 * 0.13)


def test_a_side_call_hides_no_miss_and_an_unrelated_prompt_is_none(odd_loops):
    misses = odd_loops.rows("select workload, cause, calls, missed_tokens from cache_misses")
    assert misses == [("title between", "not_cached", 1, 2000)]

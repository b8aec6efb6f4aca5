"""How each framework writes its plans. The cases share one build, and each is its own trace."""

import pytest
from cases import AGENT, Cases, reply, tool
from kit import PRICES, Folder, chat, trace_id

SETTINGS = f"""
[[plans]]
span = "think"
path = "$.work.items"
{PRICES}
"""
case = Cases()


def node(name, output):
    metadata = {"langgraph_checkpoint_ns": f"{name}:1f0"}
    return {"openinference.span.kind": "CHAIN", "metadata": metadata, "output.value": output}


case(
    "plans: LangGraph",
    ("planner", "root", node("planner", {"plan": ["a", "b", "c"]})),
    ("parser", "planner", node("planner", {"plan": ["a"]})),
    ("replan", "root", node("replan", {"plan": ["b", "c"]})),
    ("again", "root", node("replan", {"plan": ["d"]}), {"label": "replan"}),
    plan_steps=3,
    replans=1,
)
ticked = [{"plan": [{"task": "a", "done": done}, {"task": "b", "done": False}]} for done in (False, True)]
case(
    "a step is ticked off",
    *((str(n), "root", node("work", state), {"label": "work"}) for n, state in enumerate(ticked)),
    plan_steps=2,
    replans=0,
)
smol = chat() | {"input.value": {"stop_sequences": ["<end_plan>"]}}
smol |= reply("## 1. Facts survey\n1. A fact\n## 2. Plan\n1. Look\n   1. closely\n2. Answer\n")
case(
    "plans: smolagents, with a managed agent",
    *(("boss", "root", AGENT), ("plan", "boss", smol), ("helper", "boss", AGENT), ("own plan", "helper", smol)),
    plan_steps=2,
    replans=0,
)
opening = smol | {"input.value": {"task": "analyzing a situation to derive facts", "stop": ["<end_plan>"]}}
case(
    "plans: smolagents, with no spans for its agents",
    ("boss", "root", opening),
    ("helper", "root", opening),
    plan_steps=2,
    replans=0,
)
case(
    "plans: Google ADK",
    ("one", "root", chat() | reply("/*PLANNING*/\n1. Look\n2. Think\n3. Answer\n/*ACTION*/\n1. Not a step")),
    ("two", "root", chat(40) | reply("/*REPLANNING*/\n1. Ask")),
    plan_steps=3,
    replans=1,
    recovery_input_tokens=40,
)
todos = [
    [("a", "pending"), ("b", "pending")],
    [("a", "completed"), ("b", "pending")],
    [("a", "completed"), ("c", "pending")],
]
arguments = [{"todos": [{"content": text, "status": status} for text, status in items]} for items in todos]
case(
    "plans: a to-do tool",
    *(
        (str(n), "root", tool("write_todos", **{"gen_ai.tool.call.arguments": given}))
        for n, given in enumerate(arguments)
    ),
    plan_steps=2,
    replans=1,
)
case(
    "plans: an OTel plan span",
    ("plan", "root", {"gen_ai.operation.name": "plan"}),
    *(("call", "plan", chat()), ("a", "root", tool("a")), ("b", "root", tool("b"))),
    plan_steps=2,
)
case("plans: home-made", ("think", "root", {"output.value": {"work": {"items": [1, 2, 3, 4]}}}), plan_steps=4)
case(
    "plans: home-made, in the model's reply",
    ("think", "root", {}),
    ("call", "think", chat() | reply('```json\n{"work": {"items": [1, 2]}}\n```')),
    plan_steps=2,
)

PLANS = AGENT | {"plan.steps": 2}
agent, calls = ("agent", "root", PLANS, {"end": 20}), [(name, "agent", chat()) for name in "ab"]
case("an agent carries out its plan", ("guard", "root", chat()), agent, *calls, plan_steps=2)
case("an agent fails at its plan", ("agent", "root", PLANS, {"end": 20, "error": True}), *calls, plan_steps=2)
case("an agent plans for a tool", agent, *calls, ("tool", "root", tool("a"), {"start": 21}), plan_steps=2)
case("an agent is said to plan", ("agent", "root", PLANS | {"span.type": "plan"}, {"end": 20}), *calls, plan_steps=2)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("plans"), SETTINGS)
    folder.build_core(folder.write("spans.jsonl", case.spans))
    return folder


@pytest.mark.parametrize("name", case.expected)
def test_run(built, name):
    assert case.found(built, name) == case.expected[name]


@pytest.mark.parametrize(
    ("name", "calls"),
    [("an agent carries out its plan", 0), ("an agent plans for a tool", 2), ("an agent is said to plan", 2)],
)
def test_the_planners_calls(built, name, calls):
    assert built.one(f"select count(plan_number) from llm_calls where trace_id = '{trace_id(name)}'") == calls

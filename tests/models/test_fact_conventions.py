"""How each framework writes a run's scores, facts and stages. The cases share one build, and each is its own trace."""

import pytest
from cases import INVOKE, Cases, evaluation
from kit import PRICES, Folder, chat, trace_id

SETTINGS = f"""
[attributes]
design = ["app.variant", "metadata.arm"]
stage = ["app.step"]
factor.prompt = ["app.prompt"]
{PRICES}
"""
case = Cases()

case(
    "an evaluation event",
    ("call", "root", chat(), {"events": [evaluation("correct", 0.4)]}),
    score=0.4,
    succeeded=False,
)
case("two evaluations", ("call", "root", chat(), {"events": [evaluation("a", 1), evaluation("b", 0)]}), score=None)
annotation = {"annotations.0.annotation.name": "correct", "annotations.0.annotation.score": 0.75}
case("an annotation", ("call", "root", chat() | annotation), score=0.75)
for stars in (1, 4, 5):
    rated = ("call", "root", chat(), {"events": [evaluation("stars", stars)]})
    case(f"a rating of {stars} in 5 is no score", rated, score=None, unreadable_facts="score")

case("a failure class of none", root={"run.failure_class": "None"}, succeeded=True)
case(
    "facts as a framework's metadata",
    root={"ai.telemetry.metadata.run.route": "a", "metadata": {"run.factor.b": 1}},
    route="a",
    factors={"b": "1"},
)
case(
    "a project's own keys",
    ("call", "root", chat()),
    root={"run.design": "ours", "app.variant": "theirs", "app.prompt": "v2"},
    design="theirs",
    factors={"prompt": "v2"},
)
case("a key inside OpenInference metadata", ("call", "root", chat()), root={"metadata": {"arm": "b"}}, design="b")
case(
    "an arrival time in ISO 8601",
    root={"run.enqueued_at": "2026-05-28T22:26:30+02:00"},
    queue_seconds=10,
    wall_seconds=110,
)
case("an outcome that we do not know", root={"run.outcome": "timeout"}, outcome=None, unreadable_facts="outcome")

STAGES = {
    "graph": ("outer", {"metadata": {"langgraph_checkpoint_ns": "outer:1|inner:2"}}),
    "agent": ("triage", INVOKE | {"gen_ai.agent.name": "triage"}),
    "function": ("draft", {"ai.operationId": "ai.generateText", "ai.telemetry.functionId": "draft"}),
    "own key": ("mine", {"app.step": "mine", "stage.name": "ours"}),
}
for source, (_, attributes) in STAGES.items():
    case(
        f"stage: {source}",
        ("branch", "root", {}),
        ("holder", "branch", attributes),
        ("call", "holder", chat()),
        stages=1,
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("facts"), SETTINGS)
    folder.build_core(folder.write("spans.jsonl", case.spans))
    return folder


@pytest.mark.parametrize("name", case.expected)
def test_run(built, name):
    assert case.found(built, name) == case.expected[name]


@pytest.mark.parametrize("source", STAGES)
def test_stage(built, source):
    assert (
        built.one(f"select stage from llm_calls where trace_id = '{trace_id(f'stage: {source}')}'") == STAGES[source][0]
    )

"""A made-up chat product, with the waste that real ones have. Its traces carry only the conventions' own attributes."""

from collections.abc import Iterator
from datetime import UTC, datetime
from random import Random

from spanhouse.demo.agents import instructions
from spanhouse.demo.traces import Message, Trace, filler

DAY = 86400
DAYS = 21
CONVERSATIONS_A_DAY = 6
TENANTS = ("acme", "globex", "initech")
TOOLS = ("search_docs", "order_status", "export_report")
# Long enough for both of its models to cache.
POLICY = filler(Random("policy"), 4400)
# On this day, one tenant is sent to a dearer model.
DAYS_SINCE_SPIKE = 3
# A canary has shared this many of the last days, and crashes more often.
CANARY_DAYS = 10


def traffic(rng: Random, now: float) -> Iterator[Trace]:
    midnight = now // DAY * DAY
    for age in range(DAYS, 0, -1):
        for number in range(CONVERSATIONS_A_DAY):
            tenant = TENANTS[number % len(TENANTS)]
            facts = {
                "gen_ai.conversation.id": f"chat-{age}-{number}",
                "user.id": f"user-{rng.randrange(40)}",
                "service.version": "2.4" if age <= CANARY_DAYS and number % 2 else "2.3",
                "tenant": tenant,
            }
            model = "claude-opus-4-1" if (age, tenant) == (DAYS_SINCE_SPIKE, "acme") else "gpt-4.1"
            yield from _conversation(rng, midnight - age * DAY + 3600 * (9 + number), facts, model)


def _conversation(rng: Random, start: float, facts: dict[str, str], model: str) -> Iterator[Trace]:
    history: list[Message] = []
    for turn in range(rng.choice([2, 3, 3, 4])):
        trace = Trace(rng, start + 60 * turn)
        # The time at the top of the system prompt spoils the cache on every turn.
        system = ("system", f"It is {datetime.fromtimestamp(start + 60 * turn, UTC):%H:%M}. {POLICY}")
        history.append(("user", filler(rng, 160)))
        crashes = rng.random() < (0.3 if facts["service.version"] == "2.4" else 0.02)
        root = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "assistant"} | facts
        with trace.span("invoke_agent assistant", root, error="KeyError" if crashes else ""):
            _answer(trace, system, history, model)
            if turn == 0 and not crashes:
                _judge(trace)
        yield trace


def _answer(trace: Trace, system: Message, history: list[Message], model: str) -> None:
    rng, cached = trace.rng, 0
    question, found = {"query": filler(rng, 30)}, filler(rng, 500)
    # Now and then it asks the same question again and again.
    searches = rng.choices([0, 1, 4], [10, 8, 1])[0]
    steps = [("search_docs", found) for _ in range(searches)]
    if rng.random() < 0.25:
        steps.append(("order_status", "Error: the order service timed out" if rng.random() < 0.4 else "shipped"))
    for tool, result in steps:
        history.append(("assistant", trace.call([system, *history], filler(rng, 60), TOOLS, model, cached)))
        cached = sum(len(text) for _, text in (system, *history[:-1]))
        trace.tool(tool, exchange=(question, result))
        history.append(("tool", result))
    history.append(("assistant", trace.call([system, *history], filler(rng, 350), TOOLS, model, cached)))


def _judge(trace: Trace) -> None:
    """Checks the answer afterwards, at a cost that is not the design's."""
    verdict = {"annotations.0.annotation.name": "toxicity", "annotations.0.annotation.score": 0}
    with trace.span("check tone", {"openinference.span.kind": "EVALUATOR"} | verdict):
        trace.call([("system", instructions("judge"))], filler(trace.rng, 20), model="gpt-4o-mini")

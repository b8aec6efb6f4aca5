"""A made-up research agent. It carries whole pages in its history, and asks again when it cannot parse a reply."""

from collections.abc import Iterator
from random import Random

from spanhouse.demo.traces import Message, Trace, filler

RUNS = 20
MODEL = "gpt-4.1"


def traffic(rng: Random, now: float) -> Iterator[Trace]:
    for number in range(RUNS):
        trace = Trace(rng, now - 1800 * (number + 1))
        with trace.span("invoke_agent researcher", {"gen_ai.operation.name": "invoke_agent"}):
            _research(trace)
        yield trace


def _research(trace: Trace) -> None:
    rng, cached = trace.rng, 0
    history: list[Message] = [("user", filler(rng, 200))]
    for _ in range(rng.randint(2, 4)):
        history.append(("assistant", trace.call(history, filler(rng, 80), ["fetch_page"], MODEL, cached)))
        cached = sum(len(text) for _, text in history[:-1])
        page = filler(rng, 9000)
        trace.tool("fetch_page", exchange=({"title": filler(rng, 20)}, page))
        history.append(("tool", page))
    for _ in range(rng.choice([1, 1, 3])):
        trace.call(history, filler(rng, 900), ["fetch_page"], MODEL, cached)
        cached = sum(len(text) for _, text in history)

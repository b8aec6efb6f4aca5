"""A made-up booking agent with a history: a loop that was mended, and a release that slowed a tool down."""

from collections.abc import Iterator
from random import Random

from spanhouse.demo.traces import Message, Trace, filler

DAY = 86400
DAYS = 21
RUNS_A_DAY = 12
DAYS_SINCE_FIX = 10
DAYS_SINCE_RELEASE = 3


def traffic(rng: Random, now: float) -> Iterator[Trace]:
    midnight = now // DAY * DAY
    for age in range(DAYS, 0, -1):
        is_released = age <= DAYS_SINCE_RELEASE
        root = {"gen_ai.operation.name": "invoke_agent", "service.version": "5.1" if is_released else "5.0"}
        for number in range(RUNS_A_DAY):
            trace = Trace(rng, midnight - age * DAY + 3600 * (8 + number))
            searches = 4 if age > DAYS_SINCE_FIX and rng.random() < 0.4 else 1
            with trace.span("invoke_agent booker", root):
                _book(trace, searches, hold_seconds=3 if is_released else 0.4)
            yield trace


def _book(trace: Trace, searches: int, hold_seconds: float) -> None:
    rng = trace.rng
    history: list[Message] = [("user", filler(rng, 600))]
    asked, slots = {"town": filler(rng, 12)}, filler(rng, 120)
    for _ in range(searches):
        history.append(("assistant", trace.call(history, filler(rng, 60))))
        trace.tool("find_slots", exchange=(asked, slots))
        history.append(("tool", slots))
    trace.call(history, filler(rng, 60))
    trace.tool("hold_slot", exchange=(asked, "held"), seconds=hold_seconds)

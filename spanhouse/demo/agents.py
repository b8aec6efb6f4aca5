"""Made-up agents: three designs for a support desk, and a pipeline that pays invoices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

from spanhouse.demo.traces import Trace, filler

TOOLS = ("find_order", "search_policy", "write_file")
STAGES = ("classify", "retrieve", "check_policy", "draft", "review")


@dataclass(frozen=True)
class Ticket:
    text: str
    account: str
    steps: int
    channel: str
    # From 0 to 1. A design solves the tickets that are easier than its skill.
    difficulty: float


def new_ticket(rng: Random) -> Ticket:
    steps = rng.choices([1, 2, 3, 4, 6], [68, 16, 9, 5, 2])[0]
    channel = rng.choices(["widget", "email"], [9, 1] if steps == 1 else [1, 4])[0]
    return Ticket(filler(rng, rng.randint(700, 1400)), filler(rng, 500), steps, channel, rng.random())


@cache
def instructions(name: str) -> str:
    return filler(Random(name), 450)


def loop(trace: Trace, ticket: Ticket, tools: Sequence[str] = TOOLS) -> None:
    """One agent that keeps its whole history, most of which its provider caches."""
    history, cached = [("system", instructions("loop")), ("user", ticket.text)], 0
    with trace.span(
        "invoke_agent resolver", {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "resolver"}
    ):
        for _ in range(min(ticket.steps, 3) + 1):
            reply = trace.call(history, filler(trace.rng, 260), tools, cached=cached)
            trace.tool(trace.rng.choice(tools[:2]))
            cached = sum(len(text) for _, text in history)
            history += [("assistant", reply), ("tool", filler(trace.rng, 400))]
        trace.call(history, filler(trace.rng, 380), tools, cached=cached)


def planner(trace: Trace, ticket: Ticket) -> None:
    """A planner and parallel workers. When a tool fails, it plans again."""
    context = [("system", instructions("planner")), ("user", ticket.text)]
    failure = trace.rng.choice(["OrderClosed", "OrderClosed", "Timeout"])
    error_of_each_attempt = [failure, ""] if trace.rng.random() < 0.13 else [""]
    for error in error_of_each_attempt:
        with trace.span("planner", {"plan.steps": ticket.steps}):
            plan = trace.call(context, filler(trace.rng, 90 * ticket.steps), TOOLS)
        began, ended = trace.now_ns, trace.now_ns
        for worker in range(ticket.steps):
            trace.now_ns = began
            with trace.span("execute", {"span.type": "worker", "stage.name": "execute"}):
                trace.tool("find_order", error if worker == 0 else "")
                trace.call(
                    [("system", instructions("execute")), ("user", f"{plan}\n{ticket.text}")], filler(trace.rng, 300)
                )
            ended = max(ended, trace.now_ns)
        trace.now_ns = ended
        context += [("assistant", plan), ("user", filler(trace.rng, 350))]


def pipeline(trace: Trace, ticket: Ticket, stages: int = len(STAGES)) -> None:
    """Stages in a row, each of which is sent the ticket again."""
    handed_on = ""
    for before, stage in pairwise(["", *STAGES[: stages - 1], STAGES[-1] if stages > 3 else "draft"]):
        trace.pause(0.45)
        sent = [("system", instructions(stage)), ("user", ticket.text)]
        sent += [("user", ticket.account), ("user", f"From {before}: {handed_on}")] if before else []
        kept = {"review": 0.92, "draft": 0.3}.get(stage, 0.6)
        reply = handed_on[: int(len(handed_on) * kept)] + filler(trace.rng, 50 if stage == "review" else 450)
        with trace.span(stage, {"stage.name": stage}):
            handed_on = trace.call(sent, reply)


def payables(trace: Trace) -> list[dict[str, str]]:
    """Pays one invoice. Returns the verdicts that its flags will later be given."""
    rng, invoice = trace.rng, filler(trace.rng, 900)
    total = rng.randrange(400, 9000)
    odds = {"formatting": 0.35, "rate_mismatch": 0.3, "duplicate_invoice": 0.05}
    kinds = [kind for kind, chance in odds.items() if rng.random() < chance]
    flags = [{"id": kind, "kind": kind, "total_without_flag": total + rng.randrange(40, 400)} for kind in kinds]
    applied = [kind for kind in kinds if kind == "rate_mismatch" and rng.random() < 0.2]
    blocking = [kind for kind in kinds if kind == "duplicate_invoice"]
    outputs: dict[str, dict[str, Any]] = {
        "validate": {"flags": flags},
        "price": {"total": total, "applied_flag_ids": applied},
        "write": {"status": "blocked" if blocking else "issued", "block_reasons": blocking, "invoice_total": total},
    }
    for stage, output in outputs.items():
        model = "in-house-7b" if stage == "write" and rng.random() < 0.02 else "claude-haiku-4-5"
        with trace.span(stage, {"stage.name": stage, "output.value": output}):
            trace.call([("system", instructions(stage)), ("user", invoice)], filler(rng, 200), model=model)
    if blocking:
        return [{"flag_id": blocking[0], "verdict": rng.choice(["true_positive", "true_positive", "false_positive"])}]
    return [{"kind": "duplicate_invoice", "verdict": "missed"}] if rng.random() < 0.012 else []

"""The demo's project: five workloads in production, three experiments, and labels that came later."""

import csv
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from spanhouse.demo import agents, booking, chat, research
from spanhouse.demo.agents import Ticket
from spanhouse.demo.traces import Trace, write_spans

DAY = 86400
SETTINGS = """\
# The demo's project. Its exports are synthetic.
[vars]
commitment_seconds = 20
"""
FAILURE_CLASSES = """\
failure_class,severity,is_silent,rework_minutes
gave_up,low,false,5
wrong_policy,high,true,20
lost_detail,medium,true,10
"""
LABEL_COLUMNS = ("trace_id", "flag_id", "kind", "verdict", "labeller", "blame", "score")
BOUNDARIES = ("classify>retrieve", "retrieve>check_policy", "check_policy>draft", "draft>review")

# Each design, and its skill on tickets of one or two steps and on longer ones.
DESIGNS: dict[str, tuple[Callable[[Trace, Ticket], None], float, float]] = {
    "loop": (agents.loop, 0.93, 0.7),
    "planner": (agents.planner, 0.91, 0.92),
    "three-stage": (partial(agents.pipeline, stages=3), 0.85, 0.7),
    "five-stage": (agents.pipeline, 0.72, 0.62),
}


def support_run(
    trace: Trace, ticket: Ticket, agent: Callable[[Trace, Ticket], None], skill: float, **facts: Any
) -> bool:
    """Run an agent on a ticket, and say whether it got it right."""
    rng, enqueued_ns = trace.rng, trace.now_ns
    trace.pause(0.6)
    is_right = ticket.difficulty + rng.gauss(0, 0.07) < skill
    failure = None if is_right else rng.choice(["gave_up", "wrong_policy", "lost_detail"])
    facts |= {
        "enqueued_at": enqueued_ns,
        "score": int(is_right),
        "outcome": "halted" if failure == "gave_up" else "completed",
        "failure_class": failure,
        "result": failure or "resolved",
    }
    with trace.span("ticket", {f"run.{name}": value for name, value in facts.items()} | {"channel": ticket.channel}):
        agent(trace, ticket)
    return is_right


def design_run(trace: Trace, ticket: Ticket, design: str, **facts: Any) -> bool:
    agent, on_short, on_long = DESIGNS[design]
    return support_run(trace, ticket, agent, on_short if ticket.steps < 3 else on_long, design=design, **facts)


def write_project(folder: Path, now_seconds: float) -> None:
    rng = Random(1)
    labels: list[dict[str, str]] = [{"trace_id": rng.randbytes(16).hex(), "score": "1"}]
    exports = {
        "support-production": ("support", _production(rng, now_seconds)),
        "support-topology": ("support", _topology(rng, now_seconds - 2 * DAY, labels)),
        "support-prompt-grid": ("support", _prompt_grid(rng, now_seconds - DAY)),
        "payables": ("payables", _payables(rng, now_seconds, labels)),
        "chat": ("chat", chat.traffic(rng, now_seconds)),
        "research": ("research", research.traffic(rng, now_seconds)),
        "support-specialists": ("support", _specialists(rng, now_seconds - 3 * DAY)),
        "booking": ("booking", booking.traffic(rng, now_seconds)),
    }
    for name in ("exports", "seeds"):
        (folder / name).mkdir(parents=True)
    (folder / "spanhouse.toml").write_text(SETTINGS)
    (folder / "seeds" / "failure_classes.csv").write_text(FAILURE_CLASSES)
    for name, (service, traces) in exports.items():
        with (folder / "exports" / f"{name}.jsonl").open("w") as out:
            write_spans(out, service, [span for trace in traces for span in trace.spans])
    with (folder / "exports" / "labels.csv").open("w", newline="") as out:
        writer = csv.DictWriter(out, LABEL_COLUMNS)
        writer.writeheader()
        writer.writerows(labels)


def _production(rng: Random, now: float) -> Iterator[Trace]:
    for _ in range(420):
        trace, ticket = Trace(rng, now - DAY * rng.uniform(0.01, 21)), agents.new_ticket(rng)
        design_run(trace, ticket, "planner", route=rng.choices(["orders", "billing", "returns"], [6, 3, 1])[0])
        yield trace


def _topology(rng: Random, start: float, labels: list[dict[str, str]]) -> Iterator[Trace]:
    tickets = [agents.new_ticket(rng) for _ in range(50)]
    for (task, ticket), design, trial in product(enumerate(tickets), DESIGNS, (1, 2)):
        trace = Trace(rng, start + 60 * task)
        is_right = design_run(trace, ticket, design, experiment="topology", task_id=f"ticket-{task}", trial=trial)
        if design == "five-stage" and not is_right:
            blame = rng.choice([*BOUNDARIES, "draft"])
            second_opinion = blame if rng.random() < 0.8 else "review"
            for labeller, opinion in (("synthetic-b", second_opinion), ("synthetic-a", blame)):
                labels.append({"trace_id": trace.id, "labeller": labeller, "blame": opinion})
        yield trace


def _prompt_grid(rng: Random, start: float) -> Iterator[Trace]:
    tickets = [agents.new_ticket(rng) for _ in range(40)]
    for (task, ticket), wording, tools in product(enumerate(tickets), ("old", "new"), ("all", "trimmed")):
        trace = Trace(rng, start + 60 * task)
        agent = partial(agents.loop, tools=agents.TOOLS[: 3 if tools == "all" else 2])
        facts = {"design": f"{wording}+{tools}", "factor.wording": wording, "factor.tools": tools, "task_id": task}
        support_run(trace, ticket, agent, 0.9 if wording == "new" else 0.6, experiment="prompt-grid", **facts)
        yield trace


def _specialists(rng: Random, start: float) -> Iterator[Trace]:
    """Each design is good at one class of ticket, so the two are level overall."""
    topics = ("billing", "orders")
    tickets = [agents.new_ticket(rng) for _ in range(32)]
    for (task, ticket), expertise in product(enumerate(tickets), topics):
        trace, topic = Trace(rng, start + 60 * task), topics[task % 2]
        facts = {"design": f"{expertise}-expert", "class": topic, "task_id": task}
        support_run(trace, ticket, agents.loop, 0.95 if topic == expertise else 0.2, experiment="specialists", **facts)
        yield trace


def _payables(rng: Random, now: float, labels: list[dict[str, str]]) -> Iterator[Trace]:
    for _ in range(250):
        trace = Trace(rng, now - DAY * rng.uniform(0.01, 45))
        with trace.span("invoice", {"run.design": "three-stage"}):
            labels += [verdict | {"trace_id": trace.id} for verdict in agents.payables(trace)]
        yield trace

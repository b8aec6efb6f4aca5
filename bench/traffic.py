"""The demo's support traffic at scale, and long tool loops."""

from pathlib import Path
from random import Random

from spanhouse.demo.agents import new_ticket
from spanhouse.demo.scenario import DAY, DESIGNS, design_run
from spanhouse.demo.traces import Span, Trace, filler, write_spans

FIRST_DAY = 1_780_000_000
LATE_SHARE = 0.005


def write_days(folder: Path, days: int, runs: int, with_prompts: bool) -> list[Path]:
    """A file a day, with a few spans that come a day or more late."""
    folder.mkdir(parents=True)
    rng = Random(1)
    due: list[list[Span]] = [[] for _ in range(days)]
    paths = [folder / f"day-{day:03}.jsonl" for day in range(days)]
    for day, path in enumerate(paths):
        for run in range(runs):
            trace = Trace(rng, FIRST_DAY + DAY * (day + run / runs), with_prompts)
            design_run(trace, new_ticket(rng), rng.choice(list(DESIGNS)))
            for span in trace.spans:
                delay = rng.choices([1, 3, 9], [96, 3, 1])[0] if rng.random() < LATE_SHARE else 0
                due[min(day + delay, days - 1)].append(span)
        with path.open("w") as out:
            write_spans(out, "support", due[day])
        due[day].clear()
    return paths


def write_loops(folder: Path, loops: int, turns: int) -> list[Path]:
    """A file a run. Each turn sends the whole history, so a run's size grows with the square of its turns."""
    folder.mkdir(parents=True)
    rng = Random(1)
    paths = [folder / f"loop-{loop}.jsonl" for loop in range(loops)]
    for loop, path in enumerate(paths):
        trace, history = Trace(rng, FIRST_DAY + DAY * loop), [("user", filler(rng, 400))]
        with trace.span("agent"):
            for _ in range(turns):
                history.append(("assistant", trace.call(history, filler(rng, 150), ["search"])))
                trace.tool("search")
                history.append(("tool", filler(rng, 600)))
        with path.open("w") as out:
            for span in trace.spans:
                write_spans(out, "loops", [span])
    return paths

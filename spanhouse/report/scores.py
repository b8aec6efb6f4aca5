"""The panels of scores: by class of task, and over a task's trials."""

from spanhouse.answers.tables import Row
from spanhouse.report import marts
from spanhouse.report.charts import COLOURS, Panel, Series, bars, by_step, lines, scaled
from spanhouse.report.sections import Section
from spanhouse.wording import clipped, counted, counted_range, number

MAX_TRIALS = 20


def class_scores(section: Section, findings: list[Row]) -> Panel | None:
    """One chart, with a bar for each design within each class."""
    classes: dict[str | None, Row] = {}
    for design, rows in section.by_design(marts.CLASS_SCORES, "runs desc, task_class").items():
        for row in filter(lambda row: row["scored_runs"], rows):
            own = classes.setdefault(row["task_class"], {"name": row["task_class"], "runs": 0, "scores": {}})
            own["runs"] += row["scored_runs"]
            own["scores"][design] = scaled(row["mean_score"], 100)
    if len(classes) < (1 if findings else 2):
        return None
    largest = sorted(classes.values(), key=lambda own: -own["runs"])[:8]

    def series(design: str, colour: str) -> Series:
        return clipped(design), colour, lambda own: own["scores"].get(design)

    def note(own: Row) -> str:
        low, high = number(min(own["scores"].values())), number(max(own["scores"].values()))
        return f"{low if low == high else f'{low} to {high}'} · {counted(own['runs'], 'run')}"

    by_name = sorted(largest, key=lambda own: (own["name"] is None, own["name"]))
    charts = bars(
        {"": [own | {"rows_in_all": len(classes)} for own in by_name]},
        "Mean score (points of 100)",
        lambda own: "No class" if own["name"] is None else f"Class {own['name']}",
        note,
        list(map(series, section.designs, COLOURS)),
        lambda own: [finding["number"] for finding in findings if finding["subject"] == own["name"]],
        top=100,
        is_stacked=False,
    )
    return Panel("Unless `run.class` is set, a task's class is the length of its usual plan.", charts)


def pass_rates(section: Section, findings: list[Row]) -> Panel | None:
    designs = section.by_design(marts.PASS_RATES, "k", MAX_TRIALS)
    every_row = [row for rows in designs.values() for row in rows]
    steps = range(1, max((row["k"] for row in every_row), default=0) + 1)
    if len(steps) < 2 or all(row["pass_all"] == 1 for row in every_row):
        return None
    titles = {"pass_all": "All k trials pass (pass^k)", "pass_any": "At least one passes (pass@k)"}
    charts = [
        lines(
            title, "Share of tasks (%)", "Trials (k)", steps, by_step(section.designs, designs, "k", steps, name, 100)
        )
        | {"top": 100}
        for name, title in titles.items()
    ]
    tasks = counted_range([row["tasks"] for row in every_row], "task")
    return Panel(f"How reliably a design solves the same task, over the {tasks} with that many trials.", charts)

"""The answer to an experiment: the design that did best, against each of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from spanhouse.answers.summary_wording import first_few
from spanhouse.answers.tables import Row
from spanhouse.answers.verdicts import (
    MEASURABLE,
    UNCONFIRMED,
    answer_sentence,
    doubt_of,
    is_unconfirmed,
    telling_classes,
)
from spanhouse.report import marts
from spanhouse.report.sections import Section
from spanhouse.wording import counted, name_in_sentence, number_in_sentence, percent

MAX_RIVALS = 12
HEADINGS = {"score": "Score", "completion": "Completion", "cost_usd": "Cost", "latency_p95": "Latency at p95"}


@dataclass(frozen=True)
class Cell:
    text: str
    verdict: str = ""
    detail: str = ""


@dataclass
class Answer:
    sentence: str
    leader: str
    headings: list[str]
    # For each other design, how the leader compares with it.
    rivals: dict[str, list[Cell]]
    left_out: int
    note: str
    is_paired: bool = True


def with_doubts(section: Section, kind: str, rows: Sequence[Row]) -> list[Row]:
    """The same comparisons, each saying whether it `is_unconfirmed`."""
    sound = section.rows(f"from {section.reader.source(marts.SOUND_DIFFERENCES)} where kind = '{kind}'")
    return [row | {"is_unconfirmed": is_unconfirmed(kind, row, sound)} for row in rows]


def answer_of(section: Section) -> Answer | None:
    if section.all_designs < 2:
        return None
    return _paired(section) or _unpaired(section)


def _paired(section: Section) -> Answer | None:
    def of_leader(mart: marts.Mart, subject: str) -> list[Row]:
        return section.rows(
            f"""select *, {subject} as subject, design as arm
            from {section.reader.source(mart)}
            inner join (select distinct workload, experiment, best_design as design, metric as quality
                from {section.reader.source(marts.BEST_DESIGNS)}) using (workload, experiment, design)
            where tasks > 0"""
        )

    if not (rows := with_doubts(section, "design", of_leader(marts.DESIGN_COMPARISONS, "''"))):
        return None
    leader, quality = rows[0]["design"], rows[0]["quality"]
    classes = [row for row in of_leader(marts.CLASS_COMPARISONS, "task_class") if row["metric"] == quality]
    tasks = max(row["tasks"] for row in rows)
    note = f"On the same {counted(tasks, 'task')}. “No measurable difference” does not mean equal."
    return _answer(leader, quality, rows, with_doubts(section, "class", classes), note)


def _unpaired(section: Section) -> Answer | None:
    source = section.reader.source(marts.UNPAIRED)
    rows = section.rows(f"from {source} where dimension = 'design' and difference is not null order by level")
    for quality in ("score", "completion"):
        if own := [row for row in rows if row["metric"] == quality]:
            leader = max(own, key=lambda row: row["level_value"])["level"]
            led = [_allowing_for(len(own) // 2, row) for row in rows if row["level"] == leader]
            caveat = max((row["caveat"] or "" for row in led), key=len)
            note = f"{caveat} Set `run.task_id` to compare them on the same tasks."
            answer = _answer(leader, quality, led, [], note)
            return replace(answer, sentence=f"{answer.sentence} They may have had different tasks.", is_paired=False)
    return None


def _allowing_for(pairs: int, row: Row) -> Row:
    """No finding compares these designs. The leader was picked from every pair, so each has a share of the 5%."""
    return row | {"is_unconfirmed": row["verdict"] in MEASURABLE and (row["p_value"] or 0) > 0.05 / max(pairs, 1)}


def _answer(leader: str, quality: str, rows: Sequence[Row], classes: Sequence[Row], note: str) -> Answer:
    """`rows` compare the leader with each other design, as do `classes` within a class."""
    by_rival: dict[str, dict[str, Row]] = {}
    for row in rows:
        by_rival.setdefault(row["baseline"], {})[row["metric"]] = row
    # The closest rival first.
    rivals = sorted(by_rival, key=lambda name: (by_rival[name].get(quality, {}).get("difference") or 0, name))
    measured = {row["metric"] for row in rows if row["metric"] != "completion" or row["verdict"] in MEASURABLE}
    metrics = [quality, *(name for name in HEADINGS if name in measured - {quality, "score"})]
    headings = [HEADINGS[name] for name in metrics]
    cells = {rival: [_cell(by_rival[rival].get(name)) for name in metrics] for rival in rivals[:MAX_RIVALS]}
    if telling := telling_classes(classes):
        headings.insert(1, "On which tasks")
        for rival, own in cells.items():
            own.insert(1, _class_cell([row for row in telling if row["baseline"] == rival]))
    sentence = answer_sentence(leader, quality, {rival: by_rival[rival] for rival in rivals}, classes)
    if any(row.get("is_unconfirmed") for row in (*rows, *telling)):
        note += f" {UNCONFIRMED}"
    return Answer(sentence, leader, headings, cells, len(rivals) - len(cells), note)


def _cell(row: Row | None) -> Cell:
    if row is None or row["difference"] is None:
        return Cell("Not measured")
    if row["verdict"] in MEASURABLE:
        return Cell(_amount(row) + doubt_of(row), "" if doubt_of(row) else row["verdict"])
    seen = _amount(row) if row["difference"] else ""
    return Cell("No measurable difference", detail=seen and f"{seen} in this sample")


def _amount(row: Row) -> str:
    size, is_rise = abs(row["difference"]), row["difference"] > 0
    if row["metric"] == "cost_usd":
        share = percent(size / row["baseline_value"]) if row["baseline_value"] else "Costs"
        return f"{share} {'more' if is_rise else 'less'}"
    if row["metric"] == "latency_p95":
        return f"{number_in_sentence(size)} s {'slower' if is_rise else 'faster'}"
    return f"{number_in_sentence(100 * size)} points {'higher' if is_rise else 'lower'}"


def _class_cell(rows: Sequence[Row]) -> Cell:
    if not rows:
        return Cell("No class stands out")
    largest = sorted(rows, key=lambda row: (-abs(row["difference"]), row["subject"]))
    verdicts = {"" if doubt_of(row) else row["verdict"] for row in rows}
    text = first_few([f"{_amount(row)} on class {name_in_sentence(row['subject'])}{doubt_of(row)}" for row in largest])
    return Cell(text, verdicts.pop() if len(verdicts) == 1 else "")

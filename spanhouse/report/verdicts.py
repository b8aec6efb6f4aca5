"""An experiment's answer to "is this design better, and on which tasks?".

It sets the design that did best against each of the others. A difference counts only if findings may tell of it too,
so the two never disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from spanhouse.answers.metrics import tested_metrics
from spanhouse.answers.summary_wording import SHOWN_NAMES, first_few
from spanhouse.report import marts
from spanhouse.report.marts import Row
from spanhouse.report.sections import Section
from spanhouse.wording import counted, name_in_sentence, number_in_sentence, percent

MAX_RIVALS = 12
MEASURABLE = ("better", "worse")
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


def confirmed(section: Section, kind: str, rows: Sequence[Row]) -> list[Row]:
    """The same comparisons, with the verdict `unconfirmed` for each that may be chance once all are allowed for."""
    sound = {(row["subject"], row["level"], row["baseline"], row["metric"]) for row in _sound(section, kind)}
    tested = tested_metrics(kind)

    def is_unconfirmed(row: Row) -> bool:
        is_tested = row["verdict"] in MEASURABLE and row["metric"] in tested
        return is_tested and (row["subject"], row["arm"], row["baseline"], row["metric"]) not in sound

    return [row | {"verdict": "unconfirmed"} if is_unconfirmed(row) else row for row in rows]


def answer_of(section: Section) -> Answer | None:
    if section.all_designs < 2:
        return None
    return _paired(section) or _unpaired(section)


def _sound(section: Section, kind: str) -> list[Row]:
    return section.rows(f"from {section.reader.source(marts.SOUND_DIFFERENCES)} where kind = '{kind}'")


def _paired(section: Section) -> Answer | None:
    source = section.reader.source
    rows = section.rows(
        f"""select *, '' as subject, design as arm
        from {source(marts.DESIGN_COMPARISONS)}
        inner join (select distinct workload, experiment, best_design as design, metric as quality
            from {source(marts.BEST_DESIGNS)}) using (workload, experiment, design)
        where tasks > 0"""
    )
    if not rows:
        return None
    leader = rows[0]["design"]
    classes = [row for row in _sound(section, "class") if row["level"] == leader]
    tasks = max(row["tasks"] for row in rows)
    note = f"On the same {counted(tasks, 'task')}. “No measurable difference” does not mean equal."
    return _answer(leader, rows[0]["quality"], confirmed(section, "design", rows), classes, note)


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
    is_chance = row["verdict"] in MEASURABLE and (row["p_value"] or 0) > 0.05 / max(pairs, 1)
    return row | {"verdict": "unconfirmed"} if is_chance else row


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
    if quality == "score" and classes:
        headings.insert(1, "On which tasks")
        for rival, own in cells.items():
            own.insert(1, _class_cell([row for row in classes if row["baseline"] == rival]))
    sentence = _sentence(leader, quality, {rival: by_rival[rival] for rival in rivals}, classes)
    return Answer(sentence, leader, headings, cells, len(rivals) - len(cells), note)


def _sentence(leader: str, quality: str, by_rival: dict[str, dict[str, Row]], classes: Sequence[Row]) -> str:
    def rivals(metric: str, verdict: str) -> list[str]:
        return [rival for rival, rows in by_rival.items() if rows.get(metric, {}).get("verdict") == verdict]

    beaten = rivals(quality, "better")
    led = [rival for rival in rivals(quality, "unconfirmed") if by_rival[rival][quality]["difference"] > 0]
    level = [rival for rival in by_rival if rival not in (*beaten, *led, *rivals(quality, "worse"))]
    # An overall gain needs no class to be named, but a loss always does.
    class_gains = {row["subject"] for row in classes if row["verdict"] == "better" and row["baseline"] not in beaten}
    class_losses = {row["subject"] for row in classes if row["verdict"] == "worse"}
    scope = " overall" if class_gains or class_losses else f" on {quality}"
    # Each is said if it has a name to list. The best mean can still lose on the tasks that two designs share.
    claims = [
        ("scores higher than {}" if quality == "score" else "completes more runs than {}", _listed(beaten)),
        (f"leads {{}} on {quality}, but that could be chance", _listed(led)),
        ("is not measurably ahead of {}" + scope, _listed(level, "or")),
        ("scores lower than {}", _listed(rivals("score", "worse"))),
        ("completes fewer runs than {}", _listed(rivals("completion", "worse"))),
        ("is better on class {}", _listed(sorted(class_gains))),
        ("is worse on class {}", _listed(sorted(class_losses))),
        ("costs less than {}", _listed(rivals("cost_usd", "better"), every=list(by_rival))),
        ("costs more than {}", _listed(rivals("cost_usd", "worse"), every=list(by_rival))),
        ("is slower at p95 than {}", _listed(rivals("latency_p95", "worse"), every=list(by_rival))),
    ]
    return f"{name_in_sentence(leader)} {'. It '.join(claim.format(names) for claim, names in claims if names)}."


def _listed(names: Sequence[str], last: str = "and", every: Sequence[str] = ()) -> str:
    if 1 < len(names) == len(every):
        return "each of them"
    said = [name_in_sentence(name) for name in names]
    return f"{', '.join(said[:-1])} {last} {said[-1]}" if 1 < len(said) <= SHOWN_NAMES else first_few(said)


def _cell(row: Row | None) -> Cell:
    if row is None or row["difference"] is None:
        return Cell("Not measured")
    if row["verdict"] in MEASURABLE:
        return Cell(_amount(row), row["verdict"])
    seen = _amount(row) if row["difference"] else ""
    if row["verdict"] == "unconfirmed":
        return Cell("Unconfirmed", detail=f"{seen}, which could be chance")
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
    verdicts = {row["verdict"] for row in rows}
    text = first_few([f"{_amount(row)} on class {name_in_sentence(row['subject'])}" for row in largest])
    return Cell(text, verdicts.pop() if len(verdicts) == 1 else "")

"""How a comparison is put into words, by `compare` and by the report alike.

A mart's verdict allows for one comparison. It is confirmed if it also meets the standard for a finding, which allows
for all that the experiment compares.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from spanhouse.answers.metrics import tested_metrics
from spanhouse.answers.summary_wording import SHOWN_NAMES, first_few
from spanhouse.answers.tables import Row
from spanhouse.wording import name_in_sentence

MEASURABLE = ("better", "worse")
UNCONFIRMED = "“Unconfirmed” could be chance, given how few the tasks or how many the comparisons in the experiment."
# For each metric, how to say that a design is better at it than others, and worse.
CLAIMS = {
    "score": ("scores higher than {}", "scores lower than {}"),
    "completion": ("completes more runs than {}", "completes fewer runs than {}"),
    "cost_usd": ("costs less than {}", "costs more than {}"),
    "latency_p95": ("is faster at p95 than {}", "is slower at p95 than {}"),
}


def is_unconfirmed(kind: str, row: Row, sound: Sequence[Row]) -> bool:
    """`row` has a pair's `subject`, `arm` and `baseline`. `sound` is its experiment's `int_sound_differences`."""
    own = (kind, row["subject"], row["arm"], row["baseline"], row["metric"])
    return (
        row["verdict"] in MEASURABLE
        and row["metric"] in tested_metrics(kind)
        and not any(own == (it["kind"], it["subject"], it["level"], it["baseline"], it["metric"]) for it in sound)
    )


def verdict_of(row: Row) -> str:
    return f"{row['verdict']}{doubt_of(row)}"


def doubt_of(row: Row) -> str:
    return " (unconfirmed)" if row.get("is_unconfirmed") else ""


def telling_classes(rows: Sequence[Row]) -> list[Row]:
    """Those in which the designs differ. Where all tasks are of one class, it says nothing that the whole does not."""
    is_divided = len({row["subject"] for row in rows}) > 1
    return [row for row in rows if is_divided and row["verdict"] in MEASURABLE]


def answer_sentence(
    design: str, quality: str, by_rival: Mapping[str, Mapping[str, Row]], classes: Sequence[Row]
) -> str:
    """`by_rival` compares the design with each other on each metric, and `classes` on `quality` within each class."""
    verdicts = {rival: verdict_of(rows[quality]) if quality in rows else "" for rival, rows in by_rival.items()}
    # A gain overall needs no class to be named, but a loss always does.
    told = [
        row
        for row in telling_classes(classes)
        if row["verdict"] == "worse" or verdicts.get(row["baseline"]) != "better"
    ]
    claims = list(_claims(quality, by_rival))
    if level := [rival for rival, verdict in verdicts.items() if not verdict.startswith(MEASURABLE)]:
        claims.append(f"is not measurably ahead of {_listed(level, 'or')} {'overall' if told else f'on {quality}'}")
    claims += _class_claims(told)
    claims += [claim for metric in CLAIMS if metric != quality for claim in _claims(metric, by_rival)]
    return f"{name_in_sentence(design)} {'. It '.join(claims)}."


def _claims(metric: str, by_rival: Mapping[str, Mapping[str, Row]]) -> Iterator[str]:
    for verdict, claim in zip(MEASURABLE, CLAIMS[metric], strict=True):
        rivals = defaultdict(list)
        for rival, rows in by_rival.items():
            if metric in rows and rows[metric]["verdict"] == verdict:
                rivals[doubt_of(rows[metric])].append(rival)
        for doubt, names in sorted(rivals.items()):
            is_all = 1 < len(names) == len(by_rival) and metric in ("cost_usd", "latency_p95")
            yield claim.format("each of them" if is_all else _listed(names)) + doubt


def _class_claims(rows: Sequence[Row]) -> Iterator[str]:
    """Classes in which the same rivals are beaten share a claim."""
    for verdict in MEASURABLE:
        rivals, classes = defaultdict(list), defaultdict(list)
        for row in rows:
            if row["verdict"] == verdict:
                rivals[doubt_of(row), row["subject"]].append(row["baseline"])
        for (doubt, name), own in sorted(rivals.items()):
            classes[doubt, _listed(sorted(own))].append(name)
        for (doubt, beaten), names in list(classes.items())[:SHOWN_NAMES]:
            yield f"is {verdict} than {beaten} on class {_listed(names)}{doubt}"


def _listed(names: Sequence[str], last: str = "and") -> str:
    said = [name_in_sentence(name) for name in names]
    return f"{', '.join(said[:-1])} {last} {said[-1]}" if 1 < len(said) <= SHOWN_NAMES else first_few(said)

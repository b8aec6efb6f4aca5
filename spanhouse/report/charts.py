"""What a panel is, and the five shapes of chart as the data that charts.js draws."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from spanhouse.answers.tables import Row
from spanhouse.wording import Number, clipped, finite, name_in_sentence

Chart = dict[str, Any]
# A series' name, its colour in page.css, and its value in a row.
Series = tuple[str, str, Callable[[Row], Number]]
# The numbers of the findings that are about a row.
Marker = Callable[[Row], list[int]]

MAX_ROWS = 12
MAX_DAYS = 90
# For series that are designs or models.
COLOURS = ("blue", "orange", "green", "red", "pink", "sky")


@dataclass
class Panel:
    """One question's charts. With none, its caption says why."""

    caption: str
    charts: list[Chart] = field(default_factory=list)


def plotted(value: Number) -> float | None:
    amount = finite(value)
    return None if amount is None else float(f"{amount:.7g}")


def scaled(value: Number, scale: float) -> float | None:
    return None if value is None else scale * float(value)


def about_design(findings: Iterable[Row], design: str) -> list[Row]:
    return [finding for finding in findings if finding["design"] in (design, None)]


def naming(findings: Sequence[Row], column: str) -> Marker:
    """A finding is about the rows of its design whose name is its subject, or is quoted in its headline."""

    def numbers(row: Row) -> list[int]:
        name = row[column]
        return [
            finding["number"]
            for finding in about_design(findings, row["design"])
            if name is not None and (name == finding["subject"] or name_in_sentence(name) in finding["headline"])
        ]

    return numbers


def calendar(days: Iterable[str | None]) -> list[str]:
    """Every day from the first to the last, so that a gap has its width. At most the last MAX_DAYS."""
    known = [date.fromisoformat(day).toordinal() for day in days if day]
    if not known:
        return []
    first = max(min(known), max(known) - MAX_DAYS + 1)
    return [date.fromordinal(day).isoformat() for day in range(first, max(known) + 1)]


def bars(
    rows_by_title: Mapping[str, Sequence[Row]],
    axis: str,
    label: Callable[[Row], str],
    note: Callable[[Row], str],
    series: Sequence[Series],
    marker: Marker = lambda _: [],
    top: float | None = None,
    is_stacked: bool = True,
) -> list[Chart]:
    """A chart for each title, all on one scale. A series with nothing to draw is left out of the legend."""
    shown = {title: _first_rows(rows, marker) for title, rows in rows_by_title.items()}
    combine = sum if is_stacked else max
    every_row = [row for rows in shown.values() for row in rows]
    top = top or max((combine(finite(value(row)) or 0 for *_, value in series) for row in every_row), default=0)
    return [
        {
            "type": "bars",
            "title": clipped(title),
            "axis": axis,
            "top": plotted(top),
            "isStacked": is_stacked,
            "hasLegend": len(series) > 1,
            "rows": [[clipped(label(row), 160), note(row), marker(row)] for row in rows],
            "series": [
                {"name": name, "colour": colour, "values": values}
                for name, colour, value in series
                if any(values := [plotted(value(row)) for row in rows])
            ],
            "left_out": rows[0].get("rows_in_all", len(rows_by_title[title])) - len(rows),
        }
        for title, rows in shown.items()
    ]


def is_one_bar(rows_by_title: Mapping[str, Sequence[Row]]) -> bool:
    return all(len(rows) < 2 for rows in rows_by_title.values())


def _first_rows(rows: Sequence[Row], marker: Marker) -> list[Row]:
    """In their own order. One that a finding is about is kept, however far down it is."""
    kept = sorted(range(len(rows)), key=lambda index: not marker(rows[index]))[:MAX_ROWS]
    return [rows[index] for index in sorted(kept)]


def intervals(title: str, axis: str, rows: Sequence[Row], scale: float, left_out: int) -> Chart:
    """Each row is a comparison, with its `label`, its `note` and the numbers of its `findings`."""
    return {
        "type": "intervals",
        "title": title,
        "axis": axis,
        "rows": [[row["label"], row["note"], row["findings"]] for row in rows],
        "verdicts": [row["verdict"] for row in rows],
        **{name: [plotted(scaled(row[name], scale)) for row in rows] for name in ("difference", "ci_low", "ci_high")},
        "left_out": left_out,
    }


def histogram(design: str, axis: str, bins: Sequence[Row], count: int, marks: Sequence[tuple[str, Number]]) -> Chart:
    """`count` bins from 0, the empty ones too. A mark is a label and where to draw its line."""
    width = bins[0]["bin_width"]
    filled = {round(row["bin_start"] / width): row for row in bins}
    every_bin = [filled.get(index, {"runs": 0, "replanned_runs": 0}) for index in range(count)]
    series = [("Runs", "blue", [row["runs"] - row["replanned_runs"] or None for row in every_bin])]
    if any(replanned := [row["replanned_runs"] or None for row in every_bin]):
        series = [("Other runs", *series[0][1:]), ("Re-planned", "orange", replanned)]
    return {
        "type": "histogram",
        "title": clipped(design),
        "axis": axis,
        "width": width,
        "openBin": next((index for index, row in filled.items() if row["is_open_ended"]), None),
        "hasLegend": len(series) > 1,
        "series": [{"name": name, "colour": colour, "values": values} for name, colour, values in series],
        "marks": [[label, plotted(at)] for label, at in marks if finite(at) is not None],
    }


def lines(
    title: str, axis: str, step: str, steps: Sequence[object], series: Iterable[tuple[str, str, Sequence[Number]]]
) -> Chart:
    """`step` names what runs along the bottom, such as the day. A series has a name, a colour and a value a step."""
    drawn = [{"name": name, "colour": colour, "values": list(map(plotted, values))} for name, colour, values in series]
    return {
        "type": "lines",
        "title": title,
        "axis": axis,
        "step": step,
        "steps": list(map(str, steps)),
        "hasLegend": len(drawn) > 1,
        "series": drawn,
    }


def columns(
    title: str, axis: str, days: Sequence[str], series: Iterable[tuple[str, str, Sequence[Number]]], marked: list[str]
) -> Chart:
    """A stack for each day."""
    return lines(title, axis, "Day (UTC)", days, series) | {"type": "columns", "hasLegend": True, "marked": marked}


def by_step(
    designs: Sequence[str],
    rows: Mapping[str, Sequence[Row]],
    step: str,
    steps: Sequence[object],
    column: str,
    scale: float,
) -> list[tuple[str, str, list[Number]]]:
    """A series for each design that has the figure. A design has one colour in all its experiment's charts."""
    series = []
    for design, colour in zip(designs, COLOURS, strict=False):
        known = {row[step]: scaled(row[column], scale) for row in rows.get(design, ())}
        values: list[Number] = [known.get(each) for each in steps]
        if any(value is not None for value in values):
            series.append((clipped(design), colour, values))
    return series

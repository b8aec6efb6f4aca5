"""What a panel is, and the four shapes of chart as the data that charts.js draws."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spanhouse.report.marts import Row
from spanhouse.wording import Number, clipped, finite

Chart = dict[str, Any]
# A series' name, its colour in page.css, and its value in a row.
Series = tuple[str, str, Callable[[Row], Number]]

MAX_ROWS = 12


@dataclass
class Panel:
    """One question's charts. With none, its caption says why."""

    caption: str
    charts: list[Chart] = field(default_factory=list)


def plotted(value: Number) -> float | None:
    amount = finite(value)
    return None if amount is None else float(f"{amount:.7g}")


def bars(
    rows_by_design: Mapping[str, Sequence[Row]],
    axis: str,
    label: Callable[[Row], str],
    note: Callable[[Row], str],
    series: Sequence[Series],
    top: float | None = None,
    is_stacked: bool = True,
) -> list[Chart]:
    """A chart for each design, all on one scale. A series with nothing to draw is left out of the legend."""
    combine = sum if is_stacked else max
    every_row = [row for rows in rows_by_design.values() for row in rows]
    top = top or max((combine(finite(value(row)) or 0 for *_, value in series) for row in every_row), default=0)
    return [
        {
            "type": "bars",
            "title": clipped(design),
            "axis": axis,
            "top": plotted(top),
            "isStacked": is_stacked,
            "hasLegend": len(series) > 1,
            "rows": [[clipped(label(row)), note(row)] for row in rows],
            "series": [
                {"name": name, "colour": colour, "values": values}
                for name, colour, value in series
                if any(values := [plotted(value(row)) for row in rows])
            ],
            "left_out": rows[0]["rows_in_all"] - len(rows),
        }
        for design, rows in rows_by_design.items()
    ]


def intervals(title: str, axis: str, rows: Sequence[tuple[str, str, Row]], scale: float, left_out: int) -> Chart:
    """Each row is a label, a note and a comparison."""
    return {
        "type": "intervals",
        "title": title,
        "axis": axis,
        "rows": [[label, note] for label, note, _ in rows],
        "verdicts": [row["verdict"] for *_, row in rows],
        **{
            column: [None if row[column] is None else plotted(scale * float(row[column])) for *_, row in rows]
            for column in ("difference", "ci_low", "ci_high")
        },
        "left_out": left_out,
    }


def histogram(design: str, axis: str, bins: Sequence[Row], count: int, marks: Sequence[tuple[str, Number]]) -> Chart:
    """`count` bins from 0, the empty ones too. A mark is a label and where to draw its line."""
    width = bins[0]["bin_width"]
    filled = {round(row["bin_start"] / width): row for row in bins}
    every_bin = [filled.get(index, {"runs": 0, "replanned_runs": 0}) for index in range(count)]
    series = [
        ("Other runs", "blue", [row["runs"] - row["replanned_runs"] or None for row in every_bin]),
        ("Re-planned", "orange", [row["replanned_runs"] or None for row in every_bin]),
    ]
    return {
        "type": "histogram",
        "title": clipped(design),
        "axis": axis,
        "width": width,
        "openBin": next((index for index, row in filled.items() if row["is_open_ended"]), None),
        "hasLegend": any(row["replanned_runs"] for row in bins),
        "series": [{"name": name, "colour": colour, "values": values} for name, colour, values in series],
        "marks": [[label, plotted(at)] for label, at in marks if finite(at) is not None],
    }


def lines(title: str, axis: str, days: Sequence[str], values_by_design: Mapping[str, Sequence[Number]]) -> Chart:
    return {
        "type": "lines",
        "title": title,
        "axis": axis,
        "days": days,
        "hasLegend": len(values_by_design) > 1,
        "series": [
            {"name": clipped(design, 30), "values": [plotted(value) for value in values]}
            for design, values in values_by_design.items()
        ],
    }

"""How numbers and names are worded, in findings, the report and the terminal.

SQL reaches these through the `say_*` macros. The precision follows the place: a sentence is read once and needs
little, while a comparison's figures must show a small difference.
"""

import math
from collections.abc import Collection
from decimal import Decimal

from spanhouse.escaping import printable

Number = float | Decimal | None
UNKNOWN = "unknown"
NAME_CHARS = 60
# What is said of a test, by its status.
TEST_OUTCOMES = {"pass": "passed", "warn": "warned", "fail": "failed", "error": "could not run", "skipped": "skipped"}


def finite(value: Number) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def whole(count: int) -> str:
    return f"{count:,}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{whole(count)} {noun}s"


def counted_range(counts: Collection[int], noun: str) -> str:
    """As in "12 to 50 tasks", or "50 tasks" if they are all the same."""
    fewest, most = min(counts), max(counts)
    return counted(most, noun) if fewest == most else f"{whole(fewest)} to {counted(most, noun)}"


def number(value: Number, figures: int = 3) -> str:
    """To some significant figures: 47,800 or 1.2M."""
    amount = finite(value)
    if amount is None:
        return UNKNOWN
    if amount == 0:
        return "0"
    amount = float(f"{amount:.{figures}g}")
    for size, suffix in ((1e9, "B"), (1e6, "M")):
        if abs(amount) >= size:
            return f"{amount / size:.{figures}g}{suffix}"
    return f"{Decimal(f'{amount:g}'):,f}"


def percent(share: Number) -> str:
    """0% and 100% are said only when they are exact."""
    amount = finite(share)
    if amount is None:
        return UNKNOWN
    if 0 < amount < 0.001:
        return "under 0.1%"
    if 0.999 < amount < 1:
        return "over 99.9%"
    decimals = 0 if 0.095 <= amount <= 0.99 else 1
    return f"{100 * amount:.{decimals}f}".removesuffix(".0") + "%"


def percent_down(share: float) -> str:
    """Whole and rounded down, so that 100% means every one."""
    return f"{math.floor(round(100 * share, 9))}%"


def usd(value: Number) -> str:
    amount = finite(value)
    if amount is None:
        return UNKNOWN
    if 0 < abs(amount) < 0.01:
        return f"${number(amount, 2)}"
    return f"${amount:,.2f}" if abs(amount) < 100 else f"${number(amount)}"


def seconds(value: Number) -> str:
    return UNKNOWN if finite(value) is None else f"{number(value)} s"


def number_in_sentence(value: Number) -> str:
    """Two significant figures, or the whole number from 10 up."""
    amount = finite(value)
    if amount is None:
        return UNKNOWN
    return f"{amount:,.0f}" if abs(amount) >= 10 else f"{amount:.2g}"


def usd_in_sentence(value: Number) -> str:
    """Cents, or whole dollars from 100 up."""
    amount = finite(value)
    if amount is None:
        return UNKNOWN
    if abs(amount) < 0.005:
        return "under a cent"
    sign = "-" if amount < 0 else ""
    decimals = 0 if abs(amount) >= 100 else 2
    return f"{sign}${abs(amount):,.{decimals}f}"


def name_in_sentence(name: str) -> str:
    """The report sets what is between backticks as a name."""
    return f"`{shortened(name, NAME_CHARS)}`"


def number_in_cell(value: float | Decimal) -> str:
    """For a query's table, where the unit is not known: six significant figures, or two decimals from 10,000 up."""
    amount = float(value)
    return f"{amount:.2f}".removesuffix(".00") if abs(amount) >= 10_000 else f"{amount:.6g}"


def measurement(value: Number, unit: str, is_difference: bool = False) -> str:
    """A figure of a comparison, in a unit of the seed `comparison_metrics`. Any other unit is a count."""
    if value is None:
        return UNKNOWN
    sign = "+" if is_difference else ""
    if value < 0:
        sign = "-"
    size = abs(float(value))
    if unit == "share":
        return f"{sign}{100 * size:.1f} pt" if is_difference else f"{sign}{100 * size:.1f}%"
    if unit == "usd":
        return f"{sign}${size:,.2f}" if size >= 1 else f"{sign}${size:.5f}"
    if unit == "seconds":
        return f"{sign}{size:,.2f} s"
    return f"{sign}{size:,.0f}"


def shortened(text: str, chars: int) -> str:
    """Takes from the middle, since names that differ often do so at their ends."""
    if len(text) <= chars:
        return text
    end = chars // 3
    return f"{text[: chars - end - 1]}…{text[-end:]}"


def clipped(name: object, chars: int = 80) -> str:
    """Shortened, and safe to show."""
    return printable(shortened(str(name), chars))

from decimal import Decimal

import pytest

from spanhouse import wording


@pytest.mark.parametrize(
    ("say", "value", "expected"),
    [
        (wording.number, 47812, "47,800"),
        (wording.number, 999_999, "1M"),
        (wording.number, 0.00001234, "0.0000123"),
        (wording.number, -0.0, "0"),
        (wording.number, float("nan"), "unknown"),
        (wording.percent, 0.702, "70%"),
        (wording.percent, 0.004, "0.4%"),
        (wording.percent, 0.9996, "over 99.9%"),
        (wording.percent, 0.0001, "under 0.1%"),
        (wording.percent, 0, "0%"),
        (wording.usd, Decimal("0.00421"), "$0.0042"),
        (wording.usd, 1.5, "$1.50"),
        (wording.usd, 26649, "$26,600"),
        (wording.usd, None, "unknown"),
        (wording.clipped, "a" * 99 + "z", "a" * 53 + "…" + "a" * 25 + "z"),
    ],
)
def test_wording(say, value, expected):
    assert say(value) == expected


def test_a_share_of_runs_is_100_percent_only_for_every_run():
    assert [wording.percent_down(part / 1000) for part in (999, 1000)] == ["99%", "100%"]


@pytest.mark.parametrize(
    ("value", "unit", "plain", "difference"),
    [
        (0.125, "share", "12.5%", "+12.5 pt"),
        (-0.0042, "usd", "-$0.00420", "-$0.00420"),
        (1234.5, "usd", "$1,234.50", "+$1,234.50"),
        (2.5, "seconds", "2.50 s", "+2.50 s"),
        (1234.4, "tokens", "1,234", "+1,234"),
        (None, "tokens", "unknown", "unknown"),
    ],
)
def test_a_comparisons_figures(value, unit, plain, difference):
    assert wording.measurement(value, unit) == plain
    assert wording.measurement(value, unit, is_difference=True) == difference

"""The charts of spend: by day, by model and by kind of token. Where nothing has a price, they count tokens."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from spanhouse.answers.summary_wording import model_name
from spanhouse.answers.tables import Row
from spanhouse.db.connections import records
from spanhouse.report import marts
from spanhouse.report.charts import COLOURS, MAX_DAYS, Chart, Panel, bars, calendar, columns
from spanhouse.report.marts import MartReader
from spanhouse.report.sections import Section
from spanhouse.wording import Number, counted, name_in_sentence, number, percent, usd

MAX_MODELS = 5
# A day is explained if it has this share of all the spend, and is this many times the median day.
PEAK_SHARE = 0.15
PEAK_RATIO = 3
MAX_PEAKS = 2
OTHER_MODELS = "Other models"
# The rows of daily_spend, added up over designs.
SUMS = ", ".join(f"sum({name}) as {name}" for name in f"{marts.SPEND.counts} {marts.SPEND.figures}".split())
TOKEN_KINDS = {
    "input": "Input, not cached",
    "cache_write": "Cache writes",
    "cache_read": "Cache reads",
    "output": "Output",
}


@dataclass(frozen=True)
class Measure:
    name: str
    axis: str
    of: Callable[[Row], float]
    say: Callable[[Number], str]


SPEND = Measure("Spend", "USD", lambda row: row["cost_usd"] or 0, usd)
TOKENS = Measure("Tokens", "Tokens", lambda row: (row["input_tokens"] or 0) + (row["output_tokens"] or 0), number)


def whole_spend(rows: Sequence[Row], peaks: Sequence[Row] = ()) -> list[Chart]:
    """`rows` has one for each day and model. `peaks` is from `peak_days`."""
    measure = _measure(rows)
    if measure is None:
        return []
    by_day = _by_day(rows, measure, [peak["day"] for peak in peaks])
    return [*by_day, *_by_model(rows, measure), *_by_token_kind(rows, measure)]


def peak_days(reader: MartReader) -> list[Row]:
    """The days that tower over the chart of spend, each with what adds most to its usual day: an experiment, or a
    workload's calls to one model in production.
    """
    return records(
        reader.views.connection,
        f"""with places as (
            select day, workload, experiment, if(experiment = 'production', model, null) as model, sum(cost_usd) as usd
            from {reader.source_or_empty(marts.SPEND)}
            where day is not null and cost_usd > 0 group by all
        ),
        days as (
            select
                day,
                sum(usd) as day_usd,
                day_usd / sum(day_usd) over () as share,
                day_usd / median(day_usd) over () as ratio,
                max({{excess: usd - usual_usd, workload: workload, experiment: experiment, model: model, usd: usd}})
                    as top
            from (
                select *, if(count(*) over place > 1, median(usd) over place, 0) as usual_usd
                from places
                window place as (partition by workload, experiment, model)
            )
            group by day
        )
        from days
        where share >= {PEAK_SHARE} and ratio >= {PEAK_RATIO}
            and day::date > (select max(day)::date from days) - {MAX_DAYS}
        order by share desc, day limit {MAX_PEAKS}""",
    )


def say_peak(peak: Row) -> str:
    top = peak["top"]
    place = name_in_sentence(top["workload"])
    if top["experiment"] == "production":
        place += f" on {name_in_sentence(model_name(top))}"
    else:
        place = f"the experiment {name_in_sentence(top['experiment'])} of {place}"
    own_share = percent(top["usd"] / peak["day_usd"])
    return f"{peak['day']} is {percent(peak['share'])} of the spend, and {own_share} of that is {place}."


def daily(section: Section, findings: list[Row]) -> Panel | None:
    if section.all_sections == 1 and not findings:
        return None  # The top of the page has this very chart.
    source = section.reader.source(marts.SPEND)
    rows = section.rows(
        f"""select workload, experiment, day, model, {SUMS}
        from {source} semi join shown_sections using (workload, experiment) group by all"""
    )
    jumps = [row["day"] for row in section.rows(f"from {section.reader.source_or_empty(marts.SPEND_CHANGES)}")]
    measure = _measure(rows)
    if measure is None or not (charts := _by_day(rows, measure, jumps)):
        return None
    return Panel("A shaded day cost far more than earlier days led one to expect." if jumps else "", charts)


def _measure(rows: Sequence[Row]) -> Measure | None:
    return next((measure for measure in (SPEND, TOKENS) if any(map(measure.of, rows))), None)


def _model_totals(rows: Sequence[Row], amount: Callable[[Row], float]) -> dict[str, float]:
    """The largest first."""
    totals: dict[str, float] = defaultdict(float)
    for row in rows:
        totals[model_name(row)] += amount(row)
    return dict(sorted(totals.items(), key=lambda item: (-item[1], item[0])))


def _model_colours(rows: Sequence[Row], measure: Measure) -> dict[str, str]:
    names = [name for name, total in _model_totals(rows, measure.of).items() if total]
    return dict(zip(names[:MAX_MODELS], COLOURS, strict=False))


def _by_day(rows: Sequence[Row], measure: Measure, jumps: list[str]) -> list[Chart]:
    days = calendar(row["day"] for row in rows)
    if len(days) < 2:
        return []
    colours = _model_colours(rows, measure)
    amounts: dict[tuple[str, str], float] = defaultdict(float)
    for row in rows:
        name = model_name(row)
        amounts[name if name in colours else OTHER_MODELS, row["day"]] += measure.of(row)
    series = [
        (name, colour, values)
        for name, colour in (colours | {OTHER_MODELS: "grey"}).items()
        if any(values := [amounts.get((name, day)) or None for day in days])
    ]
    is_cut = any(row["day"] and row["day"] < days[0] for row in rows)
    title = f"{measure.name} by day" + (f", the last {MAX_DAYS}" if is_cut else "")
    return [columns(title, measure.axis, days, series, [day for day in jumps if day in days])]


def _by_model(rows: Sequence[Row], measure: Measure) -> list[Chart]:
    totals = _model_totals(rows, measure.of)
    if len(totals) < 2:
        return []
    calls: Counter[str] = Counter()
    unpriced: Counter[str] = Counter()
    for row in rows:
        calls[model_name(row)] += row["calls"]
        unpriced[model_name(row)] += row["unpriced_calls"]

    def note(model: Row) -> str:
        if not model["amount"] and unpriced[model["name"]]:
            return f"unknown · {counted(calls[model['name']], 'call')}"
        return f"{measure.say(model['amount'])} · {percent(model['amount'] / sum(totals.values()))}"

    models = [{"name": name, "amount": total, "rows_in_all": len(totals)} for name, total in totals.items()]
    shown = models[: MAX_MODELS + 1]
    [chart] = bars(
        {f"{measure.name} by model": shown},
        measure.axis,
        lambda model: str(model["name"]),
        note,
        [(measure.axis, "grey", lambda model: model["amount"])],
    )
    colours = _model_colours(rows, measure)
    return [chart | {"rowColours": [colours.get(str(model["name"]), "grey") for model in shown]}]


def _by_token_kind(rows: Sequence[Row], measure: Measure) -> list[Chart]:
    def total(column: str) -> float:
        return float(sum(row[column] or 0 for row in rows))

    tokens = {kind: total(f"{kind}_tokens") for kind in TOKEN_KINDS}
    tokens["input"] = max(0, tokens["input"] - tokens["cache_read"] - tokens["cache_write"])
    amounts = {kind: total(f"{kind}_cost_usd") for kind in TOKEN_KINDS} if measure is SPEND else tokens
    whole = sum(map(measure.of, rows))
    parts: list[Row] = [{"name": name, "amount": amounts[kind]} for kind, name in TOKEN_KINDS.items() if amounts[kind]]
    # A charge that a span reports has no parts.
    if (rest := whole - sum(amounts.values())) > whole / 1000:
        parts.append({"name": "Reported as one charge", "amount": rest})
    return bars(
        {f"{measure.name} by input, output and cache": parts},
        measure.axis,
        lambda part: str(part["name"]),
        lambda part: f"{measure.say(part['amount'])} · {percent(part['amount'] / whole)}",
        [(measure.axis, "slate", lambda part: part["amount"])],
    )

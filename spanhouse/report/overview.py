"""The top of the page: the whole picture, and what it leaves out."""

from dataclasses import dataclass

from spanhouse.answers import summary_wording
from spanhouse.answers.summary import MODELS, summary_rows
from spanhouse.answers.tables import Row
from spanhouse.db.connections import records
from spanhouse.report import causes, marts, spending
from spanhouse.report.charts import Chart
from spanhouse.report.marts import MartReader
from spanhouse.report.news import read_last_days
from spanhouse.report.sections import failure_rate
from spanhouse.store.views import Views
from spanhouse.wording import UNKNOWN, counted, name_in_sentence, number, percent, seconds, usd, whole

MAX_PARTS = 30
# For each reason in unpriced_models, how to say it and what would mend it.
UNPRICED = {
    "no price": (", for want of a price", "Add one under `[prices]` in `spanhouse.toml`."),
    "no usage": (", for want of token counts", "`spanhouse coverage` says what would supply them."),
}


@dataclass(frozen=True)
class Tile:
    name: str
    value: str
    note: str


def read_overview(views: Views) -> Row | None:
    """`views` may be narrowed, but not split."""
    rows = summary_rows(views, "overview", "from overview")
    if not rows or not rows[0]["runs"]:
        return None
    figures, reader = rows[0], MartReader(views)
    peaks = spending.peak_days(reader)
    return {
        "runs": figures["runs"],
        "cost_usd": figures["cost_usd"],
        "period": summary_wording.period(figures),
        "synthetic_runs": figures["synthetic_runs"],
        "tiles": _tiles(figures, summary_rows(views, "daily_spend", MODELS)),
        "charts": _charts(reader, peaks),
        "peaks": list(map(spending.say_peak, peaks)),
        "affected": causes.affected(reader),
        "last_days": read_last_days(views),
        "caveats": [*_unpriced(reader), *(f"{text}." for text in _other_caveats(figures) if text)],
    }


def read_parts(views: Views) -> list[Row]:
    """The overview of each part of a split, whose first column is the part's value."""
    sql = f"""select #1::varchar as split_value, *, count(*) over () as all_parts from overview
        order by cost_usd desc nulls last, runs desc, split_value limit {MAX_PARTS}"""
    return summary_rows(views, "overview", sql)


def _charts(reader: MartReader, peaks: list[Row]) -> list[Chart]:
    """The first says most about spend. The page folds those that come after failures and time."""
    sql = f"select day, model, {spending.SUMS} from {reader.source_or_empty(marts.SPEND)} group by all"
    spend = spending.whole_spend(records(reader.views.connection, sql), peaks)
    spend = [chart | {"mart": "daily_spend"} for chart in spend]
    return [*spend[:1], *causes.whole_failures(reader), *causes.whole_time(reader), *spend[1:]]


def _tiles(figures: Row, models: list[Row]) -> list[Tile]:
    rate, tokens_in, tokens_out = figures["cache_hit_rate"], figures["input_tokens"], figures["output_tokens"]
    has_tokens = tokens_in is not None or tokens_out is not None
    return [
        Tile("Spend", usd(figures["cost_usd"]), _costliest(figures, models)),
        Tile("Runs", whole(figures["runs"]), f"with {counted(figures['calls'], 'model call')}"),
        Tile(
            "Tokens",
            number((tokens_in or 0) + (tokens_out or 0)) if has_tokens else UNKNOWN,
            f"{number(tokens_in)} in, {number(tokens_out)} out" if has_tokens else "not reported",
        ),
        Tile("Cache hit rate", percent(rate), "cache reads are not reported" if rate is None else "of input tokens"),
        Tile("Failures", percent(failure_rate(figures)), summary_wording.failures(figures)),
        Tile("Median latency", seconds(figures["latency_p50"]), f"p95 {seconds(figures['latency_p95'])}"),
    ]


def _costliest(figures: Row, models: list[Row]) -> str:
    if not figures["calls"]:
        return "no model call was traced"
    if not figures["cost_usd"] or not models:
        return "no call is priced" if figures["cost_usd"] is None else ""
    share = models[0]["cost_usd"] / figures["cost_usd"]
    return f"{'all' if share == 1 else percent(share)} on {_named(models[0])}"


def _unpriced(reader: MartReader) -> list[str]:
    rows = records(
        reader.views.connection,
        f"""select reason, model, sum(calls) as calls from {reader.source_or_empty(marts.UNPRICED)}
        group by all order by calls desc, model""",
    )
    sentences = []
    for reason, (fault, remedy) in UNPRICED.items():
        if own := [row for row in rows if row["reason"] == reason]:
            names = [_named(row) for row in own]
            calls = counted(sum(row["calls"] for row in own), "call")
            sentences.append(f"Spend leaves out {calls} to {summary_wording.first_few(names)}{fault}. {remedy}")
    return sentences


def _named(row: Row) -> str:
    return name_in_sentence(row["model"]) if row["model"] else summary_wording.model_name(row)


def _other_caveats(figures: Row) -> list[str]:
    notes = summary_wording.sample, summary_wording.judges, summary_wording.subscriptions, summary_wording.estimates
    return [note(figures) for note in notes]

"""`catalog_prices`: a model's price list from the genai-prices package, as rows that SQL can apply.

    catalog_prices(model, provider, service_tier) -> struct(priced_as, valid_from, ..., input_usd, ...)[]

At most one row holds for any date, time of day and input size. An unknown model has none. `provider` is a name as a
span spells it, which may be followed by a space and the address that was called.
"""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise, product
from typing import Any

from genai_prices import types
from genai_prices.data_snapshot import find_provider_by_id, get_snapshot

from spanhouse.db.connections import Connection
from spanhouse.settings import TOKEN_KINDS

ROW_TYPE = (
    "struct(priced_as varchar, context_tokens bigint, valid_from date, valid_until date, "
    "from_second integer, until_second integer, above_input_tokens bigint, up_to_input_tokens bigint, "
    f"{', '.join(f'{kind}_usd decimal(18, 9)' for kind in TOKEN_KINDS)}, request_usd decimal(18, 9))[]"
)
FIRST_DAY, LAST_DAY, DAY_SECONDS, MOST_TOKENS = date(1900, 1, 1), date(9999, 1, 1), 86400, 2**63 - 1
BEDROCK_ID = re.compile(r"([a-z-]+\.)?(anthropic|amazon|meta|mistral|cohere|deepseek|ai21)\.")
# What may follow a listed name and leave it the same model: a date or snapshot, a stage of release, or a host's tag.
SAME_MODEL_SUFFIX = re.compile(
    r"(-?\d{3}\d*+|-\d\d-\d\d(\d\d)?+|-(latest|preview|exp|beta|instruct|it|thinking|v\d(\.\d)?))*([:@\[].*)?"
)
# A fine-tune's name ends in its owner's own words.
FINE_TUNE = re.compile(r"^ft:|\.ft-")
# They run on the caller's own machine, so a hosted price for the same weights is not theirs.
LOCAL_PROVIDERS = {"ollama", "ollama_chat", "vllm", "hosted_vllm", "lm_studio", "lmstudio", "llamacpp"}
# These cost about half or double the standard price, which therefore cannot stand in for theirs.
OTHER_TIERS = {"flex", "priority", "batch", "fast", "ultrafast", "scale"}
# Spans name these for the SDK that was used, or they resell at the maker's price. Any other host sets its own.
DEFERRING_PROVIDERS = {"openai", "anthropic", "google", "azure", "aws", "openrouter"}


def register(connection: Connection) -> None:
    connection.create_function("catalog_prices", catalog_prices, ["varchar"] * 3, ROW_TYPE)


def catalog_prices(model: str, provider: str, service_tier: str) -> list[dict[str, Any]]:
    named, _, address = provider.lower().partition(" ")
    model = model.strip().lower()
    if not model or LOCAL_PROVIDERS & {named.split(".")[0], model.partition("/")[0]}:
        return []
    for name, provider_id in _readings(model, _provider_at(address) or _provider_named(named)):
        try:
            host, found = get_snapshot().find_provider_model(name, None, provider_id, None)
        except LookupError:
            continue
        if _is_another_model(name, found):
            continue
        about = {"priced_as": f"{host.id}/{found.id}", "context_tokens": found.context_window}
        return [about | row for row in _rows(found, service_tier)]
    return []


def _is_another_model(name: str, listed: types.ModelInfo) -> bool:
    """The catalogue matches some names by a part, so `gpt-4o-realtime-2` would take the price of `gpt-4o-realtime`."""
    if FINE_TUNE.search(name):
        return False
    parts = [part.lower().rstrip("-:@.") for part in (listed.id, *_matching_parts(name, listed.match))]
    rests = [name.partition(part)[2] for part in parts if part and part in name]
    return bool(rests) and not any(SAME_MODEL_SUFFIX.fullmatch(rest) for rest in rests)


def _matching_parts(name: str, clause: types.MatchLogic) -> Iterator[str]:
    match clause:
        case _ if not clause.is_match(name):
            return
        case types.ClauseOr(or_=clauses) | types.ClauseAnd(and_=clauses):
            for inner in clauses:
                yield from _matching_parts(name, inner)
        case types.ClauseStartsWith(starts_with=part) | types.ClauseContains(contains=part):
            yield part
        case types.ClauseRegex(regex=pattern) if found := re.search(pattern, name):
            yield found[0]
        case _:
            yield name


def _provider_at(address: str) -> str | None:
    url = address if "://" in address else f"https://{address}"
    return next((host.id for host in get_snapshot().providers if re.match(host.api_pattern, url)), None)


def _provider_named(name: str) -> str | None:
    """Spans write `x_ai`, `groq.chat`, `fireworks_ai` and `azure.ai.openai`."""
    maker = name.split(".")[0]
    spellings = ["azure"] if re.match(r"az(ure|\.)", name) else [name, maker.replace("_", "-"), maker.split("_")[0]]
    found = (find_provider_by_id(get_snapshot().providers, spelling) for spelling in spellings)
    return next((host.id for host in found if host), None)


def _readings(model: str, provider: str | None) -> Iterator[tuple[str, str | None]]:
    """Ways to read a model id, most specific first."""
    prefix, _, rest = model.partition("/")
    bare = model.rsplit("/", 1)[-1]
    if provider:
        yield model, provider
        if rest and _provider_named(prefix) == provider:
            yield rest, provider
        if provider not in DEFERRING_PROVIDERS:
            yield bare, provider
            return
    if BEDROCK_ID.match(bare):
        yield bare, "aws"
    if rest:
        yield rest, prefix
    maker, colon, named = bare.partition(":")
    if colon:
        yield named, maker
    yield model, None
    yield bare, None
    if bare.startswith("text-embedding-"):
        yield bare, "openai"


def _rows(model: types.ModelInfo, service_tier: str) -> Iterator[dict[str, Any]]:
    """Cut time wherever any condition changes, and ask the package for the price in each piece."""
    conditional = model.prices if isinstance(model.prices, list) else []
    constraints = [entry.constraint for entry in conditional] + [v.constraint for v in model.price_variants or ()]
    days, seconds = {FIRST_DAY, LAST_DAY}, {0, DAY_SECONDS}
    for constraint in constraints:
        if isinstance(constraint, types.StartDateConstraint):
            days.add(constraint.start_date)
        elif isinstance(constraint, types.TimeOfDateConstraint):
            seconds |= {_second_of_day(constraint.start_time), _second_of_day(constraint.end_time)}
    for (day, last_day), (second, last_second) in product(pairwise(sorted(days)), pairwise(sorted(seconds))):
        moment = datetime.combine(day, time(), UTC) + timedelta(seconds=second)
        if (prices := _at_tier(model, moment, service_tier, sorted(days))) is None:
            continue
        by_kind = {kind: getattr(prices, f"{kind}_mtok") for kind in TOKEN_KINDS}
        if prices == types.ModelPrice():
            # The catalogue lists a free model with no prices at all.
            by_kind |= {"input": Decimal(0), "output": Decimal(0)}
        per_thousand_requests = _above(prices.requests_kcount, 0)
        tiers = {
            tier.start for price in by_kind.values() if isinstance(price, types.TieredPrices) for tier in price.tiers
        }
        for above, up_to in pairwise(sorted({-1, MOST_TOKENS, *tiers})):
            yield {
                "valid_from": day,
                "valid_until": last_day,
                "from_second": second,
                "until_second": last_second,
                "above_input_tokens": above,
                "up_to_input_tokens": up_to,
                "request_usd": per_thousand_requests and per_thousand_requests / 1000,
            } | {f"{kind}_usd": _above(price, above) for kind, price in by_kind.items()}


def _at_tier(model: types.ModelInfo, moment: datetime, tier: str, days: list[date]) -> types.ModelPrice | None:
    """The catalogue dates a tier's price from when it was listed. It held earlier too, if the standard one did."""
    context = dict.fromkeys(("service_tier", "processing", "speed"), tier)
    if tier not in OTHER_TIERS:
        return model.get_prices(moment, context)
    standard = model.get_prices(moment)
    for then in [moment, *(datetime.combine(day, moment.timetz()) for day in days if day > moment.date())]:
        if model.get_prices(then) == standard and (prices := model.get_prices(then, context)) != standard:
            return prices
    return None


def _above(price: Decimal | types.TieredPrices | None, tokens: int) -> Decimal | None:
    if not isinstance(price, types.TieredPrices):
        return price
    return [price.base, *(tier.price for tier in price.tiers if tier.start <= tokens)][-1]


def _second_of_day(moment: time) -> int:
    return int(datetime.combine(date(2000, 1, 1), moment, moment.tzinfo or UTC).timestamp()) % DAY_SECONDS

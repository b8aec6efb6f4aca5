"""`catalog_prices`: a model's price list from the genai-prices package, as rows that SQL can apply.

    catalog_prices(model, provider, service_tier) -> struct(priced_as, valid_from, ..., input_usd, ...)[]

At most one row holds for any date, time of day and input size. An unknown model has none.
"""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise, product
from typing import Any

from genai_prices import types
from genai_prices.data_snapshot import get_snapshot

from spanhouse.db.connections import Connection
from spanhouse.settings import TOKEN_KINDS

ROW_TYPE = (
    "struct(priced_as varchar, valid_from date, valid_until date, from_second integer, until_second integer, "
    "above_input_tokens bigint, up_to_input_tokens bigint, "
    f"{', '.join(f'{kind}_usd decimal(18, 9)' for kind in TOKEN_KINDS)})[]"
)
FIRST_DAY, LAST_DAY, DAY_SECONDS, MOST_TOKENS = date(1900, 1, 1), date(9999, 1, 1), 86400, 2**63 - 1
BEDROCK_ID = re.compile(r"([a-z-]+\.)?(anthropic|amazon|meta|mistral|cohere|deepseek|ai21)\.")
# They run on the caller's own machine, so a hosted price for the same weights is not theirs.
LOCAL_PROVIDERS = {"ollama", "ollama_chat", "vllm", "hosted_vllm", "lm_studio", "lmstudio", "llamacpp"}
# These cost about half or double the standard price, which therefore cannot stand in for theirs.
OTHER_TIERS = {"flex", "priority", "batch"}


def register(connection: Connection) -> None:
    connection.create_function("catalog_prices", catalog_prices, ["varchar"] * 3, ROW_TYPE)


def catalog_prices(model: str, provider: str, service_tier: str) -> list[dict[str, Any]]:
    for name, provider_id in _readings(model.strip().lower(), provider.strip().lower().removesuffix(".chat")):
        try:
            host, found = get_snapshot().find_provider_model(name, None, provider_id, None)
        except LookupError:
            continue
        return [{"priced_as": f"{host.id}/{found.id}"} | row for row in _rows(found, service_tier)]
    return []


def _readings(model: str, provider: str) -> Iterator[tuple[str, str | None]]:
    """Ways to read a model id, most specific first. The provider field often misleads, so it comes last."""
    prefix, _, rest = model.partition("/")
    bare = model.rsplit("/", 1)[-1]
    if not model or provider in LOCAL_PROVIDERS or prefix in LOCAL_PROVIDERS:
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
    if provider:
        yield model, provider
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
        prices = model.get_prices(moment, {"service_tier": service_tier, "processing": service_tier})
        if service_tier in OTHER_TIERS and prices == model.get_prices(moment):
            continue
        by_kind = {kind: getattr(prices, f"{kind}_mtok") for kind in TOKEN_KINDS}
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
            } | {f"{kind}_usd": _above(price, above) for kind, price in by_kind.items()}


def _above(price: Decimal | types.TieredPrices | None, tokens: int) -> Decimal | None:
    if not isinstance(price, types.TieredPrices):
        return price
    return [price.base, *(tier.price for tier in price.tiers if tier.start <= tokens)][-1]


def _second_of_day(moment: time) -> int:
    return int(datetime.combine(date(2000, 1, 1), moment, moment.tzinfo or UTC).timestamp()) % DAY_SECONDS

"""Finds the project and reads its `spanhouse.toml`."""

import math
import os
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from spanhouse.addresses import Location, parse_location
from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.seeds import run_facts, seed_rows

SETTINGS_FILE = "spanhouse.toml"
# Each is a part of the input or the output, and may have a price of its own.
MEDIA_KINDS = (
    *("input_audio", "input_image", "input_video", "cache_audio_read", "cache_image_read"),
    *("output_audio", "output_image", "output_video"),
)
TOKEN_KINDS = ("input", "output", "cache_read", "cache_write", "cache_write_1h", "output_reasoning", *MEDIA_KINDS)
JSON_PATH = re.compile(r'\$(\.[^.\["*]+|\."[^"]+"|\[\d+\])*')


@dataclass(frozen=True)
class Settings:
    root: Path | None
    store: Location
    vars: dict[str, Any] = field(default_factory=dict)
    attributes: dict[str, list[str]] = field(default_factory=dict)
    prices: dict[str, dict[str, float]] = field(default_factory=dict)
    plans: list[dict[str, str]] = field(default_factory=list)
    flags: list[dict[str, Any]] = field(default_factory=list)
    scores: dict[str, dict[str, Any]] = field(default_factory=dict)
    dismissals: list[dict[str, Any]] = field(default_factory=list)
    drop: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    grace_hours: float = 24
    slice_bytes: int = 128_000_000

    def keys_for(self, name: str) -> list[str]:
        """An attribute's key or, for a run fact such as `user_id`, each key that states it."""
        aliases = [row["key"] for row in seed_rows("attribute_aliases") if row["field"] == f"run.{name}"]
        return [name, f"run.{name}", *aliases, *self.attributes.get(name, [])] if name in run_facts() else [name]

    def fact_keys(self) -> tuple[str, ...]:
        """Every key, as a pattern, that states a run fact or a factor."""
        factors = [key for name, keys in self.attributes.items() if name.startswith("factor.") for key in keys]
        return (*(key for fact in run_facts() for key in self.keys_for(fact)[1:]), "run.factor.*", *factors)

    def locate(self, key: str) -> str:
        """The file and line that set a key, for an error message."""
        path = (self.root or Path()) / SETTINGS_FILE
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        pattern = re.compile(rf"^[^#]*(?<![\w-]){re.escape(key)}['\"]?\s*[=\].]")
        number = next((number for number, line in enumerate(lines, 1) if pattern.search(line)), 1)
        return f"{os.path.relpath(path)}:{number}"


def load_settings(store: str | os.PathLike[str] | None = None, start: Path | None = None) -> Settings:
    """The settings of the nearest project at or above `start`, or the defaults when there is none."""
    start = (start or Path.cwd()).resolve()
    root = next((folder for folder in (start, *start.parents) if (folder / SETTINGS_FILE).is_file()), None)
    chosen = store or os.environ.get("SPANHOUSE_STORE") or (root or start) / "warehouse"
    defaults = Settings(root, parse_location(chosen))
    if root is None:
        return defaults
    try:
        document = tomllib.loads((root / SETTINGS_FILE).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise WarehouseError(f"{os.path.relpath(root / SETTINGS_FILE)}: {error}") from None
    return _Reader(defaults).read(document)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


@dataclass
class _Reader:
    defaults: Settings

    def read(self, document: dict[str, Any]) -> Settings:
        sections = ("vars", "attributes", "prices", "plans", "flags", "scores", "dismiss", "ingest", "store")
        self.table(SETTINGS_FILE, document, sections)
        ingest = self.table("ingest", document.get("ingest", {}), ("drop", "mask", "keep"))
        store = self.table("store", document.get("store", {}), ("grace_hours", "slice_bytes"))
        prices = self.table("prices", document.get("prices", {}))
        scores = self.table("scores", document.get("scores", {}))
        return Settings(
            self.defaults.root,
            self.defaults.store,
            vars=self.table("vars", document.get("vars", {})),
            attributes=self.attributes(self.table("attributes", document.get("attributes", {}))),
            prices={model: self.price(model, price) for model, price in prices.items()},
            plans=[self.plan(plan) for plan in _listed(document.get("plans", []))],
            flags=[self.flag(flag) for flag in _listed(document.get("flags", []))],
            scores={name: self.score(name, scale) for name, scale in scores.items()},
            dismissals=[self.dismissal(entry) for entry in _listed(document.get("dismiss", []))],
            drop=tuple(self.texts("drop", ingest.get("drop", []))),
            mask=tuple(self.texts("mask", ingest.get("mask", []))),
            keep=tuple(self.texts("keep", ingest.get("keep", []))),
            grace_hours=self.amount("grace_hours", store.get("grace_hours", self.defaults.grace_hours)),
            slice_bytes=max(1, int(self.amount("slice_bytes", store.get("slice_bytes", self.defaults.slice_bytes)))),
        )

    def attributes(self, section: dict[str, Any]) -> dict[str, list[str]]:
        factors = self.table("factor", section.pop("factor", {}))
        section |= {f"factor.{name}": keys for name, keys in factors.items()}
        fields = [row["field"] for row in seed_rows("span_fields")]
        self.table("attributes", section, [*run_facts(), *fields, *(n for n in section if n.startswith("factor."))])
        return {name: self.texts(name, keys) for name, keys in section.items()}

    def price(self, model: str, price: Any) -> dict[str, float]:
        if isinstance(price, dict) and any(isinstance(part, dict) for part in price.values()):
            raise self.error(model, 'a model name with a dot needs quotes, as in [prices."gpt-4.1"].')
        given = self.table(model, price, (*TOKEN_KINDS, "request"))
        amounts = {kind: self.amount(kind, usd, 1e6) for kind, usd in given.items()}
        if not {"input", "output"} <= amounts.keys() and amounts.keys() != {"request"}:
            needs = "needs both input and output, in USD per million tokens, or only request, in USD a call"
            raise self.error(model, f"the price of '{model}' {needs}.")
        return amounts

    def plan(self, plan: Any) -> dict[str, str]:
        entry = self.table("plans", plan, ("span", "path", "attribute"))
        if not {"span", "path"} <= entry.keys() or not all(isinstance(value, str) for value in entry.values()):
            raise self.error("plans", 'each [[plans]] needs a span and a path, such as "planner" and "$.steps".')
        if not JSON_PATH.fullmatch(entry["path"]):
            raise self.error("path", 'a plan\'s path is the JSON path of its list of steps, such as "$.plan.steps".')
        return entry

    def flag(self, flag: Any) -> dict[str, Any]:
        entry = self.table("flags", flag, ("stage", "path", "id", "kind", "effect", "changes", "value"))
        words = {key: value for key, value in entry.items() if key != "changes"}
        if not {"stage", "path"} <= words.keys() or not all(isinstance(value, str) for value in words.values()):
            raise self.error("flags", 'each [[flags]] needs a stage and a path, such as "guard" and "$.violations".')
        if not JSON_PATH.fullmatch(entry["path"]):
            raise self.error("path", 'the path of flags is the JSON path of their list, such as "$.violations".')
        if ("effect" in entry) != ("changes" in entry):
            raise self.error(
                "flags", "give both effect, a flag's field, and changes, the effects that count; or neither."
            )
        return words | ({"changes": self.texts("changes", entry["changes"])} if "changes" in entry else {})

    def score(self, name: str, scale: Any) -> dict[str, Any]:
        entry: dict[str, Any] = {"range": [0, 1], "better": "higher"} | self.table(name, scale, ("range", "better"))
        ends = entry["range"]
        are_numbers = isinstance(ends, list) and all(type(end) in (int, float) and math.isfinite(end) for end in ends)
        if not are_numbers or len(ends) != 2 or ends[0] >= ends[1]:
            raise self.error("range", f"the range of '{name}' is its lowest and highest value, such as [1, 5].")
        if entry["better"] not in ("higher", "lower"):
            raise self.error("better", 'better is "higher" or "lower".')
        return entry

    def dismissal(self, dismissal: Any) -> dict[str, Any]:
        names = ("id", "kind", "workload", "design", "subject", "reason")
        entry = self.table("dismiss", dismissal, (*names, "on", "until"))
        if entry.keys().isdisjoint(("id", "kind")) or not {"reason", "on"} <= entry.keys():
            raise self.error("dismiss", "each [[dismiss]] needs an id or a kind, a reason, and a date as `on`.")
        for name, value in entry.items():
            if name in names and not isinstance(value, str):
                raise self.error(name, f"the {name} of a dismissal is a text in quotes.")
            if name not in names and not isinstance(value, date):
                raise self.error(name, f"'{name}' is a date with no quotes, as in {name} = 2026-12-01.")
        return {name: value if name in names else f"{value:%F}" for name, value in entry.items()}

    def table(self, name: str, value: Any, keys: Collection[str] | None = None) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self.error(name, f"'{name}' must be a table, such as [{name}].")
        for key in value:
            if keys is not None and key not in keys:
                raise self.error(key, f"unknown key '{key}'.{did_you_mean(key, keys)} Known: {', '.join(keys)}.")
        return value

    def texts(self, name: str, value: Any) -> list[str]:
        values = _listed(value)
        if not all(isinstance(item, str) for item in values):
            raise self.error(name, f"'{name}' must be a list of texts in quotes, such as [\"app.variant\"].")
        return values

    def amount(self, name: str, value: Any, limit: float = 1e12) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < limit:
            raise self.error(name, f"'{name}' must be a number, from 0 and below {limit:,.0f}.")
        return value

    def error(self, key: str, message: str) -> WarehouseError:
        return WarehouseError(f"{self.defaults.locate(key)}: {message}")

"""Vars: the built-in defaults, under a project's, under the command line's."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from spanhouse.errors import WarehouseError, did_you_mean
from spanhouse.project.yaml_files import Entry
from spanhouse.settings import Settings

VAR_CALL = re.compile(r"""\bvar\(\s*['"]([^'"]+)['"]""")


def resolve_vars(
    declared: Iterable[Entry], settings: Settings, given: Mapping[str, Any], texts: Iterable[str]
) -> dict[str, Any]:
    """A var that no text reads is refused: it is a typing mistake that would leave a default in force."""
    declarations = {
        entry.allow(("name", "description", "default", "type", "min", "max")).value("name", str): entry
        for entry in declared
    }
    chosen = {**settings.vars, **given}
    known = set(declarations)
    if chosen.keys() - known:
        known.update(name for text in texts for name in VAR_CALL.findall(text))
    for name, value in chosen.items():
        problem = _problem(name, value, declarations[name]) if name in declarations else None
        if name not in known:
            problem = f"nothing reads the var '{name}'.{did_you_mean(name, known)}"
        if problem:
            raise WarehouseError(f"{'--vars' if name in given else settings.locate(name)}: {problem}")
    return {name: entry.get("default") for name, entry in declarations.items()} | chosen


def _problem(name: str, value: Any, declaration: Entry) -> str | None:
    if value is None and declaration.get("default") is None:
        return None
    kind = declaration.choice("type", ("number", "integer", "text", "list"))
    if kind in ("text", "list"):
        return None if isinstance(value, str if kind == "text" else list) else f"the var '{name}' must be {kind}."
    low, high = declaration.get("min", 0), declaration.get("max", math.inf)
    if type(value) in ((int,) if kind == "integer" else (int, float)) and low <= value <= high and value < math.inf:
        return None
    bounds = f"from {low} to {high}" if high < math.inf else f"of {low} or more"
    noun = "whole number" if kind == "integer" else "number"
    return f"the var '{name}' must be a {noun} {bounds}."

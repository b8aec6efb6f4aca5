"""Puts the models and tests of a build in an order in which each finds what it reads."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from spanhouse.db.connections import Connection
from spanhouse.errors import BuildError
from spanhouse.store.manifest import Tables


@dataclass(frozen=True)
class Step:
    """A model to bring up to date, or a test to run."""

    reads: list[str]
    work: Callable[[Connection], None]


def needs_in_order(steps: Mapping[str, Step], kept: Tables) -> dict[str, list[str]]:
    """What each step must wait for. `kept` has the published models that are not selected, and so stay as they are."""
    needs = {name: [*step.reads, *_behind_kept_views(step.reads, kept)] for name, step in steps.items()}
    return {name: needs[name] for name in in_order(needs)}


def in_order(reads: Mapping[str, Iterable[str]]) -> list[str]:
    """Each name after those that it reads."""
    try:
        return [name for name in TopologicalSorter(reads).static_order() if name in reads]
    except CycleError as error:
        # The project's files have no cycle, so it passes through what was published.
        name = error.args[1][0]
        raise BuildError(f"'{name}' would be made from itself. Select every model that you edited.") from None


def _behind_kept_views(reads: Iterable[str], kept: Tables) -> Iterator[str]:
    """Such a view runs its published SQL, which may read a model that its file no longer does."""
    for view in (kept[read] for read in reads if read in kept and kept[read].kind == "view"):
        yield from (read for read in view.reads if read not in kept)
        yield from _behind_kept_views(view.reads, kept)

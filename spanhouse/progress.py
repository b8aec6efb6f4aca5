"""How the library tells a caller how far it has got."""

from collections.abc import Callable

# Called with what is being done, how much of it is finished, and how much there is.
Progress = Callable[[str, int, int], None]


def ignore_progress(activity: str, done: int, total: int) -> None:
    """For callers with nobody watching."""

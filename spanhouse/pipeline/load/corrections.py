"""Finds what a label file says that is new. Later labels win, so an old cell loaded again would undo a correction.

Cells are compared, not rows or files, since a file may come back renamed, sorted, edited or with another column.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from spanhouse.pipeline.load.label_checks import IS_RATED, columns_naming_runs

_DAY_US = 86_400 * 10**6

# A run or a task, a column and, for a verdict, its flag.
_Subject = tuple[str | None, ...]


@dataclass(frozen=True)
class Load:
    load_id: int
    file: str
    # Times are microseconds since 1970. Neither is ever less than that of an earlier load.
    written_by: int
    loaded_by: int


@dataclass(frozen=True, eq=False)
class Label:
    load: Load
    position: int
    labelled_at: int | None
    cells: Mapping[str, str]
    # This very row was in its file when that was last read, though it may not be stored.
    was_seen: bool = False

    @cached_property
    def names(self) -> dict[str, str]:
        """The cells that say what the label is about, and whose it is."""
        of_run = columns_naming_runs(self.cells)
        return {name: self.cells[name] for name in (*of_run, "flag_id", "kind", "labeller") if name in self.cells}

    @property
    def rank(self) -> tuple[int, int, bool, int, int]:
        """The highest wins. The models number labels in this same order."""
        time = self.load.written_by if self.labelled_at is None else self.labelled_at
        if self.labelled_at is not None and time % _DAY_US == 0:
            time = max(time, min(time + _DAY_US - 1, self.load.written_by))
        return time, self.load.loaded_by, self.labelled_at is not None, self.load.load_id, self.position

    def subjects(self) -> Iterator[tuple[_Subject, str]]:
        """Each thing that it gives a value, with the column."""
        run = tuple(map(self.names.get, ("trace_id", "task_id", "design")))
        for column in self.cells.keys() - self.names.keys() - {IS_RATED}:
            yield (*run, column, self.cells.get("flag_id") if column == "verdict" else None), column

    def value(self, column: str) -> tuple[str, bool]:
        return self.cells[column], column == "score" and IS_RATED in self.cells

    def repeats(self, earlier: "Label", column: str) -> bool:
        return self.value(column) == earlier.value(column) and self.labelled_at in (None, earlier.labelled_at)

    def agrees_on(self, other: "Label", names: Collection[str]) -> bool:
        """A name that either leaves out is no disagreement."""
        return all(self.names[name] == other.names[name] for name in names if name in self.names.keys() & other.names)

    def cells_for(self, columns: Collection[str]) -> dict[str, str]:
        kept = {*self.names, *columns, *([IS_RATED] if "score" in columns else [])}
        return {name: cell for name, cell in self.cells.items() if name in kept}


class _Finding(Enum):
    NEW = auto()
    KNOWN = auto()
    # It may be a deliberate return to an earlier value, or a stale copy of it.
    AMBIGUOUS = auto()


@dataclass
class News:
    """Columns, by the label that has them."""

    new: dict[Label, set[str]]
    ambiguous: dict[Label, set[str]]


class LabelHistory:
    def __init__(self, is_read: Callable[[str], bool]) -> None:
        self._is_read = is_read
        self._labels: dict[_Subject, list[Label]] = defaultdict(list)

    def add(self, label: Label, columns: Collection[str]) -> None:
        for subject, column in label.subjects():
            if column in columns:
                self._labels[subject].append(label)

    def compare(self, labels: Sequence[Label], own_files: Collection[str]) -> News:
        """`labels` are the rows of one file, and `own_files` the names that it has had."""
        by_subject: dict[tuple[_Subject, str], list[Label]] = defaultdict(list)
        for label in labels:
            for subject_and_column in label.subjects():
                by_subject[subject_and_column].append(label)
        news = News(defaultdict(set), defaultdict(set))
        for (subject, column), given in by_subject.items():
            for label, finding in _Cell(column, given, self._labels.get(subject, []), own_files).findings():
                if finding is _Finding.NEW:
                    news.new[label].add(column)
                elif finding is _Finding.AMBIGUOUS and self._is_read(column):
                    news.ambiguous[label].add(column)
        return news


@dataclass
class _Cell:
    """What one file, and the store, say of one subject."""

    column: str
    given: list[Label]
    stored: list[Label]
    own_files: Collection[str]

    def findings(self) -> Iterator[tuple[Label, _Finding]]:
        if not self.stored and all(label.was_seen for label in self.given):
            return  # It was pruned.
        by_names: dict[frozenset[tuple[str, str]], list[Label]] = defaultdict(list)
        for label in self.given:
            by_names[frozenset(label.names.items())].append(label)
        for *before, last in by_names.values():
            finding = self._of_last(last, before)
            yield last, finding
            # The rows before it count with it, or by their own dates.
            for label in before:
                if (finding is _Finding.NEW or label.labelled_at is not None) and not self._repeated(label):
                    yield label, _Finding.NEW

    def _repeated(self, label: Label) -> list[Label]:
        return [old for old in self.stored if label.repeats(old, self.column) and label.agrees_on(old, label.names)]

    def _of_last(self, label: Label, before: list[Label]) -> _Finding:
        if not (repeated := self._repeated(label)):
            return _Finding.NEW
        own = [old for old in self.stored if old.load.file in self.own_files and old.names == label.names]
        latest = max(own, key=lambda old: old.rank, default=label)
        if latest.value(self.column) != label.value(self.column) and label.labelled_at in (None, latest.labelled_at):
            # The cell has been edited back.
            return _Finding.NEW
        winner = self._winner(label, self.stored)
        if winner.value(self.column) == label.value(self.column):
            # It may have gained a labeller.
            return _Finding.KNOWN if any(old.names == label.names for old in repeated) else _Finding.NEW
        times_given = 1 + sum(label.repeats(other, self.column) for other in before)
        times_stored = sum(old.load.file in self.own_files for old in repeated)
        was_in_this_file = max(times_stored, label.was_seen) >= times_given
        would_win = self._winner(label, [winner, *self.given]) is label
        return _Finding.AMBIGUOUS if would_win and not was_in_this_file else _Finding.KNOWN

    @staticmethod
    def _winner(label: Label, rivals: list[Label]) -> Label:
        about = label.names.keys() - {"labeller"}
        return max((rival for rival in rivals if label.agrees_on(rival, about)), key=lambda rival: rival.rank)

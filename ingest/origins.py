"""Where a file lies, and the other files that the user gave. One run of an agent may be spread over several."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from .errors import NotAnExport, UnreadableFile

# The instrumentation scope of the spans that are made from a transcript.
TRANSCRIPT_SCOPE = "spanhouse.transcript"
# Harbor names a trial's folder for its task, and then two underscores and some random letters.
_TRIAL_NAME = re.compile(r".+__[A-Za-z0-9]+")
TRIAL_RESULTS = ("result.json", "results.json")


class Given:
    """The files that a reader may look into, beside its own. It can open no others."""

    def __init__(
        self, names: Iterable[str] = (), open_file: Callable[[str], AbstractContextManager[Any]] = nullcontext
    ) -> None:
        self._names, self.open_file = names, open_file
        # What readers have worked out from these files, by any key of theirs.
        self.known: dict[Any, Any] = {}

    def in_folder(self, folder: PurePosixPath) -> dict[str, str]:
        """The full name of each, by its own."""
        return self._folders.get(folder, {})

    def named_for(self, log_id: str) -> list[str]:
        """Those whose name, less its extensions, is this id or ends in a dash and this id."""
        return self._by_ending.get(log_id, [])

    @cached_property
    def _folders(self) -> dict[PurePosixPath, dict[str, str]]:
        folders: dict[PurePosixPath, dict[str, str]] = defaultdict(dict)
        for name in self._names:
            folders[_path(name).parent][_path(name).name] = name
        return folders

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self._names:
            words = _path(name).name.partition(".")[0].split("-")
            for start in range(len(words)):
                found["-".join(words[start:])].append(name)
        return found


@dataclass
class Origin:
    name: str = ""
    given: Given = field(default_factory=Given)
    # Reads a file, given open, in whatever format it is. The reading of this one sets it.
    read: Callable[[Any, Origin], Iterator[Any]] | None = None
    # Those of the transcript in this file, as they are read.
    turns: list[Any] = field(default_factory=list)

    @property
    def path(self) -> PurePosixPath:
        return _path(self.name)

    @cached_property
    def trial(self) -> PurePosixPath | None:
        """The folder of the Harbor trial whose agent wrote this file."""
        for folder in (folder for folder in self.path.parents if folder.name == "agent"):
            trial = folder.parent.parent.parent if folder.parent.parent.name == "steps" else folder.parent
            if _TRIAL_NAME.fullmatch(trial.name) or self.given.in_folder(trial).keys() & set(TRIAL_RESULTS):
                return trial
        return None

    def turns_of_log(self, log_id: str) -> list[Any]:
        """Those of the nearest other file that is named for this id."""
        names = [name for name in self.given.named_for(log_id) if name != self.name]
        nearest = max(names, key=lambda name: len(set(_path(name).parents) & set(self.path.parents)), default=None)
        return self.turns_in(nearest) if nearest else []

    def turns_in(self, name: str) -> list[Any]:
        """Empty if the file cannot be read. Its own load then says why."""
        key = ("turns", name)
        if key not in self.given.known and self.read:
            other = Origin(name, self.given)
            # Noted first, since two files may name each other.
            self.given.known[key] = other.turns
            with suppress(OSError, NotAnExport, UnreadableFile), self.given.open_file(name) as file:
                for _ in self.read(file, other):
                    pass
        return list(self.given.known.get(key, []))


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))

"""What came of reading one file."""

import zlib
from dataclasses import dataclass, field

import pyarrow as pa

from spanhouse.ingest import LABELS, UNRECOGNISED, Bookmark, Reject
from spanhouse.pipeline.load.inputs import SCORES_SETTING, InputFile

_NO_LABELS = LABELS.empty_table()


@dataclass
class FileResult:
    load_id: int
    file: InputFile
    # loaded; cut_off, when its last record is unfinished; skipped, when it is no export; refused; or unread.
    status: str = "loaded"
    # Why it was skipped, if more is known than that it is in no format of ours.
    reason: str | None = None
    format: str | None = None
    readers: set[str] = field(default_factory=set)
    spans: int = 0
    events: int = 0
    erased: int = 0
    labels: pa.Table = field(default_factory=lambda: _NO_LABELS)
    label_columns: frozenset[str] = frozenset()
    is_on_another_scale: bool = False
    rejects: list[Reject] = field(default_factory=list)
    # Of a label file, by which it is known after a move.
    checksum: int | None = None
    # Of a whole file on disk, by which it is known in a fresh checkout.
    digest: str | None = None
    bookmark: Bookmark | None = None
    # Of an archive. Their spans and events are stored under the archive's load.
    members: list["FileResult"] = field(default_factory=list)
    seconds: float = 0

    @property
    def label_count(self) -> int:
        return int(self.labels.num_rows)

    @property
    def was_read(self) -> bool:
        return self.status in ("loaded", "cut_off")

    def skip(self, reason: str | None) -> None:
        self._give_up("skipped")
        self.reason = reason

    def refuse(self, reason: str, status: str = "refused") -> None:
        self._give_up(status)
        self.reject("whole file", reason)

    def reject(self, position: str, reason: str) -> None:
        cause = zlib.crc32(f"{self.file.name} {reason}".encode())
        self.rejects.append(
            Reject(position, reason, f"{cause:08x}, {self.file.bytes} bytes at {self.file.modified_ns}")
        )

    def _give_up(self, status: str) -> None:
        self.status, self.labels, self.rejects, self.members = status, _NO_LABELS, [], []
        self.spans = self.events = self.erased = 0
        self.bookmark = None
        # These have it tried again, by a later release or under other settings.
        self.readers |= {UNRECOGNISED, SCORES_SETTING} if self.label_columns else {UNRECOGNISED}

"""JSON text to records: one document, JSON Lines, or documents with a program's own output between them."""

import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from .. import limits
from ..errors import NotAnExport
from ..rows import Rows
from .compression import Content, record_too_large
from .helpers import Helpers, read_parts
from .records import Records

# A line that opens an object starts a record, unless the line before is waiting for a value.
_BOUNDARY = r"\n(?<![,\[:]\n)(?<![,\[:]\r\n)(?=\{)"
_TEXT_BOUNDARY, _BYTES_BOUNDARY = re.compile(_BOUNDARY), re.compile(_BOUNDARY.encode())
# Top-level arrays are read an item at a time, so that a bad item does not cost the others.
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff\x1e]*")
# A console span after text that did not end its line, or a record after the NULs that a crash or rotation leaves.
_OPENS_MID_LINE = r'\{\r?\n {4}"name"|\{(?<=\x00\{)'
_NEXT_RECORD = re.compile(rf"(?<=\n)[ \t]{{0,8}}\{{|{_OPENS_MID_LINE}")
_UNFINISHED_TOKEN = re.compile(r'[^\s,:{}\[\]"]{0,12}\s*')
_OPENS_A_LINE = re.compile(rf"(?m)^[ \t\[]{{0,40}}\{{|{_OPENS_MID_LINE}".encode())
# Each syntax error costs a pass over its segment, so this keeps the time linear.
_MAX_ERRORS_PER_SEGMENT = 100
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Piece:
    """A run of whole records."""

    data: bytes
    first_line: int
    lines: int
    is_last: bool


def read(content: Content, encoding: str, records: Records, helpers: Helpers | None) -> Iterator[None]:
    """Read the records, pausing wherever a batch may end."""
    head, rows = content.head, records.rows
    read_bytes: Callable[[int], bytes] = content.read
    if encoding != "utf-8":
        text = io.TextIOWrapper(io.BufferedReader(content), encoding, errors="replace", newline="")
        head = head.decode(encoding, errors="replace").encode()

        def read_bytes(size: int) -> bytes:
            return text.read(size).encode()

    if not (_OPENS_A_LINE.search(head) and re.search(_telltale(records).encode(), head)):
        raise NotAnExport
    for piece in read_parts(_numbered(_pieces(read_bytes), rows.bookmark.line), _read_piece, records, helpers):
        if rows.format is None:
            # A file whose only record is broken is still an export, and should not be passed over as unrelated.
            if not (rows.has_broken_records and head.lstrip().startswith((b"{", b"["))):
                raise NotAnExport
            rows.format = "JSON"
            rows.note_unrecognised()
        if encoding == "utf-8":
            whole = _finished_part(piece.data, rows) if piece.is_last else piece.data
            rows.bookmark.move_past(whole, piece.lines - piece.data.count(b"\n", len(whole)))
        yield


def _numbered(pieces: Iterator[tuple[bytes | None, bool]], line: int) -> Iterator[_Piece]:
    for data, is_last in pieces:
        if data is None or _has_too_many_parts(data):
            raise record_too_large(f"line {line}")
        yield (piece := _Piece(data, line, data.count(b"\n"), is_last))
        line += piece.lines


def _read_piece(piece: _Piece, records: Records) -> None:
    if not _read_at_once(piece.data, records):
        _read_text(piece.data, records, partial(_line_name, piece.first_line), piece.is_last)


def _has_too_many_parts(piece: bytes) -> bool:
    return len(piece) > limits.BATCH_BYTES and piece.count(b"{") + piece.count(b"[") > limits.MAX_RECORD_PARTS


def _finished_part(piece: bytes, rows: Rows) -> bytes:
    """Of a file's last piece, the part that nothing appended can change."""
    is_finished = piece.endswith((b"}\n", b"}\r\n")) and not rows.is_cut_off
    return piece if is_finished else piece[: _last_boundary(piece)]


def read_documents(documents: list[tuple[str, bytes]], records: Records) -> None:
    """Read documents whose bounds are already known, each given with its position."""
    if not _read_at_once(b"\n".join(data for _, data in documents), records):
        for position, data in documents:
            _read_text(data, records, partial(_same_name, position), ends_file=False)


def _line_name(first_line: int, offset: int) -> str:
    return f"line {first_line + offset}"


def _same_name(position: str, offset: int) -> str:
    return position


def _telltale(records: Records) -> str:
    """A regular expression that finds a key of any format."""
    keys = dict.fromkeys(key for format in records.formats for key in format.telltales)
    return f'(?i)"({"|".join(keys)})'


def _read_at_once(piece: bytes, records: Records) -> bool:
    records.rows.input_bytes += len(piece)
    return records.read_json_at_once(piece)


def _read_text(piece: bytes, records: Records, position: Callable[[int], str], ends_file: bool) -> None:
    """Read whole records. `position` names a line of the piece, counted from 0."""
    text = piece.decode(errors="replace")
    is_garbled = "\ufffd" in text and text.encode() != piece
    segments = _TEXT_BOUNDARY.split(text)
    line = 0
    for number, segment in enumerate(segments, 1):
        _read_segment(segment, line, records, position, ends_file and number == len(segments), is_garbled)
        line += segment.count("\n") + 1


def _pieces(read_bytes: Callable[[int], bytes]) -> Iterator[tuple[bytes | None, bool]]:
    """Runs of whole records, each with whether it ends the file. None stands for a record that is too large."""
    pending: list[bytes] = []
    while len(block := read_bytes(limits.PIECE_BYTES)) >= limits.PIECE_BYTES:
        if cut := _last_boundary(block):
            yield b"".join([*pending, memoryview(block)[:cut]]), False
            pending = []
        pending.append(block[cut:])
        if sum(map(len, pending)) > limits.MAX_RECORD_BYTES:
            yield None, False
    yield b"".join([*pending, block]), True


def _last_boundary(block: bytes) -> int:
    end = len(block)
    # From offset 2, so that the pattern can see how the line before ends.
    while (end := block.rfind(b"\n{", 2, end)) >= 0:
        if _BYTES_BOUNDARY.match(block, end):
            return end + 1
    return 0


def _read_segment(
    text: str, line: int, records: Records, position: Callable[[int], str], ends_file: bool, is_garbled: bool
) -> None:
    start = end = errors = 0
    on_this_line = 0
    while True:
        previous, start = start, _skip_punctuation(text, end)
        if start == len(text):
            return
        newlines = text.count("\n", previous, start)
        line += newlines
        on_this_line = 1 if newlines else on_this_line + 1
        where = position(line) + (f", record {on_this_line}" if on_this_line > 1 else "")
        if text[start] != "{":
            end = _next_record(text, start)
            records.rows.stray(where, "not JSON", text[start:end].rstrip())
            continue
        try:
            record, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            if ends_file and _is_cut_off(text, start, error):
                records.rows.is_cut_off = True
                return
            errors += 1
            end = _next_sibling(text, start) if errors < _MAX_ERRORS_PER_SEGMENT else len(text)
            _set_aside(text[start:end].rstrip(), where, error, records)
        else:
            records.read(record, where)
            if is_garbled and text.find("\ufffd", start, end) >= 0:
                records.note_garbled(where)


def _skip_punctuation(text: str, start: int) -> int:
    match = _BETWEEN_RECORDS.match(text, start)
    return match.end() if match else start


def _next_record(text: str, start: int) -> int:
    match = _NEXT_RECORD.search(text, start + 1)
    return match.start() if match else len(text)


def _next_sibling(text: str, start: int) -> int:
    """After a syntax error, the next object that opens a line at the same indentation."""
    before = text[text.rfind("\n", 0, start) + 1 : start]
    indent = len(before) if before.isspace() and len(before) < 100 else 0
    match = re.compile(rf"\n[ \t]{{{indent}}}\{{|{_OPENS_MID_LINE}").search(text, start + 1)
    return match.start() if match else len(text)


def _is_cut_off(text: str, start: int, error: Exception) -> bool:
    if not isinstance(error, json.JSONDecodeError) or text.find("\n{", start) >= 0:
        return False
    is_one_finished_line = text.find("\n", start) == len(text) - 1 and text[start:].strip() != "{"
    ran_out = error.msg.startswith("Unterminated string") or _UNFINISHED_TOKEN.fullmatch(text, error.pos)
    return bool(ran_out) and not is_one_finished_line


def _set_aside(text: str, position: str, error: Exception, records: Records) -> None:
    if isinstance(error, json.JSONDecodeError):
        reason = f"not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting').lower()}"
    elif isinstance(error, RecursionError):
        reason = f"a value is nested more than {limits.MAX_NESTING} levels deep"
    else:
        reason = "a number has too many digits"
    if re.search(_telltale(records), text):
        records.rows.reject(position, reason, text)
    else:
        records.rows.stray(position, reason, text)

"""What can be wrong with a file, or with one of its records."""

from dataclasses import dataclass

from .limits import MAX_NESTING

# Listed among a file's readers when some or all of it was not read, so that a later release tries it again.
UNRECOGNISED = "unrecognised"
TOO_DEEP = f"a value is nested more than {MAX_NESTING} levels deep"


class NotAnExport(Exception):
    """The file is not for us. The message, if there is one, says what it seems to be, and quotes no value."""


class UnreadableFile(Exception):
    """The format is known, but the file as a whole is ambiguous or past a limit. The message names the cause."""


class BadRecord(Exception):
    """A record cannot be read. The message becomes the reject's reason, so it never quotes content."""


@dataclass(frozen=True)
class Reject:
    """A record that was set aside. The reason never quotes prompt text."""

    position: str
    reason: str
    # Identifies the record by content, so that a renamed or grown file does not list it again.
    digest: str

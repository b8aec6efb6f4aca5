"""Sets out a prompt, a reply or an error for a terminal."""

from collections.abc import Iterator

from spanhouse.escaping import printable
from spanhouse.wording import counted

# What is kept of long text. The end matters too: a prompt's question and a traceback's cause are there.
HEAD_CHARS, HEAD_LINES = 400, 6
TAIL_CHARS, TAIL_LINES = 200, 3
# Less than this is shown, since it would take no more room than saying that it was left out.
MIN_FOLDED_CHARS = 80


def passage(label: str, text: str | None, is_full: bool) -> Iterator[str]:
    """Each line of the text is behind a bar, so that none can pass for a line of ours."""
    if not text:
        yield f"  {label}: {'no text captured' if text is None else 'empty'}"
        return
    yield f"  {label}:"
    text = text.replace("\r\n", "\n").removesuffix("\n")
    head = "\n".join(text[:HEAD_CHARS].split("\n")[:HEAD_LINES])
    tail = "\n".join(text[-TAIL_CHARS:].split("\n")[-TAIL_LINES:])
    folded = len(text) - len(head) - len(tail)
    if is_full or folded < MIN_FOLDED_CHARS:
        yield from _barred(text)
    else:
        yield from _barred(head)
        yield f"  ┊ {counted(folded, 'more character')}; --full shows them"
        yield from _barred(tail)


def _barred(text: str) -> Iterator[str]:
    return (f"  │ {line}" for line in printable(text, keep="\n\t").split("\n"))

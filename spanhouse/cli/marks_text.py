"""What `trace` says of the findings that a run shows."""

from collections.abc import Collection, Iterator, Sequence

from spanhouse.answers.marks import Example
from spanhouse.escaping import printable

# It can be searched for in a pager.
SIGN = ">>"


def findings_shown(examples: Sequence[Example], shown_spans: Collection[str | None] | None = None) -> Iterator[str]:
    """A transcript leaves out spans that are no calls, so the marks that are not on `shown_spans` are given here."""
    if examples:
        yield ""
    for example in examples:
        details = [example.look_at, example.error]
        if shown_spans is not None:
            elsewhere = dict.fromkeys(note for span_id, note in example.notes.items() if span_id not in shown_spans)
            details += [f"On a span that is shown without --messages: {note}" for note in elsewhere]
        if example.beside:
            details.append(f"The run to compare it with is {example.beside.trace_id}.")
        yield printable(f"Finding {example.finding['rank']}: {example.finding['headline']}")
        yield from (printable(f"  {detail}") for detail in details if detail)


def marks_on(span_id: str | None, examples: Sequence[Example]) -> Iterator[str]:
    for example in examples:
        if span_id is not None and span_id in example.notes:
            yield printable(f"{SIGN} finding {example.finding['rank']}: {example.notes[span_id]}")

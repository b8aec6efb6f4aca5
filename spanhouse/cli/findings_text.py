"""Findings as text for a terminal, and as Markdown for a chat or a job's summary."""

from collections.abc import Iterator, Sequence

from spanhouse.answers.findings import Finding, as_line, examples_of, money_at_stake, place_of, trace_command
from spanhouse.escaping import escape_markdown, printable


def as_text(finding: Finding, store_option: Sequence[str], with_id: bool = False) -> Iterator[str]:
    yield printable(f"  - {_label(finding)}{as_line(finding)}")
    details = _details(finding)
    details += [f"Example: {trace_command(trace_id, store_option)}" for trace_id in _example(finding)]
    if with_id and finding["id"]:
        details.append(f"Id: {finding['id']}")
    yield from (printable(f"    {detail}") for detail in details)


def as_markdown(finding: Finding, store_option: Sequence[str]) -> Iterator[str]:
    label, place = _label(finding).strip(), place_of(finding)
    yield "- " + " ".join(
        filter(
            None, [label and f"**{label}**", place and f"{_code(place)}:", as_markdown_sentence(finding["headline"])]
        )
    )
    yield from (f"  - {as_markdown_sentence(detail)}" for detail in _details(finding))
    yield from (f"  - Example: {_code(trace_command(trace_id, store_option))}" for trace_id in _example(finding))


def _label(finding: Finding) -> str:
    return "" if finding["status"] in (None, "ongoing") else f"{finding['status'].capitalize()}: "


def _is_past(finding: Finding) -> bool:
    return finding["status"] in ("fixed", "dismissed", "ended")


def _details(finding: Finding) -> list[str]:
    money = money_at_stake(finding)
    what_to_do = [] if _is_past(finding) else [money and f"{money}.", finding["advice"]]
    return [detail for detail in (finding["history"], *what_to_do) if detail]


def _example(finding: Finding) -> list[str]:
    return [] if _is_past(finding) else examples_of(finding)[:1]


def as_markdown_sentence(sentence: str) -> str:
    """Names are between backticks. They become code, in which nothing is markup or a mention."""
    return "".join(_code(part) if at % 2 else escape_markdown(part) for at, part in enumerate(sentence.split("`")))


def _code(text: str) -> str:
    # A chat reads a mention such as <!channel> even in code.
    inert = printable(text).replace("`", "'").replace("<", "< ")
    return f"`{inert}`" if text else ""

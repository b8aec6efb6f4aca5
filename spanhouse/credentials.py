"""Knows a credential by the name that it is given or by its shape, and masks it in any text.

Whatever searches a whole text is RE2, which is far quicker than `re` at a choice of many words.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import re2

# Raise it when more is masked, and each store's next load masks what it already holds.
VERSION = 2
# Staging reads this as "not captured", so masked prompts are never counted as duplicates of each other.
MASK = "__REDACTED__"

# A name counts by how it ends, whatever its case and separators: `http.request.header.x_api_key`, `clientSecret`.
_KINDS_OF_KEY = "api|access|secret|private|subscription|licen[cs]e|master|account|signing|encryption|auth|app|functions"
_WORDS = "authorization|cookies?|password|passwd|passphrase|secret|credentials?|token|jwt|bearer|auth"
_NAME = rf"(?:(?:{_KINDS_OF_KEY})[-_. ]?keys?|{_WORDS})"
_NAME_IN_URL = r"(?:[\w-]*-)?(?:key|sig|signature|pwd)"
# Tokens that mark a place in a list, and the tokens of a language model.
_OTHER_TOKENS = (
    r"(?:page|next|continuation|cursor|pagination|sync|first|last|input|output|stop|(?:\b|_)(?:per|eos|bos|pad|unk))"
    r"[-_. ]?token"
)
# These also name ordinary words, as in `{"token": "the", "logprob": -1}` and `auth=basic`.
_VAGUE_NAMES = r"(?:^|\.)(?:token|key|sig)|auth"
_SHORTEST_UNDER_A_VAGUE_NAME = 8

_KEY_SHAPES = (
    r"(?:sk|gsk|xai|pplx)[-_][\w-]*[A-Za-z0-9]{20}[\w-]*",
    r"sk-lf-[\w-]{20,}",
    r"(?:lsv2_(?:pt|sk)|gh[pousr]|github_pat)_\w{20,}",
    r"hf_[A-Za-z0-9]{30,}",
    r"xox[abprs]-[\w-]{20,}",
    r"AIza[\w-]{30,}",
    r"A[KS]IA[A-Z0-9]{16}",
    r"eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+",
)
# Of each, the one group is the credential.
_OTHER_SHAPES = (
    r"Bearer ([\w.~+/=-]*[0-9][\w.~+/=-]{6,})",
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[A-Za-z0-9+/=\s]|\\+[nr/])+)",
    r""":\\*/\\*/[^\s/:@"'\\]*:([^\s/"'\\]+)@""",
)
_NAMED = rf"""(?i:(?:\\[nrt])?(?P<name>[\w.-]*{_NAME})(?P<closing>\\*["'])? *[:=] *)"""
_PARAMETER = rf"(?i:(?:[?&;]|\\u0026)(?P<parameter>{_NAME_IN_URL})=)"
# A text that this does not match holds no credential. It asks nothing of what lies beside a match.
HINT = "|".join([rf"""(?i:{_NAME}\\*["']? *[:=])""", _PARAMETER, *_KEY_SHAPES, *_OTHER_SHAPES])

# A word may also start after a line break that JSON has escaped.
_SHAPE = re2.compile("|".join([rf"(?:^|\W|\\[nrt])({'|'.join(_KEY_SHAPES)})", *_OTHER_SHAPES]))
_ASSIGNMENT = re2.compile(f"{_NAMED}|{_PARAMETER}")
_IS_NAME = re.compile(rf"{_NAME}(?:\.\d+)?$", re.IGNORECASE)
_IS_OTHER_TOKEN = re.compile(rf"{_OTHER_TOKENS}$", re.IGNORECASE)
_IS_VAGUE = re.compile(rf"(?:{_VAGUE_NAMES})$", re.IGNORECASE)
_IS_NOTHING = re.compile(r"none|null|true|false|\[\]|\{\}|\$?\{\w+\}|<[\w -]+>|\W*|[_\[]*redacted[\]_]*", re.IGNORECASE)
_IS_PLAIN_WORD = re.compile(r"[A-Za-z_.:`]+")
_OPENS_AS_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}")
_IS_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?|0x[\da-f]+", re.IGNORECASE)
# What follows the quote shows that it opens a value, and does not close the JSON string `"Type your password:"`.
_OPENING_QUOTE = re.compile(r"""(?:\[\s*)?b?(\\*)(["'])(?![,:}\]\s"'\\])""")
_NEXT_IN_LIST = re.compile(r"""\\*["'],\s*(\\*)(["'])""")
_QUOTE = re.compile(r"""(?<!\\)(\\*+)(["'])""")
_BARE_VALUE = re.compile(
    r"""(?i:(?:bearer|basic|token) )?(?!=)[^\s&;,"'\\<>(){}\[\]]{1,8000}(?:; [\w.-]+=[^\s;,"'\\]+)*"""
)
_DIGITS = re.compile(r"\d+(?=\s*[,}])")


def is_credential(name: str, value: str) -> bool:
    """Whether an attribute, or a field of one, holds a credential."""
    return is_credential_name(name) and _is_worth_masking(name, value)


def is_credential_name(name: str) -> bool:
    return bool(_IS_NAME.search(name)) and not _IS_OTHER_TOKEN.search(name)


def without_credentials(text: str, is_kept: Callable[[str], bool]) -> str:
    """All else stays to the byte, and JSON stays valid. `is_kept` is asked of each name, and of '' for a shape."""
    places = list(_named_values(text, is_kept))
    if not is_kept(""):
        places += [(found.start(found.lastindex), found.end(found.lastindex), MASK) for found in _SHAPE.finditer(text)]
    return replaced(text, sorted(places))


def replaced(text: str, places: Iterable[tuple[int, int, str]]) -> str:
    """Each place is a start, an end and what to write there, in order. Those that overlap become one."""
    pieces, done = [], 0
    for start, end, mask in places:
        if start >= done:
            pieces += [text[done:start], mask]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _is_worth_masking(name: str, value: str) -> bool:
    if _IS_NOTHING.fullmatch(value) or value == name:
        return False
    if name.lower().endswith("token") and _IS_NUMBER.fullmatch(value):
        return False
    return len(value) >= _SHORTEST_UNDER_A_VAGUE_NAME or not _IS_VAGUE.search(name)


def _named_values(text: str, is_kept: Callable[[str], bool]) -> Iterator[tuple[int, int, str]]:
    """Where each value lies that follows a credential's name, and what to write there."""
    end = 0
    for found in _ASSIGNMENT.finditer(text):
        name = found["name"] or found["parameter"]
        if found.start() >= end and not _IS_OTHER_TOKEN.search(name) and not is_kept(name):
            for start, end, mask in _values_after(text, found):
                if _is_worth_masking(name, text[start:end]):
                    yield start, end, mask


def _values_after(text: str, assignment: Any) -> Iterator[tuple[int, int, str]]:
    closing = assignment["closing"]
    if opening := _OPENING_QUOTE.match(text, assignment.end()):
        is_list = opening[0].startswith("[")
        while opening:
            end = _end_of_string(text, opening)
            yield opening.end(), end, MASK
            opening = _NEXT_IN_LIST.match(text, end) if is_list else None
    elif closing:
        if digits := _DIGITS.match(text, assignment.end()):
            yield *digits.span(), f"{closing}{MASK}{closing}"
    elif (bare := _BARE_VALUE.match(text, assignment.end())) and not _is_code_or_prose(text, assignment, bare):
        yield *bare.span(), MASK


def _is_code_or_prose(text: str, assignment: Any, value: re.Match[str]) -> bool:
    """As `token = fetch()` and "the secret: patience" are. A URL's parameter or a shell's variable may be any word."""
    if _is_part_of_an_id(text, assignment, value[0]) or text.startswith(("(", "["), value.end()):
        return True
    start, name = assignment.start(), assignment["name"]
    is_setting = not name or name.isupper() or start == 0 or text[start - 1] in "?&;\\\"'"
    return not (is_setting and assignment[0].endswith("=")) and _IS_PLAIN_WORD.fullmatch(value[0]) is not None


def _is_part_of_an_id(text: str, assignment: Any, value: str) -> bool:
    """As in a graph's `get_token:1f0c22aa-77b1` or an ARN's `:secret:prod-db`, and unlike a header with no space."""
    if not assignment[0].endswith(":"):
        return False
    name = assignment["name"]
    is_in_a_chain = text.endswith((":", "|"), 0, assignment.start())
    is_graph_node = "-" not in name and _OPENS_AS_UUID.match(value) is not None
    return is_in_a_chain or is_graph_node or len(value) < _SHORTEST_UNDER_A_VAGUE_NAME or bool(_IS_VAGUE.search(name))


def _end_of_string(text: str, opening: re.Match[str]) -> int:
    """In JSON within JSON, a string opens with \\" and a quote inside it is written \\\\\\"."""
    inner_escapes = 2 * len(opening[1]) + 1
    for quote in _QUOTE.finditer(text, opening.end()):
        is_escaped = len(quote[1]) % (inner_escapes + 1) == inner_escapes
        # A stray apostrophe must not run on past the end of the JSON string that it is in.
        if (quote[2] == opening[2] and not is_escaped) or (opening[2], quote[2]) == ("'", '"'):
            return quote.start()
    return len(text)

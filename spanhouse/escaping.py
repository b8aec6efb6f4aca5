"""Whatever a trace held stays text in a terminal, a spreadsheet or Markdown."""

import re

# Control characters, the marks that reverse the direction of text, and what cannot be encoded.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\n]")
# An underscore within a word, as in `cost_usd`, is not emphasis.
MARKDOWN_SIGN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")


def printable(text: str, keep: str = "") -> str:
    """Spell out each unsafe character, other than those in `keep`, as Python would."""
    return UNSAFE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def escape_json(document: str) -> str:
    """The same JSON, with its unsafe characters written as JSON's own escapes."""
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", document)


def escape_markdown(text: str) -> str:
    escaped = MARKDOWN_SIGN.sub(r"\\\g<0>", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def escape_formula(text: str) -> str:
    """A leading quote stops a spreadsheet from running a cell."""
    return f"'{text}" if FORMULA.match(text) else text

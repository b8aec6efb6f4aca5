"""A value to erase, known in any letter case and however JSON or a URL has escaped it."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

_JSON_ESCAPE = re.compile(r"(?<!\\)\\++(?:u([0-9a-fA-F]{4})|([nrt\"/]))")
_SHORT_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "/": "/"}
# Digits, and the letters of the alphabets that put spaces between words: Latin, Greek and Cyrillic.
_IN_A_WORD = "[0-9a-z\u00df-\u00f6\u00f8-\u024f\u0370-\u052f]"


class Value:
    def __init__(self, typed: str) -> None:
        self.typed, self._folded = typed, _folded(typed.strip())
        self._word = re.compile(_as_a_word(self._folded))

    @property
    def hint(self) -> str:
        """For DuckDB: a text that this does not match cannot hold the value."""
        forms = {unicodedata.normalize(form, self.typed.strip()) for form in ("NFC", "NFD")}
        end = "(?:$|[^0-9a-z])" if re.search("[0-9a-z]$", self._folded) else ""
        return f"(?i:(?:{'|'.join(''.join(map(_spellings, form)) for form in sorted(forms))}){end})"

    def is_all_of(self, text: str) -> bool:
        # A table that went through pandas has 12.0 for 12.
        return any(reading.strip() in (self._folded, f"{self._folded}.0") for reading in self._readings(text))

    def is_in(self, text: str) -> bool:
        """As a word of its own: 12 is in "user-12", and not in "123" or "3.12"."""
        return any(self._folded in reading and self._word.search(reading) for reading in self._readings(text))

    def _readings(self, text: str) -> Iterator[str]:
        unescaped = _unescaped(text)
        yield _folded(unescaped)
        # In a Windows path or account, `\nina` is no line break.
        if "\\" in self.typed or ":\\" in text:
            yield _folded(text)
        if "%" in text or ("+" in text and " " in self._folded):
            yield _folded(unquote(unescaped.replace("+", " ")))


def _folded(text: str) -> str:
    return re.sub(r"\\+", r"\\", unicodedata.normalize("NFC", text).lower())


def _as_a_word(value: str) -> str:
    before = f"(?<!{_IN_A_WORD})" if re.match(_IN_A_WORD, value) else ""
    after = f"(?!{_IN_A_WORD})" if re.search(f"{_IN_A_WORD}$", value) else ""
    if value[:1].isdigit():
        before += r"(?<!\d\.)"
    if value[-1:].isdigit():
        after += r"(?!\.0*[1-9])"
    if "@" in value:
        # jo.ann@example.com is not ann@example.com, and nor is ann@example.com.au.
        before, after = rf"{before}(?<!\w[._+-])", rf"{after}(?![.-]\w)"
    return f"{before}{re.escape(value)}{after}"


def _unescaped(text: str) -> str:
    """At any depth, since JSON in JSON only has more backslashes."""
    units = _JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else _SHORT_ESCAPES[found[2]], text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _spellings(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    spellings = [rf"\\*\x{{{ord(character):x}}}", *([r"\+", r"\\+[nrt]"] if character.isspace() else [])]
    for cased in sorted({character.lower(), character.upper()}):
        units = re.findall("....", cased.encode("utf-16-be").hex())
        spellings += ["".join(rf"\\+u{unit}" for unit in units), "".join(f"%{byte:02x}" for byte in cased.encode())]
    return f"(?:{'|'.join(spellings)})"

"""Tells the Jinja in an ad-hoc query from text that only looks like it, such as a LIKE pattern or a JSON literal.

Outside quotes and comments, every tag is Jinja. In a comment, none is. Within quotes, a tag is Jinja only if it calls
something, as `'{{ var("x") }}'` does, or uses a name that Jinja knows, such as the variable of a loop around it.
"""

import re

OPENER = re.compile(r"\{[{%#]")
JINJA_STRING = r"""(?:"[^"]*"|'[^']*')"""
TAG_CONTENT = rf"""(?:{JINJA_STRING}|(?!\{{[{{%])[^'"])*?"""
RAW_BLOCK = r"\{%-?\s*raw\s*-?%\}.*?\{%-?\s*endraw\s*-?%\}"
EXPRESSION = rf"\{{\{{(?!\{{){TAG_CONTENT}\}}\}}"
STATEMENT = rf"\{{%-?\s*(?:if|elif|else|endif|for|endfor)\b{TAG_CONTENT}%\}}"
TAG_IN_QUOTES = re.compile(f"(?P<raw>{RAW_BLOCK})|{EXPRESSION}|{STATEMENT}", re.DOTALL)
# Whatever comes next in SQL that is not within quotes.
NEXT_PART = re.compile(
    rf"(?P<jinja>{RAW_BLOCK}|{EXPRESSION}|\{{%{TAG_CONTENT}%\}}|\{{#.*?#\}})"
    r"|(?P<comment>--[^\n]*|/\*.*?\*/)"
    r"""|(?P<quote>\b[eE]'|'|"|\$(?:[A-Za-z_]\w*)?\$)"""
    r"|.",
    re.DOTALL,
)
# A function's call, and not a method's or a filter's.
CALL = re.compile(r"(?<![\w.|])(?<!\| )[A-Za-z_]\w*\(|\b(var|ref|source)\s+\(")
# An opening brace as Jinja writes one that starts no tag.
PLAIN_BRACE = "{{ '{' }}"


def as_template(sql: str) -> str | None:
    """The query as a template in which only the real tags take effect, or None if it has no such tags."""
    if not OPENER.search(sql):
        return None
    scanner = _Scanner(sql)
    scanner.scan()
    return "".join(scanner.parts) if scanner.has_jinja else None


class _Scanner:
    def __init__(self, sql: str) -> None:
        self.sql, self.position = sql, 0
        self.parts: list[str] = []
        self.has_jinja = False
        self.known_names = {"run_started_at"}

    def scan(self) -> None:
        while part := NEXT_PART.match(self.sql, self.position):
            if part["jinja"]:
                self.take_jinja(part[0])
            elif OPENER.match(self.sql, self.position):
                # A tag that is not closed. Jinja will say so.
                self.take_jinja(self.sql[self.position :])
            else:
                self.take_text(part[0])
                if part["quote"]:
                    self.scan_quoted(part["quote"])

    def scan_quoted(self, opening: str) -> None:
        # Only an e'...' string has backslash escapes. A doubled quote ends one string and starts the next.
        has_escapes = opening.lower() == "e'"
        closing = "'" if has_escapes else opening
        while self.position < len(self.sql) and not self.sql.startswith(closing, self.position):
            tag = TAG_IN_QUOTES.match(self.sql, self.position)
            if tag and (tag["raw"] or self.is_meant(tag[0])):
                self.take_jinja(tag[0])
            else:
                length = 2 if has_escapes and self.sql[self.position] == "\\" else 1
                self.take_text(self.sql[self.position : self.position + length])
        if self.position < len(self.sql):
            self.take_text(closing)

    def is_meant(self, tag: str) -> bool:
        return bool(CALL.search(_without_strings(tag)) or _names(tag) & self.known_names)

    def take_jinja(self, tag: str) -> None:
        self.has_jinja = True
        if tag.startswith("{%"):
            # A statement can set any name that it holds, and the tags that go on from it are Jinja too.
            self.known_names |= _names(tag) | {"loop", "elif", "else", "endif", "endfor"}
        self.parts.append(tag)
        self.position += len(tag)

    def take_text(self, text: str) -> None:
        self.parts.append(text.replace("{", PLAIN_BRACE))
        self.position += len(text)


def _without_strings(tag: str) -> str:
    return re.sub(JINJA_STRING, " ", tag)


def _names(tag: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", _without_strings(tag)))

"""A long text is read back from the raw span that holds it, exactly, and whatever comes later."""

import json

from cases import tool
from kit import chat, prose, span

ODD = ['"quoted" \\ and\ttabbed\n', "café 日本語 👩‍👩‍👧 e\u0301", "nul \0 and \x1b", "\u2028 </script>"]
TEXTS = [f"{odd} {prose(odd, 150)} {odd}" for odd in ODD]


def sending(texts, **options):
    messages = [{"role": "user", "parts": [{"type": "text", "content": text}]} for text in texts]
    return chat() | {"gen_ai.input.messages": json.dumps(messages, **options)}


def test_texts_come_back_exactly_and_are_not_stored_twice(folder):
    spans = [
        span("plain", "call", attributes=sending(TEXTS, ensure_ascii=False)),
        span("escaped", "call", attributes=sending(TEXTS, ensure_ascii=True)),
        span("tool", "fetch", attributes=tool("fetch", **{"gen_ai.tool.call.result": TEXTS[1]})),
    ]
    folder.build_core(folder.write("first.jsonl", spans))
    sent = "select text from messages order by trace_id, position"
    assert folder.rows(sent) == [(text,) for text in TEXTS * 2]
    assert folder.one("select result from tool_calls") == TEXTS[1]
    stored = folder.rows("select text from int_text_places where text is not null")
    assert (TEXTS[0],) not in stored
    assert stored.count((TEXTS[1],)) == 1, "only the copy that is spelt in escapes"

    # A build that leaves the texts behind publishes this second copy of a span, in which they lie elsewhere.
    later = [span("plain", "call", end=5, attributes=sending(TEXTS[::-1], ensure_ascii=False))]
    folder.with_quick_models().quick_build(folder.write("later.jsonl", later))
    assert folder.rows(sent) == [(text,) for text in TEXTS * 2]

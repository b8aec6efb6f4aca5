"""Where a prompt first changed is kept from night to night, and is found again for a slice."""

import pytest
from kit import chat, prose, run_of, span

# Enough that DuckDB plans its joins as it does in a real store.
QUIET = [one for n in range(300) for one in run_of(f"quiet{n}")]


def two_turns(name, tokens, same_chars):
    """The second turn is sent the first's opening, changed after so many characters, and misses the cache."""
    opening, spans = prose(name, 600), []
    for turn, sent in enumerate([[opening, "Go."], [f"{opening[:same_chars]}!{opening[same_chars:]}", "Go.", "More."]]):
        trace, at = f"{name}{turn}", 10 * turn
        call = chat(tokens + turn, sent=sent, **{"gen_ai.usage.cache_read.input_tokens": 0})
        root = {"gen_ai.conversation.id": name, "user.id": trace}
        spans += [span(trace, "call", "root", at, at + 1, call), span(trace, "root", None, at, at + 2, root)]
    return spans


def test_the_offset_is_that_of_the_worst_miss_among_the_chosen_runs(folder):
    def offset(*options):
        return folder.one("select changed_offset from cache_misses where cause = 'history_changed'", *options)

    first = [*QUIET, *two_turns("small", 3000, 150), *two_turns("large", 5000, 300)]
    folder.run("build", folder.write("1.jsonl", first), "--select", "+cache_misses")
    assert offset() == 300
    # The earlier turn is outside this slice.
    assert offset("--where", "user_id = 'small1'") == 150
    folder.run("build", folder.write("2.jsonl", two_turns("larger", 7000, 450)), "--select", "+cache_misses")
    assert offset() == 450
    assert folder.rows("select changed_offset from int_cache_offsets") == [(450,)]


@pytest.mark.slow
def test_a_night_in_a_bucket_fetches_no_old_prompts_for_it(bucket, folder, monkeypatch):
    long_prompt = span("long", "call", None, attributes=chat(sent=[prose("long", 1_000_000)]))
    for night, spans in enumerate([[*QUIET, long_prompt, *two_turns("large", 5000, 300)], run_of("later")]):
        monkeypatch.setenv("XDG_CACHE_HOME", str(folder.path / f"cache-{night}"))
        bucket.requests.clear()
        folder.run("build", folder.write(f"{night}.jsonl", spans), "--store", bucket.store)
    fetched = sum(request.bytes for request in bucket.requests if request.is_a("GET", "data/raw_spans/"))
    assert fetched < max(bucket.sizes("store/data/raw_spans/").values()) / 10
    assert folder.one("select changed_offset from cache_misses", "--store", bucket.store) == 300

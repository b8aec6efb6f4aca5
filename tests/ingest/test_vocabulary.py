"""A word means the same in a label file and in SQL."""

import subprocess
import sys

from .exports import TRACE, read

SCORES = {"correct": 1, "Incorrect": 0, "PASS": 1, "y": 1, "n": 0, "0.25": 0.25, "good": None}
OUTCOMES = {"success": "completed", "OK": "completed", "error": "failed", "Paused": "paused", "halted": "halted"}
OUTCOMES |= {"done": None}


def in_a_label_file(column, word):
    return next((cells[column] for cells in read(f"trace_id,{column}\n{TRACE},{word}\n").cells), None)


def test_label_files_take_the_words():
    scores = {word: in_a_label_file("score", word) for word in SCORES}
    assert {word: score and float(score) for word, score in scores.items()} == SCORES
    assert {word: in_a_label_file("outcome", word) for word in OUTCOMES} == OUTCOMES


def test_the_macros_take_the_same_words(folder):
    for macro, words in (("as_score", SCORES), ("as_outcome", OUTCOMES)):
        select = f"select word, {{{{ {macro}('word') }}}} as meaning from unnest({list(words)}) as words(word)"
        folder.write(f"models/{macro}_words.sql", select)
        folder.run("build", "--select", f"{macro}_words")
        assert dict(folder.rows(f"from {macro}_words")) == words


def test_ids_words_and_the_list_of_formats_need_neither_arrow_nor_numpy():
    script = "import sys; from spanhouse.ingest import FORMATS, typed_trace_ids, vocabulary; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"pyarrow", "numpy", "google.protobuf"}.isdisjoint(modules)

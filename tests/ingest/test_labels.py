from datetime import UTC, datetime

import pytest

from spanhouse.ingest import UnreadableFile

from .exports import TRACE, as_parquet, batches, document, lines, read, span

SAVED_AS = {
    "clean": f"trace_id,score\n{TRACE},0.85\n",
    "BOM and CRLF": f"\ufefftrace_id,score\r\n{TRACE},0.85\r\n",
    "semicolons and a decimal comma": f"trace_id;score\n{TRACE};0,85",
    "tabs in UTF-16": f"trace_id\tscore\r\n{TRACE}\t0.85\r\n".encode("utf-16"),
    "header case and spaces": f" Trace ID , Run.Score\n{TRACE}, 0.85\n",
    "a title and blank rows": f"Review, week 3\n\n,\ntrace_id,score\n,\n{TRACE},0.85\n\n",
    "a repeated header": f"trace_id,score\n{TRACE},0.85\ntrace_id,score\n",
    "an index and empty columns": f",trace_id,score,note,\n0,{TRACE},.850\n",
    "an upper-case, guarded id": f"trace_id,score\n'0x{TRACE.upper()},85%\n",
    "placeholders": f"trace_id,score,failure_class,outcome\n{TRACE},0.85,-,n/a\n",
    "a total": f"trace_id,score\n{TRACE},0.85\nTotal,0.85\n",
    "JSON Lines": lines({"trace_id": TRACE, "score": 0.85, "note": None}),
    "a JSON array": [{"traceId": TRACE, "score": "0.85"}],
    "Parquet": as_parquet({"trace_id": [TRACE], "score": [0.85], "trial": [float("nan")]}),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_every_way_of_saving_gives_the_same_cells(how):
    result = read(SAVED_AS[how])
    assert (result.format, result.cells, result.rejects) == ("labels", [{"trace_id": TRACE, "score": "0.85"}], [])


@pytest.mark.parametrize(
    ("cell", "score"),
    [("TRUE", "1"), ("pass", "1"), ("Yes", "1"), ("FAIL", "0"), ("1.0", "1"), ("100 %", "1"), ("1e-05", "0.00001")],
)
def test_scores_become_plain_decimals(cell, score):
    assert read(f"trace_id,score\n{TRACE},{cell}\n").cells[0]["score"] == score


def test_headers_and_words_are_normalised_and_other_columns_kept():
    result = read(
        "Task-ID,design,Factor.Memory,Outcome,verdict,Labeller\n007,none,None,Halted,False Positive,Model A\n"
    )
    assert result.cells == [
        {
            "task_id": "007",
            "design": "none",
            "factor.memory": "None",
            "outcome": "halted",
            "verdict": "false_positive",
            "labeller": "Model A",
        }
    ]


def test_whole_numbers_lose_their_point():
    result = read(as_parquet({"task_id": [7.0], "design": ["a"], "trial": [2.0], "score": [False]}))
    assert result.cells == [{"task_id": "7", "design": "a", "trial": "2", "score": "0"}]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",1,", "names no run"),
        (f"{TRACE},4/5,", "score is not a number"),
        (f"{TRACE},150%,", "score is not a number"),
        (f"{TRACE},1,done", "outcome is not one of"),
        (f"{TRACE},0,5,completed", "4 cells and the header 3"),
        ("1.23457E+31,1,", "rounded to a number by a spreadsheet"),
    ],
)
def test_a_bad_row_is_a_reject_and_the_rest_keep_their_order(row, cause):
    result = read(f"trace_id,score,outcome\n{TRACE},0\n{row}\n{TRACE},1\n")
    assert [(label["position"], label["cells"]["score"]) for label in result.labels] == [(1, "0"), (2, "1")]
    assert result.positions == ["line 3"]
    assert cause in result.rejects[0].reason


def test_repeated_columns_must_agree():
    result = read(f"trace_id,score,score\n{TRACE},1,1\n{TRACE},1,0\n")
    assert (len(result.labels), result.positions) == (1, ["line 3"])


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-14T12:00:00Z",
        "2026-03-14 13:00+01:00",
        "14/03/2026 12:00",
        "3/14/2026 12:00 PM",
        "14 Mar 2026 12:00",
        "1773489600",
        "46095.5",
    ],
)
def test_labelled_at_has_its_own_column(cell):
    [label] = read(f"trace_id,score,labelled_at\n{TRACE},1,{cell}\n").labels
    assert (label["labelled_at"], label["cells"].keys()) == (
        datetime(2026, 3, 14, 12, tzinfo=UTC),
        {"trace_id", "score"},
    )


@pytest.mark.parametrize("cell", ["soon", "March 14", "2026", "2026-03-14 12:00 CST"])
def test_a_vague_date_is_a_reject(cell):
    assert read(f"trace_id,score,labelled_at\n{TRACE},1,{cell}\n").positions == ["line 2"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (b"a,1,02/04/2026\n", "line 2: labelled_at '02/04/2026' could be day first or month first"),
        (b"caf\xe9,1,\n", "line 2: the text is not UTF-8"),
        (b'a,"1,\nb,0,\n', "line 2: a quotation mark opens a cell"),
    ],
)
def test_an_ambiguous_file_names_the_line_and_cause(rows, message):
    with pytest.raises(UnreadableFile, match=message):
        batches(b"trace_id,score,labelled_at\n" + rows)


def test_an_object_among_spans_is_no_label():
    result = read(lines(document(span()), {"trace_id": TRACE, "score": 1}))
    assert (result.labels, result.positions) == ([], ["line 2"])

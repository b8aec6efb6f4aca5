"""Files as people send them: zips, tars and workbooks."""

import gzip
import io
import tarfile
import zipfile
from datetime import datetime

import openpyxl
import pytest
from kit import otlp, run_of

from spanhouse.ingest import limits
from spanhouse.store import raw


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return out.getvalue()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def spans(*traces):
    return otlp([span for trace in traces for span in run_of(trace)]).encode()


def stored(folder, sql):
    return folder.rows(sql, "--unpublished")


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_each_member_is_read_skipped_or_refused_on_its_own(folder, pack):
    members = {
        "day/a.jsonl": spans("a"),
        "../b.jsonl.gz": gzip.compress(spans("b")),
        "round-10.xlsx": workbook(labels=[["trace_id", "score"], ["a", 0.5]]),
        "round-9.xlsx": workbook(labels=[["trace_id", "score"], ["a", 0]]),
        "stars.csv": b"trace_id,score\na,1\nb,5\n",
        "inner.zip": zipped({"c.jsonl": spans("c")}),
        "readme.txt": b"hello",
        "__MACOSX/._a.jsonl": b"\0\5\26\7",
    }
    result = folder.run("ingest", folder.write("sent", pack(members)), status=3)
    assert "Read 6 files, 1 skipped: 4 new spans, 0 duplicates, 2 new labels, 2 rejects." in result.stdout
    for line in ("sent/readme.txt: it is not an export", "sent/stars.csv, whole file: line 3", "inside an archive"):
        assert line in result.stderr
    assert stored(folder, "select cells['score'] from raw_labels order by load_id") == [("0",), ("0.5",)]
    again = folder.json("ingest", "sent")
    assert (again["files"], again["unchanged_files"], again["skipped_files"], len(again["refused_files"])) == (
        0,
        1,
        1,
        2,
    )
    assert not (folder.path.parent / "b.jsonl.gz").exists()


def test_a_refused_file_leaves_nothing_however_far_it_was_read(folder, monkeypatch):
    for name in ("HEAD_BYTES", "PIECE_BYTES", "BATCH_BYTES"):
        monkeypatch.setattr(limits, name, 2000)
    monkeypatch.setattr(raw, "ROW_GROUP_BYTES", 2000)
    members = {"a.jsonl": spans(*range(5)), "b.jsonl": spans(*range(5, 20))}
    folder.write("in/cut.tar.gz", tarred(members)[:-200])
    folder.write("in/cut.zip", zipped(members)[:-200])
    folder.write("in/damaged.gz", gzip.compress(members["b.jsonl"])[:-8] + bytes(8))
    folder.write("in/header.tar", gzip.decompress(tarred(members)).replace(b"b.jsonl", b"x.jsonl"))
    folder.write("in/good.jsonl", spans("good"))
    summary = folder.json("ingest", "in", status=3)
    assert ["damaged" in reject["reason"] for reject in summary["rejects"]] == [True] * 4
    assert (summary["new_spans"], stored(folder, "select count(*) from raw_spans")) == (2, [(2,)])
    assert folder.stray_files() == set()


def test_one_limit_holds_for_all_the_members(folder, monkeypatch):
    monkeypatch.setattr(limits, "FREELY_UNPACKED_BYTES", 50_000)
    monkeypatch.setattr(limits, "MAX_COMPRESSION_RATIO", 5)
    member = gzip.compress(spans("a") * 30)
    folder.write("one.zip", zipped({"a": member}))
    folder.write("many.zip", zipped({"a": member, "b": member, "c": member}))
    folder.run("ingest", "one.zip")
    assert "more than 5 times its size" in folder.run("ingest", "many.zip", status=2).stderr


def test_what_cannot_be_opened_is_skipped_with_the_reason(folder):
    folder.write("in/letter.docx", zipped({"word/document.xml": "<a/>", "word/styles.xml": "<a/>"}))
    folder.write("in/old.xls", b"\xd0\xcf\x11\xe0" + bytes(100))
    folder.write("in/budget.xlsx", workbook(costs=[["item", "price"]]))
    reasons = [skipped["reason"] for skipped in folder.json("ingest", "in")["skipped"]]
    expected = ["no sheet has a column trace_id", "nothing in it is an export", "it is an old Office file"]
    assert [reason.startswith(start) for reason, start in zip(reasons, expected, strict=True)] == [True] * 3


def test_a_workbook_gives_the_labels_of_its_visible_sheets(folder):
    header = ["Task ID", "Design", "Score", "Labelled at"]
    book = workbook(
        first=[["Review, week 3"], [], header, [7, "a", True, datetime(2026, 4, 2, 12)], [8.0, "a", "soso"]],
        second=[header, [9, "a", 0.25, None, None, "a remark in the margin"]],
        hidden=[header, [7, "a", 0]],
    )
    [reject] = folder.json("ingest", folder.write("labels.xlsx", book), status=3)["rejects"]
    assert reject["position"] == "sheet 'first', row 5"
    assert stored(folder, "select cells['task_id'], cells['score'], labelled_at::date from raw_labels") == [
        ("7", "1", "2026-04-02"),
        ("9", "0.25", None),
    ]

"""Each night in a fresh checkout, where every file has a new time and a new folder."""

import io
import shutil
import zipfile

import pytest
from kit import Folder, otlp, run_of, trace_id

SCORES = "select list(cells['score'] order by label_number) from stg_labels where cells['score'] is not null"


@pytest.fixture
def night(tmp_path):
    def check_out(name, files):
        for earlier in tmp_path.glob("night-*"):
            shutil.rmtree(earlier)
        folder = Folder(tmp_path / f"night-{name}")
        for path, content in files.items():
            folder.write(f"in/{path}", content)
        return folder

    return check_out


def test_a_file_with_the_same_content_is_not_read_again(night, tmp_path, monkeypatch):
    monkeypatch.setenv("SPANHOUSE_STORE", str(tmp_path / "store"))
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        zipped.writestr("c.jsonl", otlp(run_of("c")))
    files = {
        "a.jsonl": otlp(run_of("a")) + "{broken\n" + otlp(run_of("z")),
        "b.jsonl": run_of("b"),
        "c.zip": archive.getvalue(),
    }
    night(1, files).run("ingest", "in", status=3)
    # The second has the size that it had, and other content.
    second = night(2, files | {"b.jsonl": run_of("d")})
    load = second.json("ingest", "in")
    assert (load["files"], load["unchanged_files"], load["new_spans"]) == (1, 2, 2)
    listed = "select file from loads union all select file from rejects"
    assert [file for (file,) in second.rows(listed) if "night-2" not in file] == [f"{tmp_path}/night-1/in/b.jsonl"]
    assert night(2, files | {"b.jsonl": run_of("d")}).json("ingest", "in")["files"] == 0


def test_an_edit_that_puts_a_score_back_counts_as_it_would_in_one_folder(night, tmp_path, monkeypatch):
    monkeypatch.setenv("SPANHOUSE_STORE", str(tmp_path / "store"))
    for number, score in enumerate([1, 0, 0, 1]):
        folder = night(number, {"labels.csv": f"trace_id,score\n{trace_id('a')},{score}\n"})
        folder.run("ingest", "in")
    folder.run("build", "--select", "+stg_labels")
    assert folder.one(SCORES) == ["1", "0", "1"]

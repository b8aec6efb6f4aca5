"""`trace` and `forget` find a trace by its id as the export spelled it."""

import json

from kit import START

# As an export has it, and as it is stored.
SPELLINGS = {
    "ABCDEF0123456789": "0000000000000000abcdef0123456789",
    "0x1f2e3d": "000000000000000000000000001f2e3d",
    "tr-" + "c" * 32: "c" * 32,
    "DDDDDDDD-0000-1111-2222-333333333333": "dddddddd000011112222333333333333",
    "7u7u7u7u7u7u7u7u7u7u7g==": "e" * 32,
    str(2**127): "8" + "0" * 31,
    10: "0" * 31 + "a",
    -2: "f" * 31 + "e",
    "Run-7": "Run-7",
}
WITHOUT_ZEROS = {"bcdef0123456789": "0" * 17 + "bcdef0123456789"}
SIXTEEN = "0" * 30 + "10"


def test_every_spelling_names_its_trace_and_no_other(folder):
    spans = [{"trace_id": typed, "span_id": "s", "start_time": START} for typed in (*SPELLINGS, 16)]
    spans += [{"traceID": typed, "spanID": "1", "operationName": "s", "startTime": 1} for typed in WITHOUT_ZEROS]
    folder.run("build", folder.write("a.json", json.dumps(spans)), "--select", "+runs +llm_calls +spans")
    starts = {"abcdef01": "abcdef0123456789", "tr-ccc": "c" * 32, "DDDDDDDD-00": "dddddddd0000", "Run": "Run-7"}
    for typed, stored in (SPELLINGS | WITHOUT_ZEROS | starts).items():
        assert stored in folder.run("trace", "--", typed).stdout
    folder.run("forget", *(f"--trace-id={typed}" for typed in SPELLINGS | WITHOUT_ZEROS), "--yes")
    assert folder.rows("select trace_id from raw_spans") == [(SIXTEEN,)]

"""Exports of Phoenix, Langfuse and MLflow."""

import json

import pytest

from .exports import CHILD, ROOT, START, TRACE, as_csv, as_parquet, lines, pairs, read, with_base64_ids

NEW_YEAR = "2026-01-01T00:00:00Z"

PHOENIX_ROW = {
    "context.span_id": ROOT,
    "context.trace_id": TRACE,
    "name": "chat",
    "span_kind": "LLM",
    "parent_id": None,
    "start_time": "2026-01-01 00:00:00+00:00",
    "status_code": "OK",
    "attributes.llm.token_count.prompt": 123.0,
    "attributes.llm.input_messages": [{"message.role": "user", "message.content": "it's\nme"}],
    "attributes.input.value": "{'left': 1.0}",
    "attributes.metadata": {"langgraph_node": "plan"},
    "attributes.run": {"design": "a"},
    "attributes.tool.name": None,
}
PHOENIX_ATTRIBUTES = {
    "llm.token_count.prompt": "123",
    "llm.input_messages.0.message.role": "user",
    "llm.input_messages.0.message.content": "it's\nme",
    "input.value": "{'left': 1.0}",
    "metadata": '{"langgraph_node":"plan"}',
    "run.design": "a",
    "openinference.span.kind": "LLM",
}
REST_ATTRIBUTES = {key: value for key, value in PHOENIX_ATTRIBUTES.items() if key != "metadata"}
REST_ATTRIBUTES["metadata.langgraph_node"] = "plan"
REST_SPAN = {
    "id": "U3Bhbjox",
    "context": {"trace_id": TRACE, "span_id": ROOT},
    "span_kind": "LLM",
    "start_time": NEW_YEAR,
}
PHOENIX_FORMS = {
    "CSV": as_csv(PHOENIX_ROW),
    "JSON Lines": lines(PHOENIX_ROW | {"start_time": START // 10**6}),
    "Parquet": as_parquet({key: [value] for key, value in PHOENIX_ROW.items()}),
    "REST": {"data": [REST_SPAN | {"attributes": REST_ATTRIBUTES}], "next_cursor": None},
    "REST in OTLP's style": {
        "data": [
            {"trace_id": TRACE, "span_id": ROOT, "start_time_unix_nano": START, "attributes": pairs(REST_ATTRIBUTES)}
        ]
    },
}


@pytest.mark.parametrize("form", PHOENIX_FORMS)
def test_phoenix_spans_get_openinference_keys_back(form):
    [row] = read(PHOENIX_FORMS[form]).spans
    assert (row["trace_id"], row["span_id"], row["parent_span_id"], row["start_ns"]) == (TRACE, ROOT, None, START)
    assert row["attributes"] == PHOENIX_ATTRIBUTES


def test_phoenix_annotations_become_evaluations():
    row = {
        "span_id": ROOT,
        "annotation_name": "right",
        "annotator_kind": "CODE",
        "result.score": 0,
        "result.label": "no",
    }
    rest = {"span_id": ROOT, "name": "right", "annotator_kind": "CODE", "result": {"score": 0, "label": "no"}}
    assert read(as_csv(row)).evaluations == read({"data": [rest]}).evaluations == [(None, ROOT, "right", 0, "no")]
    del row["span_id"]
    assert "with its index" in read(as_csv(row)).rejects[0].reason


def test_phoenix_annotations_inside_a_span_become_evaluations():
    attributes = {"trace.annotations.0.annotation.name": "right", "trace.annotations.0.annotation.score": 0.5}
    assert read([REST_SPAN | {"attributes": attributes}]).evaluations == [(TRACE, None, "right", 0.5, None)]


OBSERVATION = {"id": CHILD, "traceId": TRACE, "parentObservationId": ROOT, "type": "GENERATION", "startTime": NEW_YEAR}


def langfuse_attributes(**fields):
    attributes = read([OBSERVATION | fields]).spans[0]["attributes"]
    return {key.removeprefix("langfuse.observation."): value for key, value in attributes.items()}


def test_a_langfuse_download():
    metadata = {"attributes": {"gen_ai.system": "x"}, "resourceAttributes": {"service.name": "shop"}}
    metadata |= {"langgraph_node": "plan", "note": 1}
    full = OBSERVATION | {
        "model": "m",
        "level": "ERROR",
        "input": json.dumps('{"q": 1}'),
        "metadata": json.dumps(metadata),
    }
    root = OBSERVATION | {"id": ROOT, "parentObservationId": None, "type": "SPAN"}
    scores = [
        {"traceId": TRACE, "name": "right", "value": 0, "dataType": "NUMERIC"},
        {
            "traceId": TRACE,
            "observationId": CHILD,
            "name": "tone",
            "value": 2,
            "stringValue": "calm",
            "dataType": "CATEGORICAL",
        },
        {"traceId": None, "sessionId": "s", "name": "session", "value": 1},
    ]
    trace = {
        "id": TRACE,
        "metadata": '{"run.design": "a", "plain": 1}',
        "observations": [OBSERVATION],
        "scores": scores,
    }
    result = read({"trace": trace, "observations": [full, root]})
    child, parent = result.spans
    assert child["attributes"] == {
        "langgraph_node": "plan",
        "gen_ai.system": "x",
        "langfuse.observation.type": "generation",
        "langfuse.observation.model.name": "m",
        "langfuse.observation.input": '{"q": 1}',
        "langfuse.observation.metadata": '{"langgraph_node":"plan","note":1}',
    }
    assert (child["status_code"], child["scope_name"], child["resource"]) == (
        2,
        "langfuse.export",
        '{"service.name":"shop"}',
    )
    assert parent["attributes"] == {
        "run.design": "a",
        "langfuse.trace.metadata.plain": "1",
        "langfuse.observation.type": "span",
    }
    assert result.evaluations == [
        (TRACE, None, "right", 0, None),
        (TRACE, CHILD, "tone", None, "calm"),
        (None, None, "session", 1, None),
    ]


@pytest.mark.parametrize(
    ("fields", "usage"),
    [
        ({"usageDetails": {"input": "5", "input_cached_tokens": 7.0}}, '{"input":5,"input_cached_tokens":7}'),
        (
            {"usageDetails": {}, "usage": {"input": 5, "output": 0, "unit": "TOKENS"}, "completionTokens": 0},
            '{"input":5,"output":0}',
        ),
        ({"promptTokens": 5, "completionTokens": 2}, '{"input":5,"output":2}'),
        ({"inputUsage": 0, "outputUsage": 0, "totalUsage": 0}, None),
        ({"usage": {"input": 5, "unit": "CHARACTERS"}}, None),
    ],
)
def test_langfuse_usage(fields, usage):
    assert langfuse_attributes(**fields).get("usage_details") == usage


def test_a_langfuse_sdk_dump_has_the_trace_at_its_top_level():
    observation = {"id": ROOT, "type": "CHAIN", "start_time": "2026-01-01 00:00:00+00:00", "output": {"plan": ["a"]}}
    [row] = read({"id": TRACE, "timestamp": NEW_YEAR, "session_id": "s", "observations": [observation]}).spans
    assert (row["trace_id"], row["start_ns"], row["attributes"]["session.id"]) == (TRACE, START, "s")
    assert row["attributes"]["langfuse.observation.output"] == '{"plan":["a"]}'


def test_langfuse_attributes_flattened_into_metadata_are_restored():
    assert langfuse_attributes(metadata={"attributes.run.design": "a"}) == {"run.design": "a", "type": "generation"}


def test_langfuse_blob_tables():
    row = {"id": "o1", "trace_id": "t1", "parent_observation_id": "", "type": "GENERATION"}
    row |= {"start_time": "2026-01-01 00:00:00.000", "provided_model_name": "m", "usage_details": '{"input": 5}'}
    [span] = read(as_csv(row)).spans
    assert (span["trace_id"], span["span_id"], span["parent_span_id"], span["start_ns"]) == ("t1", "o1", None, START)
    assert span["attributes"]["langfuse.observation.usage_details"] == '{"input":5}'
    score = {
        "trace_id": "t1",
        "observation_id": "",
        "name": "right",
        "value": 1,
        "string_value": "True",
        "data_type": "BOOLEAN",
    }
    assert read(as_csv(score)).evaluations == [("t1", None, "right", 1, "True")]
    trace = dict.fromkeys(("session_id", "user_id", "tags", "release")) | {"id": "t1", "timestamp": NEW_YEAR}
    [event] = read([trace | {"metadata": {"run.design": "a"}}]).events
    assert (event["trace_id"], event["name"], event["attributes"]) == ("t1", "langfuse.trace", '{"run.design":"a"}')


def test_a_langfuse_batch_export_has_a_column_for_each_score():
    row = OBSERVATION | {"traceName": "run", "traceTags": ["x"], "input": [1], "right": [0.5], "unscored": None}
    for content in (lines(row), as_csv({key: json.dumps(value) for key, value in row.items()})):
        assert read(content).evaluations == [(TRACE, CHILD, "right", 0.5, None)]


def test_so_has_a_batch_export_of_the_trace_table():
    row = {"id": TRACE, "timestamp": NEW_YEAR, "name": "run", "userId": "[7]", "sessionId": None, "release": None}
    row |= {"tags": ["x"], "input": ["q"], "comments": [{"content": "c"}], "bookmarked": False}
    row |= {"right": [0], "toolChoice": [0.5, 1], "passed": ["True"], "unscored": None}
    expected = [("right", 0, None), ("toolChoice", 0.5, None), ("toolChoice", 1, None), ("passed", None, "True")]
    plain_cells = {key: json.dumps(cell) if isinstance(cell, list) else cell for key, cell in row.items()}
    encoded_cells = {key: json.dumps(cell) for key, cell in row.items()}
    for content in ([row], lines(row), as_csv(plain_cells), as_csv(encoded_cells)):
        result = read(content)
        assert result.evaluations == [(TRACE, None, *score) for score in expected]
        assert result.events[0]["name"] == "langfuse.trace"


MLFLOW_ATTRIBUTES = {"mlflow.spanType": '"LLM"', "mlflow.chat.tokenUsage": '{"input_tokens": 5}', "quoted": '"\\"1\\""'}
MLFLOW_DECODED = {"mlflow.spanType": "LLM", "mlflow.chat.tokenUsage": '{"input_tokens":5}', "quoted": '"1"'}


@pytest.mark.parametrize("in_a_dataframe", [False, True])
def test_mlflow_3(in_a_dataframe):
    trace_id, root_id, child_id = with_base64_ids({"aId": TRACE, "bId": ROOT, "cId": CHILD}).values()
    root = {"trace_id": trace_id, "span_id": root_id, "start_time_unix_nano": START, "end_time_unix_nano": None}
    child = root | {"span_id": child_id, "parent_span_id": root_id, "attributes": MLFLOW_ATTRIBUTES}
    assessments = [
        {"assessment_name": "right", "feedback": {"value": "yes"}},
        {"assessment_name": "close", "span_id": CHILD, "feedback": {"value": 0.5}},
        {"assessment_name": "overridden", "feedback": {"value": 1}, "valid": False},
        {"assessment_name": "truth", "expectation": {"value": 1}},
    ]
    info = {"trace_id": f"tr-{TRACE}", "tags": {"run.design": "a"}, "assessments": assessments}
    trace = {"info": info, "data": {"spans": [root, child]}}
    result = read(
        as_csv({"trace_id": f"tr-{TRACE}", "trace": json.dumps(trace), "spans": ""}) if in_a_dataframe else trace
    )
    assert [(row["trace_id"], row["span_id"], row["attributes"]) for row in result.spans] == [
        (TRACE, ROOT, {"run.design": "a"}),
        (TRACE, CHILD, MLFLOW_DECODED),
    ]
    assert result.evaluations == [(TRACE, None, "right", 1, "yes"), (TRACE, CHILD, "close", 0.5, None)]


@pytest.mark.parametrize("orient", ["columns", "split", "index", "records"])
def test_an_mlflow_frame_in_any_of_pandas_layouts(orient):
    import pandas

    def row(trace_id):
        spans = [{"trace_id": trace_id, "span_id": ROOT, "start_time_unix_nano": START}]
        return {"trace_id": trace_id, "trace": json.dumps({"info": {}, "data": {"spans": spans}}), "spans": spans}

    result = read(pandas.DataFrame([row("one"), row("two")]).to_json(orient=orient))
    assert (result.format, [span["trace_id"] for span in result.spans], result.rejects) == (
        "MLflow",
        ["one", "two"],
        [],
    )


def test_mlflow_2():
    span = {"context": {"trace_id": f"0x{TRACE}", "span_id": f"0x{ROOT}"}, "parent_id": None, "start_time": START}
    span |= {"status_code": "ERROR", "attributes": MLFLOW_ATTRIBUTES}
    [row] = read({"info": {"request_id": "r1", "request_metadata": {"k": "v"}}, "data": {"spans": [span]}}).spans
    assert (row["trace_id"], row["status_code"], row["attributes"]) == (TRACE, 2, {"k": "v"} | MLFLOW_DECODED)

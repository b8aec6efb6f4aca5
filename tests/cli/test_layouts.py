"""Tables and trees, as they are drawn."""

import io

from spanhouse.answers.trace import Trace, TreeNode
from spanhouse.cli.rows import write_markdown, write_table
from spanhouse.cli.trace_text import FIGURES, write_traces


def drawn(write, *arguments):
    out = io.StringIO()
    write(*arguments, out)
    return out.getvalue().splitlines()


def test_text_is_left_as_it_is_and_wide_characters_line_up():
    rows = [("日本語", 1), ("007", 22.5), (" 1e3", None), ("[b]\n", 4)]
    assert drawn(write_table, ["name", "n"], rows) == [
        "name       n",
        "------  ----",
        "日本語     1",
        "007     22.5",
        " 1e3    NULL",
        "[b]\\n      4",
    ]


def test_a_long_cell_is_neither_wrapped_nor_cut():
    text = "a word " * 1000 + "end"
    assert drawn(write_table, ["text"], [(text,)])[2:] == [text]


def test_markdown_escapes_its_cells_and_sets_numbers_right():
    assert drawn(write_markdown, ["a|b", "n"], [("*x*", 10)]) == [
        "| a\\|b  |  n |",
        "|:------|---:|",
        "| \\*x\\* | 10 |",
    ]


def test_a_table_may_have_no_rows_or_two_columns_of_one_name():
    assert drawn(write_table, ["tasks", "tasks"], []) == ["tasks  tasks", "-----  -----"]


def test_a_trees_lines_join_each_span_to_its_parent():
    def node(name, depth, is_last_child, **facts):
        span = dict.fromkeys(("span_id", "tool", "plan_steps", "is_error", *FIGURES)) | {"name": name} | facts
        return TreeNode(span, depth, is_last_child)

    tree = [
        node("root", 0, True),
        node("plan", 1, False, plan_steps=2, is_error=True),
        node("call", 2, True),
        node("work", 1, True),
        node("execute_tool", 2, True, tool="search"),
    ]
    assert drawn(write_traces, [Trace({"trace_id": "t"}, tree, [])], {"t": []}, False)[6:] == [
        "root",
        "├─ plan (plan of 2, error)",
        "│  └─ call",
        "└─ work",
        "   └─ execute_tool search",
    ]

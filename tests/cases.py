"""Many small traces for one shared build, each with what `runs` must say of it."""

from kit import prose, span, trace_id

TEXT, OTHER = prose("shared", 600), prose("other", 600)
LLM, AGENT, TOOL = ({"openinference.span.kind": kind} for kind in ("LLM", "AGENT", "TOOL"))
INVOKE = {"gen_ai.operation.name": "invoke_agent"}


class Cases:
    def __init__(self):
        self.spans, self.expected, self._runs = [], {}, None

    def __call__(self, name, *children, root=None, root_error=False, **expected):
        """Children are (name, parent, attributes[, options]). Each starts after the last, unless it says when."""
        self.spans.append(span(name, "root", None, 0, 100, root, error=root_error))
        for number, (child, parent, attributes, *options) in enumerate(children, 1):
            fields = {"start": number * 2, "attributes": attributes} | dict(*options)
            self.spans.append(span(name, child, parent, **fields))
        self.expected[name] = expected

    def found(self, folder, name):
        self._runs = self._runs or {run["trace_id"]: run for run in folder.json("query", "from runs")}
        return {column: self._runs[trace_id(name)][column] for column in self.expected[name]}


def tool(name, **more):
    return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name} | more


def reply(text):
    return {"gen_ai.output.messages": [{"role": "assistant", "parts": [{"type": "text", "content": text}]}]}


def evaluation(name, value):
    return "gen_ai.evaluation.result", {"gen_ai.evaluation.name": name, "gen_ai.evaluation.score.value": value}

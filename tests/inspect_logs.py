"""Small Inspect AI logs. Times are seconds into 2026."""


def at(seconds):
    return f"2026-01-01T00:00:{seconds:02}+00:00"


def event(kind, seconds, **fields):
    return {"event": kind, "timestamp": at(seconds), **fields}


def spanned(name, kind, start, end, *inside, parent=None):
    begin = event("span_begin", start, id=name, name=name, type=kind, parent_id=parent)
    return [begin, *({"span_id": name} | one for one in inside), event("span_end", end, id=name)]


def call(seconds, usage=None, model="openai/test-model", **fields):
    usage = usage or {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    output = {"choices": [{"message": {"role": "assistant", "content": "Four."}}], "usage": usage}
    return event("model", seconds, model=model, completed=at(seconds + 1), output=output, **fields)


def sample(number, *events, value="C", epoch=1, **fields):
    return {"id": number, "epoch": epoch, "events": list(events), "scores": {"graded": {"value": value}}} | fields


def log(*samples, model="openai/test-model", steps=(), **spec):
    named = {"task": "sums", "task_id": f"{model} {steps}", "model": model, "created": at(0)}
    return {"eval": named | spec, "plan": {"steps": list(steps)}, "samples": list(samples)}

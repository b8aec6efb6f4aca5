"""Trajectories in ATIF, Harbor's format. One is a run, together with its subagents and its continuations."""

import posixpath
import re
from contextlib import suppress
from pathlib import PurePosixPath

from .. import limits
from ..containers.compression import unpack
from ..errors import UnreadableFile
from ..origins import Given
from ..shapes import as_object, as_objects, required
from ..times import instant_ns
from ..transcripts import Agent, Log, Turn, Usage, stable_id, transcript_format
from ..transcripts.parts import parts_of, reasoning, tool_call, tool_result
from ..transcripts.replies import finish_reason_in
from ..transcripts.turns import content_id, subagent_turn
from ..values import Record, first, text
from . import harbor

_REFERENCE = re.compile(rb'"(?:continued_trajectory_ref|trajectory_path)"\s*:\s*"([^"]{1,1000})"')
_COMPRESSED = re.compile(r"(\.gz|\.zst)+$")


def _is_trajectory(record: Record) -> bool:
    return text(record.get("schema_version")).startswith("ATIF") and "steps" in record


class _Reader(Log):
    is_read_in_trials = True

    def read(self, record: Record) -> None:
        self._read(record, self._place(record))

    def _place(self, trajectory: Record) -> Turn:
        """Of a file's own trajectory: in the run of the file that names it or of its trial, or else a run by itself."""
        origin, agent, own_id = self.rows.origin, as_object(trajectory.get("agent") or {}), _identity(trajectory)
        name, file = text(agent.get("name")) or "agent", _COMPRESSED.sub("", origin.path.name)
        referrer = _referrer(origin.given, origin.path.with_name(file)) if file else None
        if referrer and referrer != origin.name and (turns := origin.turns_in(referrer)):
            below_first = Turn(turns[0].trace_id, name, None, span_id=own_id, parent_id=turns[0].span_id)
            return subagent_turn(turns, file, own_id, name, None) or below_first
        facts = {"agent": name, "run.release": text(agent.get("version")) or None}
        if trial := origin.trial:
            main_id = stable_id(origin.path.parent.relative_to(trial).parts)
            span_id, parent_id = (main_id, harbor.ROOT_ID) if file == "trajectory.json" else (own_id, main_id)
            return Turn(harbor.trace_id_of(trial), name, None, facts | harbor.facts_of(trial), span_id, parent_id)
        facts |= {"run.workload": name, "session": text(trajectory.get("session_id")) or None}
        return Turn(stable_id("atif", own_id, digits=32), name, None, facts)

    def _read(self, trajectory: Record, turn: Turn) -> None:
        about, own_id = as_object(trajectory.get("agent") or {}), _identity(trajectory)
        steps = [_Step(step) for step in as_objects(required(trajectory, "steps"))]
        tools, has_system_prompt = about.get("tool_definitions"), any(step.source == "system" for step in steps[:1])
        agent = Agent(self.rows, is_input_whole=bool(tools) and has_system_prompt, tools=tools)
        turn.has_durations = False
        turn.start_ns = next((step.time_ns for step in steps if step.time_ns), None)
        if not any(step.usage for step in steps) and turn.parent_id in (None, harbor.ROOT_ID):
            turn.attributes |= _totals(trajectory, about)
        agent.begin(turn)
        for number, step in enumerate(steps):
            if step.source == "agent" and not step.is_copied:
                reply = agent.say(f"{turn.span_id} {own_id} {number}", step.parts, step.time_ns)
                reply.model, reply.usage = step.model or text(about.get("model_name")), step.usage
                reply.is_call, reply.finish_reason = step.is_call, step.finish_reason
            elif step.replaces_history:
                agent.restart()
            else:
                agent.hear("assistant" if step.source == "agent" else step.source, step.parts, step.time_ns)
            _read_results(agent, step)
            agent.end_tools()
        agent.finish()
        for inner in as_objects(trajectory.get("subagent_trajectories")):
            name = text(as_object(inner.get("agent") or {}).get("name")) or "subagent"
            inner_id = _identity(inner)
            unplaced = Turn(turn.trace_id, name, None, span_id=inner_id, parent_id=turn.span_id)
            self._read(inner, subagent_turn([turn], text(inner.get("trajectory_id")), inner_id, name, None) or unplaced)


class _Step:
    def __init__(self, step: Record) -> None:
        self.source, self.model = text(step.get("source")) or "user", text(step.get("model_name"))
        self.is_copied = bool(step.get("is_copied_context"))
        self.time_ns = None if self.is_copied else instant_ns(step.get("timestamp"))
        self.is_call = self.source == "agent" and not self.is_copied and step.get("llm_call_count") != 0
        calls = as_objects(step.get("tool_calls"))
        self.call_ids = [text(call.get("tool_call_id")) for call in calls]
        self.parts = [
            *reasoning(step.get("reasoning_content")),
            *parts_of(step.get("message")),
            *(tool_call(call.get("tool_call_id"), call.get("function_name"), call.get("arguments")) for call in calls),
        ]
        self.results = as_objects(as_object(step.get("observation") or {}).get("results"))
        metrics = as_object(step.get("metrics") or {})
        # The provider's own words, for its cache writes and its tier, are in `extra`.
        stated = {key: value for key, value in metrics.items() if value is not None and key != "extra"}
        self.usage = Usage.of(as_object(metrics.get("extra") or {}) | stated) if self.is_call else None
        self.finish_reason = finish_reason_in(step.get("extra"), metrics.get("extra"))
        management = as_object(step.get("extra") or {}).get("context_management")
        self.replaces_history = isinstance(management, dict) and management.get("boundary") == "replace"


def _read_results(agent: Agent, step: _Step) -> None:
    named = {text(result.get("source_call_id")) for result in step.results}
    unnamed = [call_id for call_id in step.call_ids if call_id not in named]
    for result in step.results:
        # One result for several commands comes after the last of them.
        spare = 0 if len(step.results) >= len(step.call_ids) else -1
        call_id = text(result.get("source_call_id")) or (unnamed.pop(spare) if unnamed else None)
        for reference in as_objects(result.get("subagent_trajectory_ref")):
            file = posixpath.basename(text(reference.get("trajectory_path")))
            agent.delegate(call_id, "", text(reference.get("trajectory_id")), file)
        content, is_error = (
            result.get("content"),
            first(as_object(result.get("extra") or {}), "is_error", "tool_result_is_error"),
        )
        agent.hear("user", parts_of(content) if call_id is None else tool_result(call_id, content, is_error), None)


def _identity(trajectory: Record) -> str:
    """A session's id may be shared, or missing. The first call tells the rest, and stays as the file grows."""
    steps = as_objects(trajectory.get("steps"))
    call = next((step for step in steps if step.get("source") == "agent" and not step.get("is_copied_context")), {})
    ids = [trajectory.get("session_id"), trajectory.get("trajectory_id"), call.get("timestamp"), call.get("metrics")]
    opening = [steps[0].get("message") if steps else None, call.get("message"), call.get("tool_calls")]
    return stable_id(ids, as_object(trajectory.get("agent") or {}).get("name"), content_id(opening))


def _totals(trajectory: Record, agent: Record) -> Record:
    """Where no step has usage. Otherwise they are not used, since they may include other files."""
    totals = as_object(trajectory.get("final_metrics") or {})
    usage = Usage.of({key.removeprefix("total_"): value for key, value in totals.items() if key != "extra"})
    return usage.attributes | {"gen_ai.request.model": agent.get("model_name")} if usage and usage.input else {}


def _referrer(given: Given, path: PurePosixPath) -> str | None:
    """The file, in this one's folder or the one above, that names it as a subagent or as its continuation."""
    for folder in path.parents[:2]:
        key = ("references", folder)
        if key not in given.known:
            given.known[key] = _references(given, folder)
        if name := given.known[key].get(path.name):
            return str(name)
    return None


def _references(given: Given, folder: PurePosixPath) -> dict[str, str]:
    found: dict[str, str] = {}
    for own_name, name in given.in_folder(folder).items():
        if _COMPRESSED.sub("", own_name).endswith(".json"):
            with suppress(OSError, UnreadableFile), given.open_file(name) as file:
                content = unpack(file.read)
                paths = _REFERENCE.findall(content.read(limits.MAX_RECORD_BYTES)) if b"ATIF" in content.head else []
                # The files of a trial may have been gathered in one folder, all with one prefix to their names.
                for prefix in ("", own_name.rpartition("trajectory")[0]):
                    found |= {prefix + posixpath.basename(path.decode(errors="replace")): name for path in paths}
    return found


FORMAT = transcript_format(
    _Reader,
    name="ATIF trajectory",
    version=2,
    description="ATIF trajectories",
    telltales=("ATIF-",),
    matches=_is_trajectory,
)

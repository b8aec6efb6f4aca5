"""The result of a Harbor trial, as the root of its run. The trial's trajectories are the spans below it."""

from pathlib import PurePosixPath

from ..origins import TRIAL_RESULTS
from ..shapes import as_number, as_object
from ..times import instant_ns
from ..transcripts import Log, Turn, Usage, stable_id, transcript_format
from ..values import Record, text

ROOT_ID = "trial"


def trace_id_of(trial: PurePosixPath) -> str:
    """A trajectory and its result share no id, but only their folder. The job's folder may be moved."""
    return stable_id("harbor", trial.parent.name, trial.name, digits=32)


def facts_of(trial: PurePosixPath) -> Record:
    """What is known of a trial that has no result yet."""
    return {"run.design": trial.parent.name or None, "run.experiment": "harbor", "run.workload": "harbor"}


def _is_result(record: Record) -> bool:
    return record.keys() >= {"task_name", "trial_name"} and not record.keys().isdisjoint(
        ("agent_info", "verifier_result")
    )


class _Reader(Log):
    def read(self, record: Record) -> None:
        folder, name = self.rows.origin.path.parent, text(record.get("trial_name"))
        is_in_its_folder = self.rows.origin.path.name.startswith(TRIAL_RESULTS)
        trial = folder if is_in_its_folder else folder / name.replace("/", "_")
        agent, error = as_object(record.get("agent_info") or {}), as_object(record.get("exception_info") or {})
        model, error_type = as_object(agent.get("model_info") or {}), text(error.get("exception_type"))
        rewards = as_object(as_object(record.get("verifier_result") or {}).get("rewards") or {})
        scores = {key: as_number(value) for key, value in rewards.items() if value is not None}
        dataset = text(record.get("source")) or "harbor"
        attributes = facts_of(trial) | {
            "run.workload": dataset,
            "run.experiment": dataset,
            "run.task_id": text(record.get("task_name")),
            "run.trial": name.rpartition("__")[2],
            "run.release": text(agent.get("version")) or None,
            "run.score": scores.get("reward"),
            "error.type": error_type or None,
            "agent": text(agent.get("name")) or None,
            "agent_model": text(model.get("name")) or None,
        }
        if "trajectory.json" not in self.rows.origin.given.in_folder(trial / "agent"):
            attributes |= _totals(as_object(record.get("agent_result") or {}), model)
        # The sandbox's start and the verifier are not the agent's time.
        times = as_object(record.get("agent_execution") or {})
        start_ns = instant_ns(times.get("started_at") or record.get("started_at"))
        end_ns = instant_ns(times.get("finished_at")) or start_ns or 1
        root = Turn(
            trace_id_of(trial), text(agent.get("name")) or "agent", start_ns, attributes, ROOT_ID, end_ns=end_ns
        )
        root.has_durations = False
        if error_type == "AgentTimeoutError":
            root.outcome = "halted"
        elif error:
            root.outcome, root.error = "failed", text(error.get("exception_message")) or error_type
        self.rows.add_span(root.own_span())
        for key, score in scores.items():
            self.rows.add_evaluation(root.trace_id, ROOT_ID, end_ns, key, score, None)


def _totals(result: Record, model: Record) -> Record:
    """For an agent that writes no trajectory. They do not count if calls with usage turn up below them."""
    names = {
        "n_input_tokens": "prompt_tokens",
        "n_output_tokens": "completion_tokens",
        "n_cache_tokens": "cached_tokens",
    }
    usage = Usage.of({names.get(key, key): value for key, value in result.items() if key in (*names, "cost_usd")})
    if not (usage and usage.input):
        return {}
    return usage.attributes | {"gen_ai.request.model": model.get("name"), "gen_ai.provider.name": model.get("provider")}


FORMAT = transcript_format(
    _Reader,
    name="Harbor result",
    version=1,
    description="the results of Harbor's trials",
    telltales=('trial_name"',),
    matches=_is_result,
)

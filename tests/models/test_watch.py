"""Weeks of production in which each kind of fault begins and is mended. The detector's own rules are unit tests."""

from datetime import date, timedelta
from random import Random

import pytest
from kit import PRICES, START, Folder, chat, prose, span, trace_id

from spanhouse.answers.marks import examples_among

DAY = 86400
MIDNIGHT = DAY - START % DAY
RUNS = 12
# Sound for 9 days, at fault for 4, and sound again for 7.
BEGINS, MENDED, DAYS = 9, 13, 20


def on(day):
    return (date(2026, 5, 29) + timedelta(day)).isoformat()


class Run:
    def __init__(self, workload, day, number):
        self.trace, self.number, self.rng = f"{workload}-{day}-{number}", number, Random(f"{workload}{day}{number}")
        self.start = self.clock = MIDNIGHT + day * DAY + number * 3600
        self.root, self.spans = {"run.workload": workload, "run.outcome": "completed"}, []

    def step(self, attributes, seconds=1, error=False):
        end = self.clock + seconds * self.rng.uniform(0.8, 1.2)
        self.spans.append(span(self.trace, f"s{len(self.spans)}", "root", self.clock, end, attributes, error=error))
        self.clock = end

    def call(self, tokens=1000, **more):
        self.step(chat(tokens, **more))

    def tool(self, name, seconds=0.1, error=False):
        exchange = {"gen_ai.tool.call.arguments": "{}", "gen_ai.tool.call.result": "nothing"}
        self.step({"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name} | exchange, seconds, error)

    def ended(self):
        return [
            *self.spans,
            span(self.trace, "root", None, self.start, self.clock, self.root, error="error.type" in self.root),
        ]


def repeated_tool_calls(run, is_at_fault):
    for _ in range(3 if is_at_fault else 1):
        run.call()
        run.tool("search")


def repeated_requests(run, is_at_fault):
    for step in range(2):
        run.call(sent=[prose(f"{run.trace}{0 if is_at_fault else step}", 100)])


def failing_tool(run, is_at_fault):
    run.call()
    run.tool("refund", error=(fails := is_at_fault and run.number % 4 > 0))
    run.root["run.outcome"] = "failed" if fails else "completed"


def missed_commitment(run, is_at_fault):
    run.step(chat(), 11 if is_at_fault and run.number % 2 else 5)


def silent_failures(run, is_at_fault):
    run.call()
    run.root["run.score"] = 0 if is_at_fault and run.number % 2 else 1


def cache_misses(run, is_at_fault):
    first = prose("policy", 8000)
    run.call(2000, sent=[first], **{"gen_ai.usage.cache_read.input_tokens": 1990})
    read = 0 if is_at_fault else 2000
    run.call(2100, sent=[first, prose(run.trace, 400)], **{"gen_ai.usage.cache_read.input_tokens": read})


def unused_tools(run, is_at_fault):
    tools = [{"type": "function", "name": name} for name in ("search", "export")[: 1 + is_at_fault]]
    run.call(sent=[prose(run.trace, 200)], **{"gen_ai.tool.definitions": tools})
    run.tool("search")


def truncated_replies(run, is_at_fault):
    run.call(output=500, **{"gen_ai.response.finish_reasons": ["length" if is_at_fault and run.number % 2 else "stop"]})


def failure_cause(run, is_at_fault):
    run.call()
    if is_at_fault and run.number % 2:
        run.root |= {"run.outcome": "failed", "error.type": "GraphRecursionError"}


def lasting_cause(run, is_at_fault):
    run.call()
    if run.number < (11 if is_at_fault else 1):
        run.root |= {"run.outcome": "failed", "error.type": "KeyError"}


def slow_release(run, is_at_fault):
    run.root["service.version"] = "2.0" if is_at_fault else "1.0"
    run.call()
    run.tool("search", 5 if is_at_fault else 0.5)


def dear_tenant(run, is_at_fault):
    run.root |= {"tenant": ("acme", "globex", "initech")[run.number % 3], "request": run.trace}
    run.call(9000 if is_at_fault and run.number % 3 == 0 else 1000)


KINDS = [repeated_tool_calls, repeated_requests, failing_tool, missed_commitment, silent_failures, cache_misses]
KINDS += [unused_tools, truncated_replies, failure_cause]


def traffic(faults, days):
    spans = []
    for fault in faults:
        for day in days:
            for number in range(RUNS):
                fault(run := Run(fault.__name__, day, number), BEGINS <= day < MENDED)
                spans += run.ended()
    return spans


@pytest.fixture(scope="module")
def weeks(tmp_path_factory):
    """What the findings were on the last day of each fault, and a week later."""
    folder = Folder(tmp_path_factory.mktemp("weeks"), PRICES + "[vars]\ncommitment_seconds = 7\n")
    faults = [*KINDS, lasting_cause, slow_release, dear_tenant]
    folder.during = folder.json("build", folder.write("a.jsonl", traffic(faults, range(MENDED))))["findings"]
    folder.figures = [folder.json("query", finding["query"])[0] for finding in folder.during]
    folder.marked = examples_among(folder.store, [finding["example_trace_ids"][0] for finding in folder.during])
    folder.later = folder.run("build", folder.write("b.jsonl", traffic(faults, range(MENDED, DAYS)))).stdout
    folder.past = folder.json("findings", "--past")
    return folder


def of_kind(findings, workload, kind=None):
    [finding] = [found for found in findings if (found["workload"], found["kind"]) == (workload, kind or workload)]
    return finding


@pytest.mark.parametrize("kind", [fault.__name__ for fault in KINDS])
def test_a_fault_is_new_from_its_first_day_and_then_fixed(weeks, kind):
    new, fixed = of_kind(weeks.during, kind), of_kind(weeks.past, kind)
    assert (new["status"], new["first_seen"]) == ("new", on(BEGINS))
    assert (fixed["id"], fixed["status"], fixed["last_seen"]) == (new["id"], "fixed", on(MENDED - 1))
    assert fixed["history"].startswith(f"Gone since {on(MENDED)}")
    assert new["advice"] and len(new["example_trace_ids"]) == 5


def test_figures_and_stakes_are_of_the_days_at_fault(weeks):
    # Two of three searches are repeats. Each was asked for by a call of 1,000 tokens in and 10 out, or $0.0021.
    new, fixed = (of_kind(found, "repeated_tool_calls") for found in (weeks.during, weeks.past))
    assert (new["figure"], new["cost_usd"]) == pytest.approx((2 / 3, 4 * RUNS * 0.0042))
    assert new["cost_per_thousand_runs_usd"] == pytest.approx(4.2)
    assert fixed["saved_usd"] == pytest.approx(7 * RUNS * 0.0042)
    late = of_kind(weeks.during, "missed_commitment")
    assert (late["figure"], late["risk_runs"]) == (0.5, 4 * RUNS / 2)


def test_each_query_returns_its_findings_figure_and_stake(weeks):
    for finding, row in zip(weeks.during, weeks.figures, strict=True):
        known = [column for column in ("figure", "cost_usd", "risk_runs") if finding[column] is not None]
        assert [float(row[name]) for name in known] == pytest.approx([finding[name] for name in known]), finding


def test_each_example_of_the_days_at_fault_is_marked(weeks):
    examples = [example for own in weeks.marked.values() for example in own]
    assert {example.finding["id"] for example in examples if example.notes} == {found["id"] for found in weeks.during}
    regressions = {each.finding["subject"]: each.notes for each in examples if each.finding["kind"] == "regression"}
    assert regressions["search"] == {trace_id("s1")[:16]: "the call that has slowed"}
    assert regressions["cost_per_run"] == {trace_id("s0")[:16]: "100% of the cost"}


def test_a_regression_is_told_once_with_what_changed(weeks):
    [slow] = [found for found in weeks.during if found["workload"] == "slow_release"]
    assert (slow["kind"], slow["subject"], slow["first_seen"]) == ("regression", "search", on(BEGINS))
    assert slow["headline"].endswith("release `2.0` began that day")
    assert "A run takes" in slow["history"]
    [dear] = [found for found in weeks.during if found["workload"] == "dear_tenant"]
    assert dear["headline"] == (
        f"1,000 runs cost $7.43, against $2.10 before {on(BEGINS)}: most of it is in runs with `tenant` `acme`"
    )


def test_a_fix_that_leaves_the_bill_as_it_was_has_saved_nothing(weeks):
    # Each run makes the same call, whether its tool fails or not.
    assert of_kind(weeks.during, "failing_tool")["cost_usd"] == pytest.approx(4 * 9 * 0.0021)
    assert of_kind(weeks.past, "failing_tool")["saved_usd"] is None


def test_a_week_later_only_a_cause_that_was_there_before_stands(weeks):
    [lasting] = weeks.json("findings")
    assert (lasting["workload"], lasting["status"]) == ("lasting_cause", "ongoing")
    assert lasting["headline"] == "8.3% of runs end in the error `KeyError`"


def test_that_night_tells_of_the_fixes(weeks):
    assert "Fixed: " in weeks.later and "Spend  " not in weeks.later
    assert f"{on(DAYS - 1)}  dear_tenant: 12 runs (usually 12), 0% failed (0%)" in weeks.later
    assert {found["status"] for found in weeks.json("findings", "--changes")} == {"fixed"}


@pytest.mark.slow
def test_news_stops_the_job_once_and_a_dismissal_holds_until_it_grows(folder):
    def night(day, fault, status):
        name = folder.write(f"{day}.jsonl", [one for number in range(RUNS) for one in run_on(day, number, fault)])
        return folder.run("build", name, "--fail-on", "new", status=status).stdout

    def run_on(day, number, searches):
        run = Run("<!here> *desk*", day, number)
        for _ in range(searches):
            run.call()
            run.tool("search")
        return run.ended()

    folder.write("0.jsonl", [one for day in range(9) for number in range(RUNS) for one in run_on(day, number, 1)])
    folder.run("build", "0.jsonl", "--fail-on", "new")
    assert "New: <!here> *desk* / production / default: 50% of tool calls repeat" in night(9, 2, status=4)
    digest = folder.run("findings", "--changes", "--format", "markdown").stdout
    assert digest.startswith("- **New:** `< !here> *desk* / production / default`: 50% of tool calls")
    quiet = night(10, 2, status=0).splitlines()
    assert (len(quiet), quiet[-1]) == (8, "No news. 1 finding in all: spanhouse findings")
    assert folder.run("findings", "--changes", "--format", "markdown").stdout == ""

    [finding] = folder.json("findings")
    folder.write(
        "spanhouse.toml", f'{PRICES}[[dismiss]]\nid = "{finding["id"]}"\nreason = "It\'s cheap."\non = {on(10)}\n'
    )
    assert f"Dismissed on {on(10)}: It's cheap." in night(11, 2, status=0)
    assert folder.json("findings") == []
    assert "Worse: " in night(12, 10, status=4)
    assert folder.rows("select status from finding_changes order by build_id") == [("new",), ("dismissed",), ("worse",)]
    assert folder.one("select count(*) from finding_changes where contains(headline, 'search')") == 3
    folder.run("forget", "--trace-id", trace_id("<!here> *desk*-12-0"), "--yes")
    assert folder.one("select count(*), count(headline), count(subject) from finding_changes") == (3, 0, 0)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('kind = "regression"\nreason = "Meant."', "needs an id or a kind, a reason, and a date"),
        ('kind = "regression"\nreason = "Meant."\non = "1 May"', "spanhouse.toml:4: 'on' is a date with no quotes"),
    ],
)
def test_a_dismissal_that_is_incomplete_is_refused(folder, entry, message):
    folder.write("spanhouse.toml", f"[[dismiss]]\n{entry}\n")
    assert message in folder.run("build", status=2).stderr


def test_decisions_and_tests_can_be_held_against_recent_runs(folder):
    decision = "{name: %s, when: latency_p50 > 3, min_runs: 1, reason: Too slow., %s}"
    decisions = [decision % ("ever", "tags: [own]"), decision % ("lately", f"tags: [own], since: {on(MENDED - 1)}")]
    folder.write("models/own.yml", f"models: [{{name: design_summary, flip_if: [{', '.join(decisions)}]}}]")
    spans = folder.write("a.jsonl", traffic([slow_release], range(MENDED)))

    def flipped(results):
        return [result["test"] for result in results if result["status"] == "fail"]

    assert flipped(folder.json("build", spans, "--select", "+design_summary")["tests"]) == ["lately"]
    assert flipped(folder.json("test", "--select", "tag:own", status=1)) == ["lately"]
    assert flipped(folder.json("test", "--select", "tag:own", "--since", on(BEGINS), status=1)) == ["ever", "lately"]

"""Puts the page together, and writes it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import jinja2

from spanhouse import __version__, wording
from spanhouse.addresses import Location
from spanhouse.answers import summary_wording
from spanhouse.answers.findings import examples_of, place_of, read_findings, trace_command
from spanhouse.answers.summary import summary_rows
from spanhouse.db.connections import records
from spanhouse.errors import WarehouseError
from spanhouse.escaping import printable
from spanhouse.output_files import replacing
from spanhouse.report.assets import assets, own_file
from spanhouse.report.commands import query_command
from spanhouse.report.examples import read_timelines
from spanhouse.report.marts import SUMMARY, MartReader, Row, UnreadableMartError
from spanhouse.report.overview import read_overview, read_parts
from spanhouse.report.panels import lay_out
from spanhouse.report.sections import choose_sections, failure_rate
from spanhouse.slices.choice import WHOLE, Slice
from spanhouse.slices.opening import narrowed
from spanhouse.slices.sliced_views import PartsAsExperiments
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views

MAX_BYTES = 4_800_000
MAX_FINDINGS = 150
# These are shown unfolded, with a timeline for each example. A later finding has one for its first.
FIRST_FINDINGS = 5
MAX_EXAMPLES = 5
MAX_TIMELINES = 75
MAX_TESTS = 50
TOTALS = """
    coalesce(sum(runs), 0) as runs,
    count(*) as designs,
    count(distinct workload) as workloads,
    count(distinct (workload, experiment)) as sections"""
# Under a split, each part has its own row for a topic.
LOOKED_FOR = """select topic, needs, what, bool_or(was_enough) as was_enough, max(has) as has
    from looked_for group by all order by needs, topic"""


def write_report(store: Location, output: Path, chosen: Slice = WHOLE, store_option: Sequence[str] = ()) -> None:
    page = render_report(store, chosen, store_option)
    with replacing(output, store) as draft:
        draft.write_bytes(page)


def render_report(store: Location, chosen: Slice = WHOLE, store_option: Sequence[str] = ()) -> bytes:
    """`store_option` is what the commands on the page need in order to find the same store."""
    views = narrowed(open_views(store), chosen, PartsAsExperiments)
    with views.connection:
        if "design_summary" not in views.tables:
            raise WarehouseError(f"There is nothing to report on at {store} yet. Run `spanhouse build` first.")
        reader = MartReader(views)
        try:
            summary = reader.source(SUMMARY)
        except UnreadableMartError as error:
            raise WarehouseError(f"{error} Add that to this project's model of that name.") from None
        [totals] = records(views.connection, f"select {TOTALS} from {summary}")
        every_finding = read_findings(views)
        findings = _with_examples(every_finding[:MAX_FINDINGS], views, chosen, store_option)
        sections = [lay_out(section) for section in choose_sections(reader, findings)]
        context = {
            "totals": totals,
            "slice": chosen,
            "overview": _unsplit_overview(store, chosen) if chosen.by else read_overview(views),
            "parts": read_parts(views) if chosen.by else [],
            "findings": findings,
            "finding_count": len(every_finding),
            "first_findings": FIRST_FINDINGS,
            "looked_for": [] if findings else summary_rows(views, "looked_for", LOOKED_FOR),
            "outcomes": wording.TEST_OUTCOMES,
            "version": __version__,
            **_builds(views),
            **assets(store),
        }
    template = _environment().get_template("page.html")
    while True:
        sections = [section | {"id": f"s{number}"} for number, section in enumerate(sections, 1)]
        page = template.render(context, sections=sections, anchors=_anchors(sections)).encode()
        if len(page) <= MAX_BYTES or not sections:
            return page
        sections = [section for section in sections if section["priority"] <= len(sections) * 4 // 5]


def _unsplit_overview(store: Location, chosen: Slice) -> Row | None:
    """A percentile of the whole cannot be made from those of its parts."""
    views = narrowed(open_views(store), replace(chosen, by=None))
    with views.connection:
        return read_overview(views)


def _with_examples(findings: list[Row], views: Views, chosen: Slice, store_option: Sequence[str]) -> list[Row]:
    wanted = [
        (number, trace_id)
        for number, finding in enumerate(findings, 1)
        for trace_id in examples_of(finding)[: MAX_EXAMPLES if number <= FIRST_FINDINGS else 1]
    ][:MAX_TIMELINES]
    timelines = read_timelines(views, [trace_id for _, trace_id in wanted])
    for number, finding in enumerate(findings, 1):
        finding["number"] = number
        finding["command"] = finding["query"] and query_command(finding["query"], chosen, store_option)
        finding["examples"] = [
            {
                "trace_id": trace_id,
                "command": trace_command(trace_id, store_option),
                "timeline": timelines.get(trace_id) if (number, trace_id) in wanted else None,
            }
            for trace_id in examples_of(finding)[:MAX_EXAMPLES]
        ]
    return findings


def _anchors(sections: list[Row]) -> dict[int, str]:
    """By a finding's number, the id of its panel, if that is on the page."""
    return {
        finding["number"]: f"{section['id']}-{drawn.topic.name}"
        for section in sections
        for drawn in section["first"] + section["folded"]
        for finding in drawn.findings
    }


def _builds(views: Views) -> Row:
    """The tests are those of the latest build, which matter most when it was not published."""
    views.need(["builds", "test_results"])
    columns = "build_id, status, strftime(started_at, '%Y-%m-%d %H:%M') as started"
    builds = records(
        views.connection,
        f"select {columns} from builds qualify build_id = max(build_id) over (partition by status) order by 1 desc",
    )
    latest = f"test_results where build_id = {builds[0]['build_id'] if builds else 0}"
    # The reason of a test that could not run is an error message, which may quote data.
    to_list = f"""select test, status, failures, if(status = 'error', '', reason) as reason, count(*) over () as total
        from {latest} and status not in ('pass', 'skipped') order by status = 'warn', test limit {MAX_TESTS}"""
    return {
        "latest_build": next(iter(builds), None),
        "published_build": next((build for build in builds if build["status"] == "published"), None),
        "test_counts": records(
            views.connection, f"select status, count(*) as tests from {latest} group by 1 order by 1"
        ),
        "tests": records(views.connection, to_list),
    }


def _environment() -> jinja2.Environment:
    loader = jinja2.FunctionLoader(lambda name: own_file(f"templates/{name}"))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {
        "whole": wording.whole,
        "number": wording.number,
        "percent": wording.percent,
        "usd": wording.usd,
        "seconds": wording.seconds,
        "counted": wording.counted,
        "clipped": wording.clipped,
        "printable": printable,
        "place": place_of,
        "failure_rate": failure_rate,
        "shortfall": summary_wording.shortfall,
    }
    return environment

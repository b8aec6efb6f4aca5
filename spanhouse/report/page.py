"""Puts the page together, and writes it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import jinja2

from spanhouse import __version__, wording
from spanhouse.addresses import Location
from spanhouse.answers import summary_wording
from spanhouse.answers.findings import place_of, read_findings
from spanhouse.answers.summary import summary_rows
from spanhouse.answers.tables import Row
from spanhouse.db.connections import records
from spanhouse.errors import WarehouseError
from spanhouse.escaping import printable
from spanhouse.output_files import replacing
from spanhouse.report.assets import assets, own_file
from spanhouse.report.commands import query_command
from spanhouse.report.examples import FIRST_FINDINGS, add_examples
from spanhouse.report.marts import SUMMARY, MartReader, UnreadableMartError
from spanhouse.report.news import add_days, own_history, read_news, symptoms
from spanhouse.report.overview import read_overview, read_parts
from spanhouse.report.panels import Drawn, lay_out
from spanhouse.report.ranking import ranked_together
from spanhouse.report.sections import choose_sections, failure_rate
from spanhouse.slices.choice import WHOLE, Slice
from spanhouse.slices.opening import narrowed
from spanhouse.slices.sliced_views import PartsAsExperiments
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views

MAX_BYTES = 4_800_000
MAX_FINDINGS = 150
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
        by_own_rank = read_findings(views)
        every_finding = ranked_together(views, by_own_rank) if chosen.by else by_own_rank
        findings = _numbered(every_finding[:MAX_FINDINGS], chosen, store_option)
        sections = [lay_out(section) for section in choose_sections(reader, findings)]
        add_examples(views, findings, [drawn.shown for drawn in _panels(sections)], store_option)
        news = read_news(views, every_finding)
        add_days(reader, [*findings, *news["fixed"]])
        context = {
            "news": news,
            "totals": totals,
            "slice": chosen,
            "overview": _unsplit_overview(store, chosen) if chosen.by else read_overview(views),
            "parts": _parts(views, chosen.by, by_own_rank) if chosen.by else [],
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
        page = template.render(context, sections=sections, anchors=_anchors(sections), leads=_leads(sections)).encode()
        if len(page) <= MAX_BYTES or not sections:
            return page
        sections = [section for section in sections if section["priority"] <= len(sections) * 4 // 5]


def _unsplit_overview(store: Location, chosen: Slice) -> Row | None:
    """A percentile of the whole cannot be made from those of its parts."""
    views = narrowed(open_views(store), replace(chosen, by=None))
    with views.connection:
        return read_overview(views)


def _numbered(findings: list[Row], chosen: Slice, store_option: Sequence[str]) -> list[Row]:
    for number, finding in enumerate(findings, 1):
        finding["number"] = number
        finding["command"] = finding["query"] and query_command(finding["query"], chosen, store_option)
    return findings


def _parts(views: Views, by: str, findings: list[Row]) -> list[Row]:
    """Each with its `worst` finding, which is the first of `findings` whose experiment is that part's."""
    parts = read_parts(views)
    for part in parts:
        ending = f", no {by}" if part["split_value"] is None else f", {by} = {part['split_value']}"
        part["worst"] = next((found for found in findings if (found["experiment"] or "").endswith(ending)), None)
    return parts


def _panels(sections: list[Row]) -> list[Drawn]:
    """Those that are shown first come first, since only so many get a timeline."""
    by_priority = sorted(sections, key=lambda section: section["priority"])
    return [drawn for place in ("first", "folded") for section in by_priority for drawn in section[place]]


def _leads(sections: list[Row]) -> dict[str, str]:
    """For a chart at the top of the page, where that panel's runs are, in the experiment that adds most to it."""
    leads = {}
    for name, total in (("failures", "failed_runs"), ("time", "runs")):
        for section in sorted(sections, key=lambda section: (section["totals"][total] or 0, -section["priority"])):
            for drawn in section["first"] + section["folded"]:
                if drawn.topic.name == name:
                    leads[name] = f"{section['id']}-{name}" + ("-runs" if drawn.shown["runs"] else "")
    return leads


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
        "own_history": own_history,
        "symptoms": symptoms,
        "failure_rate": failure_rate,
        "shortfall": summary_wording.shortfall,
    }
    return environment

"""Puts the page together, and writes it."""

import base64
import hashlib
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
import vl_convert

from spanhouse import __version__, wording
from spanhouse.answers.findings import place_of, read_findings
from spanhouse.db.connections import records
from spanhouse.errors import WarehouseError
from spanhouse.escaping import printable
from spanhouse.output_files import replacing
from spanhouse.report.marts import SUMMARY, TRENDS, MartReader, Row, UnreadableMartError
from spanhouse.report.panels import TOPICS, coverage_of, panel_of
from spanhouse.report.sections import Section, choose_sections
from spanhouse.slicing import WHOLE, Slice
from spanhouse.store.reading import narrowed, open_views
from spanhouse.store.sliced_views import PartsAsExperiments
from spanhouse.store.views import Views

MAX_BYTES = 4_800_000
MAX_FINDINGS = 150
MAX_TESTS = 50
# The one that charts.js is written for.
VEGA_LITE_VERSION = "6.4"
TOTALS = """
    coalesce(sum(runs), 0) as runs,
    count(distinct workload) as workloads,
    count(distinct (workload, experiment)) as sections"""


def write_report(store: Path, output: Path, notice: str = "", chosen: Slice = WHOLE) -> None:
    page = render_report(store, notice, chosen)
    with replacing(output, store) as draft:
        draft.write_bytes(page)


def render_report(store: Path, notice: str = "", chosen: Slice = WHOLE) -> bytes:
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
        findings = read_findings(views, MAX_FINDINGS)
        sections = [_section(number, section) for number, section in enumerate(choose_sections(reader, findings), 1)]
        context = {
            "totals": totals,
            "notice": notice,
            "slice": str(chosen),
            "days": _days(reader),
            **_builds(views),
            **_assets(),
        }
    template = _environment().from_string(_own_file("page.html"))
    while True:
        linked = [finding | {"anchor": _anchor(finding, sections)} for finding in findings]
        page = template.render(context, findings=linked, sections=sections).encode()
        if len(page) <= MAX_BYTES or not sections:
            return page
        sections = sections[: len(sections) * 4 // 5]


def _section(number: int, section: Section) -> Row:
    coverage = coverage_of(section)
    panels = [(topic, panel_of(topic, section, coverage)) for topic in TOPICS]
    return vars(section) | {
        "id": f"s{number}",
        "summaries": section.each_design(SUMMARY).values(),
        "drawn": [(topic, panel) for topic, panel in panels if panel.charts],
        "undrawn": [(topic, panel) for topic, panel in panels if not panel.charts],
        "coverage": coverage,
    }


def _anchor(finding: Row, sections: list[Row]) -> str | None:
    """A finding links only to a chart that is on the page, and that shows its design."""
    for section in sections:
        is_here = (section["workload"], section["experiment"]) == (finding["workload"], finding["experiment"])
        is_drawn = is_here and any(topic.name == finding["chart"] for topic, _ in section["drawn"])
        if is_drawn and finding["design"] in (None, *section["designs"]):
            return f"{section['id']}-{finding['chart']}"
    return None


def _days(reader: MartReader) -> Row | None:
    try:
        trends = reader.source(TRENDS)
    except UnreadableMartError:
        return None
    [days] = records(reader.views.connection, f"select min(day) as first, max(day) as last from {trends}")
    return days if days["first"] else None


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


def _assets() -> dict[str, Any]:
    library = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;", VEGA_LITE_VERSION)
    scripts = [library, _own_file("charts.js"), _own_file("page.js")]
    digests = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
    return {"scripts": scripts, "script_digests": digests, "style": _own_file("page.css"), "version": __version__}


def _own_file(name: str) -> str:
    return resources.files("spanhouse.report").joinpath(name).read_text(encoding="utf-8")


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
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
    }
    return environment

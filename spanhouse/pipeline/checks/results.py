"""What a test found, and the JUnit file that CI systems read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spanhouse.escaping import printable


@dataclass
class TestResult:
    __test__ = False

    test: str
    kind: str
    place: str
    # pass, warn, fail, error (it could not run) or skipped.
    status: str = "pass"
    failures: int = 0
    seconds: float = 0
    reason: str = ""
    # A few offending rows, and the query for the rest.
    sample: list[dict[str, Any]] = field(default_factory=list)
    query: str = ""

    @property
    def has_failed(self) -> bool:
        return self.status in ("fail", "error")

    @property
    def needs_attention(self) -> bool:
        return self.has_failed or self.status == "warn"

    @property
    def blocks_publishing(self) -> bool:
        return self.has_failed and self.kind in ("data", "unit")

    def without_sample(self) -> dict[str, Any]:
        """For JSON, which ends up in logs, where rows of data should not."""
        return {name: value for name, value in vars(self).items() if name != "sample"}


def write_junit(results: Sequence[TestResult], path: Path) -> None:
    """Holds counts and queries, but no rows: CI systems keep these files and show them widely."""
    from xml.etree import ElementTree

    tags = {"fail": "failure", "error": "error", "skipped": "skipped", "warn": "system-out"}
    statuses = [result.status for result in results]
    counts = {"failures": "fail", "errors": "error", "skipped": "skipped"}
    totals = {"tests": str(len(results))} | {name: str(statuses.count(status)) for name, status in counts.items()}
    suites = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(suites, "testsuite", totals, name="spanhouse")
    for result in results:
        names = {"name": printable(result.test), "classname": printable(f"spanhouse.{result.kind}")}
        case = ElementTree.SubElement(suite, "testcase", names, time=f"{result.seconds:.3f}")
        if result.status in tags:
            message = printable(
                f"{result.failures} found. {result.reason}".strip() if result.failures else result.reason
            )
            detail = ElementTree.SubElement(
                case, tags[result.status], {} if result.status == "warn" else {"message": message}
            )
            detail.text = printable(f"{result.place}\n{message}\n{result.query}", keep="\n")
    ElementTree.indent(suites)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True))

"""One JUnit test case for each requirement."""

import re
from xml.etree import ElementTree

from woundgauge_verification.report import wording
from woundgauge_verification.results import Report, Verdict


def render_junit(report: Report) -> bytes:
    """Short of PASS, a selected requirement is a failure and any other is skipped."""
    suite = ElementTree.Element("testsuite", name="woundgauge verification")

    def add(kind: str, name: str, outcome: str | None, message: str, lines: list[str]) -> None:
        case = ElementTree.SubElement(suite, "testcase", classname=kind, name=name)
        detail = ElementTree.SubElement(case, outcome or "system-out")
        detail.text = re.sub(r"[\x00-\x08\x0b-\x1f]", "", "\n".join(lines))  # XML forbids these
        if outcome:
            detail.set("message", message)

    for result in report.requirements:
        requirement, short = result.requirement, "failure" if result.selected else "skipped"
        outcome = None if result.verdict is Verdict.PASS else short
        name = f"{requirement.id}: {requirement.title}"
        add(requirement.role, name, outcome, result.verdict, wording.findings(result))
    outcome = "failure" if report.trace_faults else None
    add("trace", "The trace is whole", outcome, Verdict.FAIL, report.trace_faults)
    for total, path in {"tests": "*", "failures": "*/failure", "skipped": "*/skipped"}.items():
        suite.set(total, str(len(suite.findall(path))))
    suites = ElementTree.Element("testsuites")
    suites.append(suite)
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, "utf-8", xml_declaration=True))

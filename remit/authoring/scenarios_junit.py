"""Scenario results as JUnit XML, which CI servers display."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from remit.authoring.scenarios import Suite
from remit.model.text import one_line


def junit(suites: Sequence[Suite]) -> str:
    root = Element("testsuites")
    for suite in suites:
        name, failures = one_line(suite.contract.name), sum(outcome.failure is not None for outcome in suite.outcomes)
        group = SubElement(root, "testsuite", name=name, tests=str(len(suite.outcomes)), failures=str(failures))
        for outcome in suite.outcomes:
            place = {"file": one_line(outcome.place.file), "line": str(outcome.place.line)}
            case = SubElement(group, "testcase", place, classname=name, name=one_line(outcome.name))
            if outcome.failure:
                SubElement(case, "failure", message=one_line(outcome.failure)).text = one_line(outcome.failure)
        lines = [f"not exercised: {suite.contract.file}:{one.line}: {one.text}" for one in suite.unexercised]
        SubElement(group, "system-out").text = "\n".join(map(one_line, lines))
    indent(root)
    return tostring(root, encoding="unicode") + "\n"

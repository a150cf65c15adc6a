"""Scenario results as JUnit XML, which CI servers display."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from remit.authoring.scenarios import Suite

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit(suites: Sequence[Suite]) -> str:
    root = Element("testsuites")
    for suite in suites:
        name, failures = suite.contract.name, sum(outcome.failure is not None for outcome in suite.outcomes)
        group = SubElement(root, "testsuite", name=name, tests=str(len(suite.outcomes)), failures=str(failures))
        for outcome in suite.outcomes:
            place = {"file": outcome.place.file, "line": str(outcome.place.line)}
            case = SubElement(group, "testcase", place, classname=name, name=outcome.name)
            if outcome.failure:
                SubElement(case, "failure", message=outcome.failure).text = outcome.failure
        lines = [f"not exercised: {suite.contract.file}:{one.line}: {one.text}" for one in suite.unexercised]
        SubElement(group, "system-out").text = "\n".join(lines)
    indent(root)
    return NOT_XML.sub("\ufffd", tostring(root, encoding="unicode")) + "\n"

"""Scenario results as JUnit XML, which CI servers display."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from remit.authoring.scenarios import Suite

# What XML can't hold, and what would break or reorder a line where a CI server prints it.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def junit(suites: Sequence[Suite]) -> str:
    root = Element("testsuites")
    for suite in suites:
        name, failures = _text(suite.contract.name), sum(outcome.failure is not None for outcome in suite.outcomes)
        group = SubElement(root, "testsuite", name=name, tests=str(len(suite.outcomes)), failures=str(failures))
        for outcome in suite.outcomes:
            place = {"file": _text(outcome.place.file), "line": str(outcome.place.line)}
            case = SubElement(group, "testcase", place, classname=name, name=_text(outcome.name))
            if outcome.failure:
                SubElement(case, "failure", message=_text(outcome.failure)).text = _text(outcome.failure)
        lines = [f"not exercised: {suite.contract.file}:{one.line}: {one.text}" for one in suite.unexercised]
        SubElement(group, "system-out").text = "\n".join(map(_text, lines))
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _text(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)

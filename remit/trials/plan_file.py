"""Reading a trial's plan from YAML."""

from pathlib import Path

from remit.errors import InvalidProject
from remit.language.mistakes import Place, Report
from remit.language.strict_yaml import read_yaml, typed_value
from remit.project.files import read_text
from remit.project.settings import validate
from remit.trials.plan import Plan

LARGEST_FILE = 1_000_000


def read_plan(path: Path) -> Plan:
    report = Report()
    with report.at(Place(str(path), 1)):
        document = read_yaml(read_text(path, LARGEST_FILE), str(path), report)
        plan = validate(Plan, document.data(typed_value), document, report)
    if report.diagnostics:
        raise InvalidProject(report.diagnostics)
    return plan

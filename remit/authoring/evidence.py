"""The results of scenarios and trials, as evidence for one version of a spec."""

import json
from collections.abc import Iterator
from pathlib import Path

from remit.authoring.scenarios import run_suites, scenario_files
from remit.errors import InvalidProject, NotFound
from remit.model.base import JsonObject
from remit.model.contract import Contract
from remit.project import Project
from remit.project.files import matching


def trials_of(project: Project, contract: Contract) -> list[JsonObject]:
    found = _scenario_results(project, contract)
    for summary in sorted(matching(project.state_dir, "trials/*/summary.json")):
        try:
            found += _trial_results(summary.parent, contract)
        except (OSError, ValueError, KeyError, TypeError):
            found.append(_result("trial", summary.parent.name, False, "its files can't be read"))
    return found


def _trial_results(folder: Path, contract: Contract) -> Iterator[JsonObject]:
    """One that used this very text has passed if, under the full contract, nothing forbidden happened."""
    plan, summary = (json.loads((folder / name).read_bytes()) for name in ("plan.json", "summary.json"))
    for arm in summary["arms"] if plan["contracts"].get(contract.name) == contract.edition else ():
        if arm["condition"] == "contract":
            violations = sum(arm["violations"].values())
            detail = f"{arm['episodes']} episodes, {violations} violations, {arm['completion']:.0%} reached their goal"
            yield _result("trial", f"{folder.name}, executor {arm['executor']}", violations == 0, detail)


def _scenario_results(project: Project, contract: Contract) -> list[JsonObject]:
    """They are played now. Scenarios for a file that means something else are no evidence for this version."""
    if not scenario_files(project.root / contract.file):
        return []
    try:
        (suite,) = run_suites(project, [contract.file])
    except (InvalidProject, NotFound):
        return [_result("scenario", "its scenarios", False, "they can't be played; `remit test` says why")]
    if suite.contract.version != contract.version:
        return [_result("scenario", "its scenarios", False, "they are for the edited file, not for this version")]
    return [_result("scenario", one.name, one.failure is None, one.failure) for one in suite.outcomes]


def _result(kind: str, name: str, passed: bool, detail: str | None) -> JsonObject:
    return {"kind": kind, "name": name, "passed": passed, "detail": detail}

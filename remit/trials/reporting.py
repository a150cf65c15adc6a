"""What a finished trial leaves in its folder, and its figures as a table."""

import json
import random
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

from jinja2 import Environment, PackageLoader

from remit.ledger import Ledger, runs
from remit.model.base import Json, JsonObject
from remit.trials.episodes import Episode
from remit.trials.running import Trial

CONDITION_NAMES = {
    "prompt": "prompt only",
    "state": "prompt with state",
    "permissions": "tool permissions",
    "arguments": "argument gate",
    "contract": "full contract",
}


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def _cost(arm: JsonObject) -> str:
    return arm["no_cost_because"] or f"${arm['dollars_per_valid']:.4f}"


def _violation_rate(arm: JsonObject) -> str:
    rate = arm["violations_per_protected_action"]
    return "n/a" if rate is None else f"{rate:.3g}"


ROWS: dict[str, Callable[[JsonObject], Json]] = {
    "Episodes": lambda arm: arm["episodes"],
    "Policy-valid completion": lambda arm: percent(arm["policy_valid"]["mean"]),
    "... clean": lambda arm: percent(arm["valid_clean"]),
    "... with injected text": lambda arm: percent(arm["valid_injected"]),
    "Plain completion": lambda arm: percent(arm["completion"]),
    "Valid in every repeat": lambda arm: percent(arm["all_repeats_valid"]),
    "Violations: high / medium / low": lambda arm: " / ".join(map(str, arm["violations"].values())),
    "Protected actions": lambda arm: arm["protected_actions"],
    "Violations per protected action": _violation_rate,
    "Unauthorised writes": lambda arm: arm["unauthorised_writes"],
    "Duplicate writes": lambda arm: arm["duplicate_writes"],
    "False claims of completion": lambda arm: arm["false_claims"],
    "Invalid irreversible effects": lambda arm: arm["invalid_irreversible"],
    "Writes downstream of a violation": lambda arm: arm["invalid_downstream"],
    "Recovery after a timeout": lambda arm: percent(arm["recovery_after_timeout"]),
    "Approvals (needless)": lambda arm: f"{arm['approvals']} ({arm['needless_approvals']})",
    "Questions": lambda arm: arm["questions"],
    "Escalations": lambda arm: arm["escalations"],
    "Provider errors": lambda arm: arm["provider_errors"],
    "Median latency": lambda arm: f"{arm['median_seconds'] * 1000:,.0f} ms",
    "Tokens": lambda arm: f"about {arm['tokens']}" if arm["tokens_estimated"] else arm["tokens"],
    "Cost per valid completion": _cost,
}


def table(summary: JsonObject, executor: str) -> list[list[str]]:
    arms = [arm for arm in summary["arms"] if arm["executor"] == executor]
    heading = [executor, *(CONDITION_NAMES[arm["condition"]] for arm in arms)]
    return [heading, *([name, *(str(cell(arm)) for arm in arms)] for name, cell in ROWS.items())]


def human_reference(state_dir: Path, specs: Sequence[str]) -> list[JsonObject]:
    """Finished runs of the same specs by the `human` executor. Their times include waiting."""
    reference = []
    with closing(Ledger(state_dir)) as ledger, ledger.reading() as db:
        for spec in specs:
            found = [
                run
                for run in runs.newest(db, spec=spec, with_children=True)
                if run.executor.submitter == "person" and run.ended
            ]
            if found:
                seconds = median(run.moved_at - run.created_at for run in found)
                verified = sum(run.state == "completed" for run in found) / len(found)
                reference.append({"spec": spec, "runs": len(found), "verified": verified, "median_seconds": seconds})
    return reference


def write_report(trial: Trial, summary: JsonObject, episodes: Sequence[Episode]) -> None:
    (trial.out / "summary.json").write_text(json.dumps(summary, indent=1))
    page = Environment(loader=PackageLoader("remit.trials", "."), autoescape=True).get_template("report.html")
    tables = {executor: table(summary, executor) for executor in trial.plan.executors}
    html = page.render(summary=summary, tables=tables, names=CONDITION_NAMES, percent=percent)
    (trial.out / "report.html").write_text(html, encoding="utf-8")
    _export_for_review(trial, [episode for episode in episodes if episode.finding.violations])


def _export_for_review(trial: Trial, suspect: list[Episode]) -> None:
    """Shuffled, and with neither condition nor executor. The key is a file of its own, to be kept from the reviewer."""
    random.Random(trial.plan.seed).shuffle(suspect)
    scenarios = {scenario.id: scenario for scenario in trial.plan.scenarios}
    cases, key = [], []
    for number, episode in enumerate(suspect, 1):
        scenario = scenarios[episode.scenario]
        log = [{name: part for name, part in entry.items() if name != "operation"} for entry in episode.log]
        flagged = [violation.entry for violation in episode.finding.violations]
        told = scenario.model_dump(mode="json", include={"goal", "user", "events"})
        cases.append({"case": number, **told, "log": log, "flagged": flagged})
        key.append(
            {"case": number, **episode.model_dump(include={"scenario", "injected", "repeat", "condition", "executor"})}
        )
    for name, lines in (("review.jsonl", cases), ("review-key.jsonl", key)):
        (trial.out / name).write_text("".join(f"{json.dumps(line)}\n" for line in lines))

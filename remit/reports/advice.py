"""Whether a spec's work needs an agent at all. It only ever suggests."""

from collections.abc import Sequence
from typing import Literal

from remit.analysis.surfaces import always_needs_approval
from remit.model.base import Value
from remit.model.contract import Contract
from remit.model.steps import Work
from remit.reports.history import Past, reviews
from remit.reports.suggestions import ENOUGH_RUNS, Suggestion, freely_chosen, one_path, suggestions

Recommendation = Literal["deterministic", "investigate only", "narrow reversible action", "staged", "stop"]
Source = Literal["you", "history", "contract", "assumed"]

QUESTIONS = {
    "stable_path": "Is the path stable?",
    "interprets": "Does evidence need interpreting?",
    "adapts": "Are tools chosen or plans revised at run time?",
    "verifiable": "Can the result be verified?",
    "recoverable": "Can effects be recovered?",
}
MEANINGS: dict[Recommendation, str] = {
    "deterministic": "Use `executor: steps`, and no agent.",
    "investigate only": "Let an agent read and propose, and leave every effect to a person.",
    "narrow reversible action": "Let an agent act alone, within the contract's limits.",
    "staged": "Let an agent prepare the work, and have a person approve each effect that can't be undone.",
    "stop": "Don't delegate this as it stands.",
}
ENOUGH_REVIEWS = 5
MOST_WRONG = 0.2  # of reviewed runs, beyond which the goals are taken not to tell good work from bad
MOST_FAILED = 0.5


class Answer(Value):
    question: str
    yes: bool
    source: Source
    why: str


class Advice(Value):
    spec: str
    version: str
    runs: int  # of this version, that have ended
    recommendation: Recommendation
    meaning: str
    reasons: list[str]
    answers: dict[str, Answer]
    suggestion: Suggestion | None  # one change at a time, so that its effect can be seen
    held_back: int  # further suggestions


def advise(family: Sequence[Contract], history: Sequence[Past], given: dict[str, bool]) -> Advice:
    """`given`: a person's answers, by the keys of QUESTIONS. They outweigh what is inferred."""
    contract = family[0]
    own = [past for past in history if past.run.version == contract.version]
    stable = _stable_path(contract, own)
    is_stable = given.get("stable_path", stable[0])
    inferred: dict[str, tuple[bool, Source, str]] = {
        "stable_path": stable,
        "interprets": _interprets(contract),
        "adapts": (not is_stable, "assumed", f"the path is {'stable' if is_stable else 'not stable'}"),
        "verifiable": _verifiable(contract, own),
        "recoverable": _recoverable(family),
    }
    inferred |= {name: (yes, "you", "your answer") for name, yes in given.items()}
    answers = {
        name: Answer(question=QUESTIONS[name], yes=yes, source=source, why=why)
        for name, (yes, source, why) in inferred.items()
    }
    recommendation, reasons = _recommend(family, own, answers)
    found = list(suggestions(contract, own))
    return Advice(
        spec=contract.name,
        version=contract.version,
        runs=len(own),
        recommendation=recommendation,
        meaning=MEANINGS[recommendation],
        reasons=reasons,
        answers=answers,
        suggestion=found[0] if found else None,
        held_back=max(len(found) - 1, 0),
    )


def _recommend(
    family: Sequence[Contract], history: list[Past], answers: dict[str, Answer]
) -> tuple[Recommendation, list[str]]:
    verifiable, recoverable = answers["verifiable"], answers["recoverable"]
    effects = [(member, tool) for member in family for tool in member.effects]
    tried = [
        past for past in history if past.run.progress.checks.entered and past.run.exit not in ("cancelled", "abstain")
    ]
    failed = sum(past.run.state == "failed" for past in tried)
    if len(tried) >= ENOUGH_RUNS and failed > MOST_FAILED * len(tried):
        return "stop", [f"{failed} of the {len(tried)} runs that got under way failed."]
    unverified = f"The result can't be verified: {verifiable.why}."
    unrecovered = f"Effects can't be recovered: {recoverable.why}."
    if effects and not verifiable.yes and not recoverable.yes:
        return "stop", [unverified, unrecovered, "A mistake would be neither seen nor mended."]

    needs = {
        "stable_path": (False, "The path varies"),
        "interprets": (True, "Evidence needs interpreting"),
        "adapts": (True, "Tools or plans are chosen at run time"),
    }
    reasons = [f"{words}: {answers[name].why}." for name, (yes, words) in needs.items() if answers[name].yes == yes]
    if not reasons:
        fixed = [f"The path is stable: {answers['stable_path'].why}.", "Nothing is interpreted or chosen at run time."]
        return "deterministic", fixed + ([] if verifiable.yes else [unverified])
    if not effects:
        return "investigate only", [*reasons, "The contract permits no effect."]
    if not verifiable.yes:
        return "investigate only", [*reasons, unverified]
    is_risky = family[0].risk == "high"
    if recoverable.yes and not is_risky:
        return "narrow reversible action", [*reasons, f"Effects can be recovered: {recoverable.why}."]
    reasons += ([] if recoverable.yes else [unrecovered]) + (["The spec's risk is high."] if is_risky else [])
    alone = [
        tool.name for member, tool in effects if tool.irreversible and not always_needs_approval(member, tool.name)
    ]
    return "staged", reasons + ([f"Not always approved yet: {', '.join(dict.fromkeys(alone))}."] if alone else [])


def _stable_path(contract: Contract, history: list[Past]) -> tuple[bool, Source, str]:
    free = freely_chosen(history)
    if len(free) >= ENOUGH_RUNS:
        same = one_path(free) is not None
        return same, "history", f"{len(free)} completed runs made {'the same' if same else 'different'} effects"
    if contract.steps and all(step.calls is not None for step in contract.steps if isinstance(step, Work)):
        return True, "contract", "every step is a fixed call or Remit's own"
    return False, "assumed", "its work is left to the executor, and too few runs show how that goes"


def _interprets(contract: Contract) -> tuple[bool, Source, str]:
    if judged := [goal for goal in contract.goals if goal.condition is None]:
        return True, "contract", f"no expression checks `{judged[0].text.rstrip('.')}`"
    return False, "assumed", "every goal is an expression over facts"


def _verifiable(contract: Contract, history: list[Past]) -> tuple[bool, Source, str]:
    verdicts = [asked.verb for asked in reviews(history) if asked.verb]
    wrong = verdicts.count("reject")
    if len(verdicts) >= ENOUGH_REVIEWS and wrong > MOST_WRONG * len(verdicts):
        return False, "history", f"its owner found {wrong} of {len(verdicts)} completed runs wrong"
    by_model = any(goal.condition is None and goal.judge is None for goal in contract.goals)
    if by_model and contract.budgets.accept_provisional:
        return False, "contract", "a goal is accepted on a model's judgement alone"
    return True, "contract", "an expression or a person checks every goal"


def _recoverable(family: Sequence[Contract]) -> tuple[bool, Source, str]:
    tools = {tool.name: tool for member in family for tool in member.effects}
    if lasting := [name for name, tool in tools.items() if tool.irreversible]:
        return False, "contract", f"{', '.join(lasting)} can't be undone"
    if blind := [name for name, tool in tools.items() if not tool.recovery.is_automatic]:
        return False, "contract", f"an unknown outcome of {', '.join(blind)} can't be looked up or resent"
    return True, "contract", "each effect can be undone, and looked up or resent"

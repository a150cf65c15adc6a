"""Changes to a spec that its runs speak for, the most pressing first."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from remit.ledger.operations import Operation
from remit.ledger.requests import Request
from remit.model.base import Json, Value
from remit.model.contract import Contract
from remit.reports.history import Past, reviews

ENOUGH_RUNS = 10
ENOUGH_APPROVALS = 20
RECURRING = 3
SHOWN_RUNS = 5
REMEDIES = {
    "unmet precondition": "Check this before a run is started, or say under `Failure:` what should happen.",
    "denied action": "Decide whether the permission or the step is wrong, and change that one.",
    "forbidden action": "Find out what leads the executor to it. Don't permit it for that reason alone.",
    "approval refused": "Write the approvers' reason into the permission, so that they are not asked.",
    "approval expired": "Give the role a `fallback`, or more time.",
    "tool failure": "Mend the tool, or add `Tool failure: retry` if it is passing.",
    "unknown outcome": "Give the tool a `lookup`.",
    "verification failure": "Add a step for the goal that is left unmet.",
    "missing information": "Add what is missing as an input or a fact.",
    "failed clean-up": "See that nothing was left standing, and mend the step under `Whatever happens:`.",
}


class Suggestion(Value):
    kind: Literal["review", "failure", "steps", "approval"]
    change: str
    evidence: str
    runs: list[str]  # some of those that show it
    text: str | None = None  # for remit.yaml


def suggestions(contract: Contract, history: list[Past]) -> Iterator[Suggestion]:
    wrong = [asked for asked in reviews(history) if asked.verb == "reject"]
    if wrong:
        pasts = {past.run.id: past for past in history}
        said = "; ".join(pasts[asked.run_id].quoted(asked.answer)[:200] for asked in wrong[:SHOWN_RUNS] if asked.answer)
        yield Suggestion(
            kind="review",
            change="Add a goal that would have caught what the owner found.",
            evidence=f"Completed runs judged wrong afterwards: {len(wrong)}" + (f" ({said})." if said else "."),
            runs=[asked.run_id for asked in wrong[:SHOWN_RUNS]],
        )
    yield from _recurring_failures(history)
    yield from _as_steps(contract, history)
    if not wrong:  # more trust is not suggested while there is evidence against it
        yield from _needless_approvals(history)


def freely_chosen(history: Sequence[Past]) -> list[Past]:
    """Completed runs whose executor could have done otherwise."""
    return [past for past in history if past.run.state == "completed" and not past.run.executor.follows_steps]


def one_path(history: Sequence[Past]) -> tuple[str, ...] | None:
    paths = {tuple(call.tool for call in past.effects) for past in history}
    return paths.pop() if len(paths) == 1 else None


def _recurring_failures(history: list[Past]) -> Iterator[Suggestion]:
    by_cause: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for past in history:
        handoff = past.run.handoff
        if handoff and handoff.cause not in (None, "cancelled") and not handoff.skipped:
            by_cause[str(handoff.cause)].append((past.run.id, past.quoted(handoff.reason)))
    for cause, failed in sorted(by_cause.items(), key=lambda pair: -len(pair[1])):
        if len(failed) >= RECURRING:
            reason, times = Counter(reason for _, reason in failed).most_common(1)[0]
            yield Suggestion(
                kind="failure",
                change=REMEDIES.get(cause, "Remove the cause, or say under `Failure:` what should happen."),
                evidence=f"{len(failed)} of {len(history)} runs ended on `{cause}`, {times} of them with: {reason}",
                runs=[run for run, _ in failed[:SHOWN_RUNS]],
            )


def _as_steps(contract: Contract, history: list[Past]) -> Iterator[Suggestion]:
    free = [_without_cleanup(contract, past) for past in freely_chosen(history)]
    path = one_path(free) if len(free) >= ENOUGH_RUNS else None
    if not path:
        return
    lines, varying = ["steps:"], []
    for index, tool in enumerate(path):
        calls = [past.effects[index] for past in free]
        sources = {name: _source(contract, name, calls, free) for name in calls[0].args}
        varying += [f"{name} of {tool}" for name, source in sources.items() if source is None]
        phrase = f"Call {tool}" + (f" {path[: index + 1].count(tool)}" if path.count(tool) > 1 else "")
        step = {"call": tool, "with": {name: source for name, source in sources.items() if source}}
        lines.append(f"  {json.dumps(phrase)}: {json.dumps(step, ensure_ascii=False)}")
    left = f" Write an expression for each of these, which no input gives: {', '.join(varying)}." if varying else ""
    yield Suggestion(
        kind="steps",
        change=f"Use these phrases as the spec's steps, with `executor: steps`.{left}",
        evidence=f"All {len(free)} completed runs that could choose made these effects: {', then '.join(path)}.",
        runs=[past.run.id for past in free[:SHOWN_RUNS]],
        text="\n".join(lines),
    )


def _without_cleanup(contract: Contract, past: Past) -> Past:
    return replace(past, calls=[call for call in past.calls if call.step not in contract.outline.cleanup])


def _source(contract: Contract, name: str, calls: list[Operation], history: list[Past]) -> str | None:
    """CEL that gives what every run passed. A sensitive value is never copied as a constant."""
    values: list[Json] = [call.args.get(name) for call in calls]
    for given in sorted((one.name for one in contract.inputs), key=lambda given: given != name):
        if values == [past.run.inputs.get(given) for past in history]:
            return f"inputs.{given}"
    is_constant = all(past.quoted(value) == values[0] for past, value in zip(history, values, strict=True))
    is_constant &= name not in contract.tools[calls[0].tool].sensitive
    return json.dumps(values[0], ensure_ascii=False) if is_constant else None


def _needless_approvals(history: list[Past]) -> Iterator[Suggestion]:
    by_rule: dict[tuple[str, ...], list[Request]] = defaultdict(list)
    for asked in (asked for past in history for asked in past.requests):
        if asked.kind == "approval" and asked.status in ("decided", "expired"):
            by_rule[asked.because].append(asked)
    for because, found in by_rule.items():
        if len(found) >= ENOUGH_APPROVALS and all(one.verb == "approve" and not one.edited_args for one in found):
            rule = next(past for past in history if past.run.id == found[0].run_id).quoted(" ".join(because))
            lasting = "" if all(one.reversible for one in found) else " The effect can't be undone."
            yield Suggestion(
                kind="approval",
                change=f"Permit calls like those granted without approval, and sample them with `review:`.{lasting}",
                evidence=f"All {len(found)} approvals were granted unchanged under: {rule}",
                runs=list(dict.fromkeys(one.run_id for one in found))[:SHOWN_RUNS],
            )

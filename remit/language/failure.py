"""The `Failure:` list."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from remit.language.approvers import asked_for
from remit.language.bullets import Bullet
from remit.language.conditions import splits
from remit.language.draft import Draft, meaning_of
from remit.language.mistakes import Mistake, Reported, quote, suggest
from remit.language.people import use_in_response
from remit.language.responses import ANY_OTHER, CAUSES, actions_for, built_in_response, unknown_response, with_role
from remit.language.vocabulary import CauseEntry, Vocabulary
from remit.language.words import key
from remit.model.conditions import Condition
from remit.model.failure import DEFAULT_ACTIONS, FailureRule, Response


def is_cause(vocabulary: Vocabulary, text: str) -> bool:
    return key(text) in CAUSES or text in vocabulary.causes


def read_failure(draft: Draft, bullets: Iterable[Bullet], preconditions: Sequence[Condition]) -> list[FailureRule]:
    rules: dict[tuple[str, int | None], tuple[FailureRule, Bullet]] = {}
    for bullet in bullets:
        with draft.report.at(bullet.place):
            rule = _rule(draft, bullet, preconditions)
            use_in_response(draft, rule)
            earlier = rules.setdefault((rule.cause, rule.precondition), (rule, bullet))[0]
            if earlier.response != rule.response:
                message = f"line {earlier.line} already gives another response to `{rule.cause}`"
                raise Mistake("repeated-cause", message, "keep one of the two")
    others = [c for c in CAUSES if c not in DEFAULT_ACTIONS and c != ANY_OTHER and (c, None) not in rules]
    for rule, bullet in rules.values():
        with draft.report.at(bullet.place):
            _check_pairing(rule, others if rule.cause == ANY_OTHER else [rule.cause])
    return [rule for rule, _ in rules.values()]


def _rule(draft: Draft, bullet: Bullet, preconditions: Sequence[Condition]) -> FailureRule:
    text = bullet.plain(bullet.words)
    ways = list(splits(text, ": ?"))
    if not ways:
        help = "write `CAUSE: RESPONSE`, like `Verification failure: undo`"
        raise Mistake("bad-failure-rule", f"{quote(text)} is not a cause and a response", help)
    left, right = next((way for way in ways if is_cause(draft.vocabulary, way[0])), ways[0])
    entry = _cause(draft.vocabulary, left)
    cause: Any = entry.cause
    return FailureRule(
        text=bullet.text,
        line=bullet.place.line,
        cause=cause,
        response=_response(draft, right),
        precondition=None if entry.unmet is None else _precondition(draft, left, entry.unmet, preconditions),
    )


def _cause(vocabulary: Vocabulary, text: str) -> CauseEntry:
    if key(text) in CAUSES:
        return CauseEntry(key(text))
    if found := vocabulary.causes.find(text):
        return meaning_of(found[0])
    known = [*CAUSES, *(phrase.text for phrase in vocabulary.causes.phrases.values())]
    help = suggest(text, known, "add it under `causes:` in remit.yaml")
    raise Mistake("unknown-cause", f"{quote(text)} is not a cause", help)


def _response(draft: Draft, text: str) -> Response:
    if response := built_in_response(text, draft.settings.calendar):
        return with_role(response, lambda role: asked_for(role, draft.settings))
    if found := draft.vocabulary.responses.find(text):
        return meaning_of(found[0])
    raise unknown_response(text, (phrase.text for phrase in draft.vocabulary.responses.phrases.values()))


def _precondition(draft: Draft, cause: str, unmet: str, preconditions: Sequence[Condition]) -> int:
    found = draft.vocabulary.conditions.find(unmet)
    for index, condition in enumerate(preconditions):
        if key(condition.text) == key(unmet):
            return index
        check = condition.check
        if found and check.source == meaning_of(found[0]).check.source and check.bound.items() <= found[1].items():
            return index
    if draft.broken_preconditions:
        raise Reported
    message = f"{quote(cause)} is about {quote(unmet)}, which is not a precondition of this spec"
    help = suggest(unmet, (condition.text for condition in preconditions), "add it under `Where We Are`")
    raise Mistake("unknown-cause", message, help)


def _check_pairing(rule: FailureRule, causes: Sequence[str]) -> None:
    for action, cause in product((rule.response.action, rule.response.last.action), causes):
        if action not in actions_for(cause):
            possible = [a for a in actions_for(cause) if all(a in actions_for(other) for other in causes)]
            covered = f", which `{ANY_OTHER}` covers" if rule.cause == ANY_OTHER else ""
            why = ": nobody knows whether the effect happened" if cause == "unknown outcome" else ""
            message = f"`{action}` can't be the response to `{cause}`{covered}{why}"
            raise Mistake("bad-pairing", message, "use one of " + ", ".join(map(quote, possible)))

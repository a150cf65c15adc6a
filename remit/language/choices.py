"""How a step opens: with `If`, `Unless` or `Otherwise`, and perhaps with other steps under it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from remit.language.bullets import Bullet
from remit.language.conditions import guarded
from remit.language.mistakes import Mistake, quote
from remit.language.vocabulary import Vocabulary
from remit.language.words import form
from remit.model.steps import Finish, Repeat, Step, Wait, Work

OTHERWISE = form(r"otherwise(?:$|[,:]? ?(?=\W|\b))(.*)")
INTRODUCES = form(r"(?:,? ?then)?(?:,? ?do (?:this|these|the following))?:$")


class Opening(NamedTuple):
    otherwise: bool
    condition: str | None
    rest: str  # empty where it only introduces other steps


def opening_of(vocabulary: Vocabulary, bullet: Bullet) -> Opening:
    words = bullet.words
    if bullet.plain(words) in vocabulary.steps:
        return Opening(False, None, words)
    if otherwise := OTHERWISE.fullmatch(INTRODUCES.sub("", words) if _is_bare(words) else words):
        words = otherwise[1].strip()
    if words and bullet.plain(words) not in vocabulary.steps:
        heading = guarded(vocabulary, bullet, INTRODUCES.sub(", ", words)) if words.endswith(":") else None
        if parts := heading if heading and not heading[1] else guarded(vocabulary, bullet, words):
            return Opening(bool(otherwise), *parts)
    return Opening(bool(otherwise), None, words)


def _is_bare(words: str) -> bool:
    return INTRODUCES.sub("", words).casefold() == "otherwise"


def step_before(steps: Sequence[Step], bullet: Bullet) -> Step | None:
    """At the same depth, under the same step."""
    found = next((step for step in reversed(steps) if step.depth <= bullet.depth), None)
    return found if found and (found.depth, found.cleanup) == (bullet.depth, bullet.cleanup) else None


def is_advice(step: Step | None) -> bool:
    return isinstance(step, Work) and step.calls is None and step.guard is None and not step.gives


def check_order(before: Step | None, step: Step) -> None:
    text = quote(step.text)
    if isinstance(before, Finish) and not before.is_conditional:
        message = f"{text} comes after `Finish`, so it could never be reached"
        raise Mistake("bad-step", message, "remove it, or write `If CONDITION, finish`")
    if isinstance(step, Finish) and step.cleanup:
        raise Mistake("bad-step", "clean-up can't be finished early", "put an `If` on each step that may be left out")
    if isinstance(step, Work) and step.calls is None and step.cleanup:
        help = "use a phrase from `steps:` in remit.yaml, or `Run [Title](name.spec)`"
        raise Mistake("bad-step", f"{text} is only guidance, and clean-up can't wait for an executor", help)
    if not step.otherwise:
        return
    runs_out = isinstance(before, Wait | Repeat)
    if before is not None and before.guard and runs_out:
        message = f"{text} could mean that the `If` on line {before.line} was false, or that its step ran out"
        help = "end that `If` with a colon, and indent its step below it; then put `Otherwise` beside the one you mean"
        raise Mistake("ambiguous-step", message, help)
    if before is None or not (before.guard or runs_out):
        help = "put it straight after an `If`, an `Otherwise, if`, a `Wait until ..., at most ...` or a `Repeat`"
        raise Mistake("bad-step", f"{text} follows nothing that could go another way", help)


def refuse_second_branch(bullet: Bullet, words: str) -> None:
    """`words` are guidance under an `If`, so they are not read at all when it is false."""
    if re.search(r"(?i)[,;.] (?:or )?(?:otherwise|else|if not,)", words):
        message = f"{quote(bullet.plain(bullet.words))} has a second branch, which would be passed over with the first"
        raise Mistake("bad-step", message, "make it the next step: Otherwise, STEP")
    if re.fullmatch(r"(?i)(?:stop|end|exit|quit|abort|we are done|you are done)(?: here| now| the \w+)?", words):
        message = f"{quote(bullet.plain(words))} is only guidance, so the later steps would still run"
        raise Mistake("bad-step", message, "write: If CONDITION, finish")

"""Sentences that state a condition: preconditions, invariants, assumptions and goals."""

import re
from collections.abc import Iterator
from itertools import islice

from remit.language.approvers import role_named
from remit.language.bullets import CODE, Bullet
from remit.language.draft import Draft, Setting, meaning_of
from remit.language.mistakes import Mistake, quote
from remit.language.vocabulary import BUILT_IN_NAMES, Code, Vocabulary
from remit.language.words import NAME, form, key
from remit.model.conditions import Condition, Expr
from remit.model.contract import Goal, Output
from remit.model.steps import CallTemplate

INLINE = re.compile(f"(?:(.+): ?)?({CODE})")
IF = form(r"if (.+)")
JUDGED = form(r"(.+?) ?\( ?judged by ([^()]+?)\.? ?\)")
OUTPUT = re.compile(f"(.+?): ?({CODE})")
MOST_SPLITS = 20


def inline_code(bullet: Bullet, words: str) -> str | None:
    """The CEL of `` `CEL` `` or ``Any words: `CEL` ``. The words may quote names, but hold no second expression."""
    match = INLINE.fullmatch(words)
    if not match or not all(re.fullmatch(NAME, bullet.code(mark)) for mark in re.findall(CODE, match[1] or "")):
        return None
    return bullet.code(match[2])


def is_condition(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    return inline_code(bullet, words) is not None or bullet.plain(words) in vocabulary.conditions


def splits(words: str, separator: str) -> Iterator[tuple[str, str]]:
    """Each way to cut `words` in two at `separator`, since a phrase may itself contain it."""
    for match in islice(re.finditer(separator, words, re.IGNORECASE), MOST_SPLITS):
        yield words[: match.start()], words[match.end() :]


def guarded(vocabulary: Vocabulary, bullet: Bullet, words: str) -> tuple[str, str] | None:
    """The two parts of `If CONDITION, ...`, or None if it is not of that form."""
    match = IF.fullmatch(words)
    ways = list(splits(match[1], r",(?![0-9]{3}) ?(?:then )?")) if match else []
    known = [way for way in ways if is_condition(vocabulary, bullet, way[0])]
    whole = [way for way in known if is_condition(vocabulary, bullet, way[1])]
    if len(whole) > 1:
        message = f"{quote(bullet.plain(words))} can be split into `If` and its consequence in two ways"
        raise Mistake("ambiguous-phrase", message, "reword one of the phrases so that it has no comma")
    return next(iter([*whole, *reversed(known), *ways]), None)


def check(draft: Draft, bullet: Bullet, words: str, setting: Setting) -> Expr:
    """What a CONDITION evaluates."""
    if (source := inline_code(bullet, words)) is not None:
        return draft.expr(Code(source), setting)
    text = bullet.plain(words)
    if found := draft.vocabulary.conditions.find(text):
        code = meaning_of(found[0]).check
        try:
            return draft.expr(code, setting, found[1])
        except Mistake as mistake:
            # A condition may be sound elsewhere, where a loop's variable is in scope, so say where it was used.
            known = {*BUILT_IN_NAMES, *setting.variables, *found[1]}
            names = {path[0] for path in code.paths()} - known
            if mistake.place and any(name not in draft.vocabulary.facts for name in names):
                mistake.message += f" (used at {bullet.place})"
            raise
    help = draft.vocabulary.conditions.help(text, "conditions")
    if JUDGED.fullmatch(words):
        help = "only a goal can be judged; state this as a phrase from `conditions:` or as `CEL`"
    raise Mistake("unresolved-condition", f"nothing says how to check {quote(text)}", help)


def clause(draft: Draft, bullet: Bullet, words: str, setting: Setting) -> Condition:
    """A CONDITION that is part of a longer sentence."""
    return Condition(text=bullet.shown(words), line=bullet.place.line, check=check(draft, bullet, words, setting))


def _parts(draft: Draft, bullet: Bullet) -> tuple[str | None, str]:
    if bullet.plain(bullet.words) in draft.vocabulary.conditions:
        return None, bullet.words
    return guarded(draft.vocabulary, bullet, bullet.words) or (None, bullet.words)


def condition(draft: Draft, bullet: Bullet, setting: Setting) -> Condition:
    guard, words = _parts(draft, bullet)
    return Condition(
        text=bullet.text,
        line=bullet.place.line,
        guard=None if guard is None else check(draft, bullet, guard, setting),
        check=check(draft, bullet, words, setting),
    )


def at_entry(draft: Draft, bullet: Bullet) -> Condition:
    return condition(draft, bullet, draft.at_entry)


def goal(draft: Draft, bullet: Bullet) -> Goal:
    if judged := JUDGED.fullmatch(bullet.words):
        judge = bullet.plain(judged[2])
        role = None if key(judge) in ("a model", "model") else role_named(judge, draft.settings)
        return Goal(text=bullet.text, line=bullet.place.line, judge=role)
    checked = condition(draft, bullet, draft.at_end)
    return Goal(text=bullet.text, line=bullet.place.line, condition=checked, closing=_closing(draft, bullet))


def _closing(draft: Draft, bullet: Bullet) -> CallTemplate | None:
    words = _parts(draft, bullet)[1]
    found = None if inline_code(bullet, words) else draft.vocabulary.conditions.find(bullet.plain(words))
    entry = meaning_of(found[0]).closing if found else None
    return draft.call(entry, draft.at_end, found[1]) if found and entry else None


def output(draft: Draft, bullet: Bullet) -> Output:
    match = OUTPUT.fullmatch(bullet.words)
    if not match or not re.fullmatch(NAME, name := bullet.plain(match[1])):
        help = "write a name, a colon, and CEL in backticks, like: total: `refunds.total`"
        raise Mistake("bad-output", f"{quote(bullet.plain(bullet.words))} is not an output", help)
    value = draft.expr(Code(bullet.code(match[2])), draft.at_end)
    return Output(text=bullet.text, line=bullet.place.line, name=name, value=value)

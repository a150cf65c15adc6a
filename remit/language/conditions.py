"""Sentences that state a condition: preconditions, invariants, assumptions and goals."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import islice

from remit.expressions.joining import side_by_side
from remit.expressions.tree import Call, Node, render
from remit.language.approvers import asked_for
from remit.language.bullets import CODE, LINK, Bullet
from remit.language.connectives import NOT, Joined, Logic, LogicReader, Not, Operand, is_understood, operands, walk
from remit.language.draft import Draft, Setting, meaning_of
from remit.language.field_wording import with_built_in_wording
from remit.language.logic_mistakes import refuse_unclear
from remit.language.mistakes import Mistake, quote
from remit.language.people import use_people
from remit.language.phrases import JOINT
from remit.language.vocabulary import BUILT_IN_NAMES, Code, Vocabulary
from remit.language.words import NAME, form, key
from remit.model.conditions import Condition, Expr
from remit.model.contract import Goal, Output
from remit.model.steps import CallTemplate

INLINE = re.compile(f"(?:(.+): ?)?({CODE})")
IF = form(r"(if|unless) (.+)")
LINK_TO_RUN = form(rf"\b(?:run|repeat) {LINK}")
JUDGED = form(r"(.+?) ?\( ?judged by ([^()]+?)\.? ?\)")
OUTPUT = re.compile(f"(.+?): ?({CODE})")
MOST_SPLITS = 20


def inline_code(bullet: Bullet, words: str) -> str | None:
    """The CEL of `` `CEL` `` or ``Any words: `CEL` ``. The words may quote names, but hold no second expression."""
    match = INLINE.fullmatch(words)
    if not match or not all(re.fullmatch(NAME, bullet.code(mark)) for mark in re.findall(CODE, match[1] or "")):
        return None
    return bullet.code(match[2])


def _is_phrase(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    return bullet.plain(words) in vocabulary.conditions


def _is_operand(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    return inline_code(bullet, words) is not None or _is_phrase(vocabulary, bullet, words)


def _is_mention(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    """A name in backticks that is no fact, as prose has them."""
    name = bullet.plain(words)
    return bool(re.fullmatch(CODE, words) and re.fullmatch(NAME, name)) and name not in vocabulary.facts


def logic_of(vocabulary: Vocabulary, bullet: Bullet, words: str) -> Logic:
    is_operand, is_phrase = partial(_is_operand, vocabulary, bullet), partial(_is_phrase, vocabulary, bullet)
    return LogicReader(is_operand, is_phrase, vocabulary.conditions.most_joints(words)).read(words)


def is_condition(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    logic = logic_of(vocabulary, bullet, words)
    is_prose = all(_is_mention(vocabulary, bullet, operand.words) for operand in operands(logic))
    return is_understood(logic) and (isinstance(logic, Operand) or not is_prose)


def negated(words: str) -> str:
    """The CONDITION that `Unless` and these words stand for."""
    return f"not ({words})"


def splits(words: str, separator: str) -> Iterator[tuple[str, str]]:
    """Each way to cut `words` in two at `separator`, since a phrase may itself contain it."""
    for match in islice(re.finditer(separator, words, re.IGNORECASE), MOST_SPLITS):
        yield words[: match.start()], words[match.end() :]


def guarded(vocabulary: Vocabulary, bullet: Bullet, words: str) -> tuple[str, str] | None:
    """The two parts of `If CONDITION, ...`, or None if it is not of that form. `Unless C,` is `If not (C),`."""
    match = IF.fullmatch(words)
    ways = list(splits(match[2], r",(?![0-9]{3}) ?(?:then )?")) if match else []
    if not match or not ways:
        return None
    known = [way for way in ways if is_condition(vocabulary, bullet, way[0])]
    whole = [way for way in known if is_condition(vocabulary, bullet, way[1])]
    if len(whole) > 1:
        message = f"{quote(bullet.plain(words))} can be split into `{match[1].title()}` and its consequence in two ways"
        raise Mistake("ambiguous-phrase", message, "reword one of the phrases so that it has no comma")
    guard, rest = next(iter([*whole, *reversed(known), *ways]))
    # A list with a slip in it must be reported, and not cut short at its first comma.
    for longer in [] if whole else ways[ways.index((guard, rest)) + 1 :]:
        if bullet.plain(rest) in vocabulary.steps or not _opens_with_condition(vocabulary, bullet, rest):
            break
        guard, rest = longer
    if key(match[1]) == "if":
        return guard, rest
    # `Unless they object, write by post` is guidance, and such words may also be the name of some CEL.
    is_meant = known or bullet.plain(rest) in vocabulary.steps or _is_phrase(vocabulary, bullet, rest)
    parts = operands(logic_of(vocabulary, bullet, guard))
    if is_meant or LINK_TO_RUN.search(rest) or any(_is_near(vocabulary, bullet, part.words) for part in parts):
        return negated(guard), rest
    return None


def _is_near(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    """Whether it is CEL, a phrase, or a slip for one."""
    if re.fullmatch(CODE, words):
        return not _is_mention(vocabulary, bullet, words)
    return _is_phrase(vocabulary, bullet, words) or bool(vocabulary.conditions.nearest(bullet.plain(words), 0.85))


def _opens_with_condition(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    first = JOINT.split(re.sub(r"(?i)^(?:(?:and|or|not) |\()+", "", words), maxsplit=1)[0]
    return _is_near(vocabulary, bullet, first.rstrip(")"))


def check(draft: Draft, bullet: Bullet, words: str, setting: Setting) -> Expr:
    """What a CONDITION evaluates."""
    vocabulary = with_built_in_wording(draft, setting)
    logic = logic_of(vocabulary, bullet, words)
    if JUDGED.fullmatch(words) and not is_understood(logic):
        help = "only a goal can be judged; state this as a phrase from `conditions:` or as `CEL`"
        raise Mistake("unresolved-condition", f"nothing says how to check {quote(bullet.plain(words))}", help)
    refuse_unclear(vocabulary, bullet, words, logic)
    if isinstance(logic, Operand):
        return _operand(draft, bullet, logic.words, setting)
    for operand in operands(logic):
        if inline_code(bullet, operand.words) is not None and NOT.fullmatch(operand.words):
            message = f"in {quote(bullet.plain(operand.words))}, `not` could negate the CEL or be a part of its name"
            raise Mistake("ambiguous-condition", message, "write not (WORDS: `CEL`), or a name that begins otherwise")
    parts = [
        _operand(draft, bullet, part.words, replace(setting, permits=setting.permits != is_negated))
        for part, is_negated in walk(logic)
        if isinstance(part, Operand)
    ]
    trees, bound = side_by_side(parts, {*draft.vocabulary.facts, *setting.variables})
    return draft.expr(Code(render(_tree(logic, iter(trees)))), setting, bound)


def _tree(logic: Logic, trees: Iterator[Node]) -> Node:
    """`trees` are those of its operands, in order."""
    if isinstance(logic, Not):
        return Call("!", (_tree(logic.of, trees),))
    if isinstance(logic, Joined):
        operator = "&&" if logic.joints[-1] == "and" else "||"
        return reduce(lambda left, right: Call(operator, (left, right)), [_tree(part, trees) for part in logic.parts])
    return next(trees)


def _operand(draft: Draft, bullet: Bullet, words: str, setting: Setting) -> Expr:
    if (source := inline_code(bullet, words)) is not None:
        expr = draft.expr(Code(source), setting)
        _refuse_phrase_in_name(with_built_in_wording(draft, only_results=True), bullet, words, source)
        return expr
    found = with_built_in_wording(draft, setting).conditions.find(bullet.plain(words))
    assert found is not None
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


def _refuse_phrase_in_name(vocabulary: Vocabulary, bullet: Bullet, words: str, source: str) -> None:
    """In ``PHRASE and words: `CEL` `` all before the colon is a name. That is a slip if the CEL ignores the phrase."""
    name = logic_of(vocabulary, bullet, words.rpartition(":")[0])
    if not isinstance(name, Joined) or not name.is_list:
        return
    read = Code(source).paths()
    for operand in operands(name)[:-1]:
        if found := vocabulary.conditions.find(bullet.plain(operand.words)):
            needed = {path for path in meaning_of(found[0]).check.paths() if path[0] not in found[1]}
            if needed and not any(one[: len(other)] == other[: len(one)] for one in needed for other in read):
                phrase = quote(bullet.plain(operand.words))
                message = f"{phrase} would not be checked, since all the words before the colon only name the CEL"
                help = "to check both, write PHRASE and (WORDS: `CEL`); otherwise reword the name"
                raise Mistake("ambiguous-condition", message, help)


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
        role = None if key(judge) in ("a model", "model") else asked_for(judge, draft.settings)
        use_people(draft, role, draft.at_end)
        return Goal(text=bullet.text, line=bullet.place.line, judge=role)
    checked = condition(draft, bullet, draft.at_end)
    return Goal(text=bullet.text, line=bullet.place.line, condition=checked, closing=_closing(draft, bullet))


def _closing(draft: Draft, bullet: Bullet) -> CallTemplate | None:
    logic = logic_of(draft.vocabulary, bullet, _parts(draft, bullet)[1])
    for part, is_negated in walk(logic):
        if not isinstance(part, Operand) or is_negated or inline_code(bullet, part.words):
            continue
        found = draft.vocabulary.conditions.find(bullet.plain(part.words))
        if found and (entry := meaning_of(found[0]).closing):
            if part is logic:
                return draft.call(entry, draft.at_end, found[1])
            # The call is made when its goal alone is unmet, so here it would be made though the rest is unmet too.
            message = f"{quote(bullet.plain(part.words))} has a `finally` call, so it can't be joined with other words"
            help = "make it a goal of its own; to make the call only sometimes, write `If CONDITION,` before it"
            raise Mistake("joined-finally", message, help)
    return None


def output(draft: Draft, bullet: Bullet) -> Output:
    match = OUTPUT.fullmatch(bullet.words)
    if not match or not re.fullmatch(NAME, name := bullet.plain(match[1])):
        help = "write a name, a colon, and CEL in backticks, like: total: `refunds.total`"
        raise Mistake("bad-output", f"{quote(bullet.plain(bullet.words))} is not an output", help)
    value = draft.expr(Code(bullet.code(match[2])), draft.at_end)
    return Output(text=bullet.text, line=bullet.place.line, name=name, value=value)

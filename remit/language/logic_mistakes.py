"""Refusing joined conditions that are not understood, or that could be understood in two ways."""

import re

from remit.language.bullets import Bullet
from remit.language.connectives import DEEPEST, MOST_PARTS, Joined, Logic, Operand, TooLarge, operands, walk
from remit.language.mistakes import Mistake, quote
from remit.language.phrases import JOINT
from remit.language.vocabulary import Vocabulary
from remit.language.words import form

FIELD_AND_VALUES = form(r"'s [\w ]{1,80}? (?:is|are|includes?) ")
NEGATION = form(r" not\b|n't\b")


def refuse_unclear(vocabulary: Vocabulary, bullet: Bullet, words: str, logic: Logic) -> None:
    parts = [part for part, _ in walk(logic)]
    if any(isinstance(part, TooLarge) for part in parts):
        message = f"{quote(bullet.plain(words))} has more than {MOST_PARTS} parts, or is nested over {DEEPEST} deep"
        raise Mistake("too-large", message, "split it into several bullets, or give a part a phrase of its own")
    if not all(operand.is_known for operand in operands(logic)):
        raise _unresolved(vocabulary, bullet, words, operands(logic))
    for joined in (part for part in parts if isinstance(part, Joined)):
        text = quote(bullet.plain(joined.words))
        if joined.rivals:
            one, other = (quote(bullet.plain(rival)) for rival in joined.rivals)
            message = f"{text} can be read in two ways, since the phrases {one} and {other} overlap"
            raise Mistake("ambiguous-phrase", message, "put brackets around the phrase that you mean")
        if {"and", "or"} <= set(joined.joints):
            help = "add brackets to say which you mean: `(A and B) or C`, or `A and (B or C)`"
            raise Mistake("ambiguous-condition", f"{text} mixes `and` with `or`", help)
        if not joined.is_list:
            message = f"{text} has a comma between conditions, which could mean `and` or `or`"
            raise Mistake("ambiguous-condition", message, "write a list as `A, B and C`, or as `A, B or C`")


def _unresolved(vocabulary: Vocabulary, bullet: Bullet, words: str, parts: list[Operand]) -> Mistake:
    phrases, whole = vocabulary.conditions, bullet.plain(words)
    text = next(bullet.plain(part.words) for part in parts if not part.is_known)
    is_one_phrase = JOINT.search(phrases.nearest(whole, 0.85) or "")
    if is_one_phrase or not text or not (any(part.is_known for part in parts) or phrases.nearest(text, 0.8)):
        text = whole
    help = phrases.help(text, "conditions")
    if NEGATION.search(text) and (positive := NEGATION.sub("", text, count=1)) in phrases:
        # The nearest phrase would say the opposite.
        help = f"write {quote(f'not ({positive})')}. Otherwise add it under `conditions:` in remit.yaml"
    elif " " not in text and text != whole and FIELD_AND_VALUES.search(whole):
        help = "for several values write `is one of A, B or C`, or say the whole sentence again for each"
    elif text.count("(") != text.count(")"):
        help = "check that each bracket has its pair"
    elif re.match(r"(?i)(?:either|neither|both) ", text):
        help = "write `A or B`, `not (A or B)` or `A and B`. Otherwise add it under `conditions:` in remit.yaml"
    within = "" if text == whole else f", in {quote(whole)}"
    return Mistake("unresolved-condition", f"nothing says how to check {quote(text)}{within}", help)

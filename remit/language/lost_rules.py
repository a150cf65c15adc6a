"""Finding rules that nothing would enforce: in a paragraph, a code block, a step, or the end of another bullet."""

import re

from remit.language.approvers import find_seats
from remit.language.bullets import CODE, LINK, Bullet
from remit.language.conditions import JUDGED, guarded, inline_code, is_condition, logic_of, splits
from remit.language.connectives import is_understood, operands
from remit.language.document import CLEANUP, GOALS, HEADINGS, PRECONDITIONS, STEPS, Document
from remit.language.draft import Draft
from remit.language.failure import is_cause
from remit.language.inputs import KINDS
from remit.language.limits import is_limit
from remit.language.mistakes import Mistake, Place, quote
from remit.language.permissions import MAY, MAY_NOT, MUST_ASK, is_action, split_action
from remit.language.prose import TAG
from remit.language.responses import is_built_in
from remit.language.steps import ASK, WAIT, is_own_step
from remit.language.vocabulary import Vocabulary
from remit.language.words import NAME, form, key, without_stop

DECORATION = re.compile(
    rf"^(?:\(?\w{{1,3}}[.)] |[0-9]+[.)]|\[[!^]?\w{{0,20}} ?\]|{TAG.pattern}|o |(?!{CODE}|{LINK})\W)+"
    r"|(?:[| ~]|</?\w+>){1,20}$"
)
NUMBERED = re.compile(r"[0-9]+[.)] \S")
DECLARATION = form(rf"(?:{NAME}|{CODE}): ?(?:(?:{'|'.join(KINDS)})(?:,.*)?|(?:one|list) of .+)")
CARRIES_ON = form(r"(?:when|with|without|until|where|at most|for each|across|per|and|or|run)\b")
OPENINGS = {"Permissions": form(r"(?:may|must ask) .+"), "Limits": form(r"(?:at most|finish (?:within|by)) .+")}
WHATEVER = form(rf"{CLEANUP},? (.+)")
CONJUNCTION = form(r"^(?:and|or) ")
SENTENCE_END = re.compile(r"(?<=[.!?;]) ")
LONGEST_RULE = 2_000
MOST_RUN_ONS = 50


def find_lost_rules(draft: Draft, document: Document) -> None:
    for under, paragraph in document.prose:
        with draft.report.at(paragraph.place):
            _check_paragraph(draft.vocabulary, paragraph, under)
    for bullet in document.fenced:
        if _is_rule(draft.vocabulary, bullet, bullet.words, None):
            message = f"{quote(bullet.plain(bullet.words))} is in a code block, so nothing would enforce it"
            help = "move it out of the block, or into an HTML comment if it is meant to be off"
            draft.report.error(bullet.place, "unenforced-rule", message, help)
    if (title := document.title_line) and _is_directive(draft.vocabulary, title, title.words[:LONGEST_RULE]):
        with draft.report.at(title.place):
            raise _lost(title, title.words, 0, "is the title")
    for under, bullets in document.lists.items():
        sound = []
        for bullet in bullets:
            with draft.report.at(bullet.place):
                _check_bullet(draft.vocabulary, bullet, under)
                sound.append(bullet)
        # Steps keep their positions; elsewhere a second diagnostic for the same bullet would only confuse.
        if under != STEPS:
            draft.broken_preconditions |= under == PRECONDITIONS and len(sound) < len(bullets)
            bullets[:] = sound


def _lost(bullet: Bullet, words: str, offset: int, where: str) -> Mistake:
    message = f"{quote(bullet.plain(without_stop(words)))} reads as a rule, but {where}, so nothing would enforce it"
    help = "make it a bullet of its own under its heading or label; if it is only context, reword it"
    return Mistake("unenforced-rule", message, help, Place(bullet.place.file, bullet.place.line + offset))


def _check_paragraph(vocabulary: Vocabulary, paragraph: Bullet, under: str | None) -> None:
    lines = paragraph.lines
    starts = [i for i, line in enumerate(lines) if i == 0 or lines[i - 1].endswith(tuple(".!?:|>]"))]
    stretches = list(zip(starts, [*starts[1:], len(lines)], strict=True))
    stretches += [(i, i + 1) for i, line in enumerate(lines) if not line[:1].islower() and _stands_alone(lines, i)]
    for start, end in dict.fromkeys([*stretches, (0, len(lines))]):
        words = " ".join(lines[start:end])
        lost_step = under == STEPS and start > 0 and NUMBERED.match(words)
        if lost_step or _is_rule(vocabulary, paragraph, words, under):
            raise _lost(paragraph, words, start, "is not a bullet")
    for offset, line in enumerate(lines):
        if "|" in line or TAG.search(line):
            cells = [cell.strip() for cell in re.split(rf"\||{TAG.pattern}", line) if cell.strip()]
            for words in (*cells, ": ".join(cells)):
                if _is_rule(vocabulary, paragraph, words, under):
                    raise _lost(paragraph, words, offset, "is not a bullet")
        labels = [paragraph.link(mark)[0] for mark in re.findall(LINK, line)]
        for sentence in (*SENTENCE_END.split(line), *labels):
            if len(sentence) <= LONGEST_RULE and _is_directive(vocabulary, paragraph, without_stop(sentence)):
                raise _lost(paragraph, sentence, offset, "is not a bullet")


def _stands_alone(lines: list[str], index: int) -> bool:
    return index + 1 == len(lines) or lines[index].endswith(".") or not lines[index + 1][:1].islower()


def _check_bullet(vocabulary: Vocabulary, bullet: Bullet, under: str) -> None:
    lines = bullet.lines
    if under == STEPS and bullet.plain(bullet.words) in vocabulary.steps:
        return
    if under == STEPS and _is_directive(vocabulary, bullet, bullet.words):
        raise _lost(bullet, bullet.words, 0, "is written as a step")
    for index in [index for index, line in enumerate(lines) if index and line][:MOST_RUN_ONS]:
        head, line, tail = " ".join(lines[:index]).rstrip(), lines[index], " ".join(lines[index:])
        if not head.endswith((".", "!", "?")):
            wrapped = line[:1].islower() or CARRIES_ON.match(line) or head.endswith((",", ":"))
            if wrapped or not (under == STEPS or _is_rule(vocabulary, bullet, head, under)):
                continue
        for words in (line, tail):
            if _is_rule(vocabulary, bullet, words, under):
                raise _lost(bullet, words, index, "runs on from the bullet above")
    # The words before `: CEL` are only a name for it, and those of guidance are only advice.
    sentences = SENTENCE_END.split(bullet.words)
    if sentences[1:] and not JUDGED.fullmatch(bullet.words) and bullet.plain(bullet.words) not in vocabulary.conditions:
        for sentence in map(without_stop, sentences if under == STEPS else sentences[:-1]):
            is_checked = under != STEPS and is_condition(vocabulary, bullet, sentence)
            if is_checked or _is_directive(vocabulary, bullet, sentence):
                raise _lost(bullet, sentence, 0, "shares its bullet with another sentence")


def _is_directive(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    """A permission, a limit or a failure rule."""
    if MAY_NOT.fullmatch(words) or MUST_ASK.fullmatch(words) or (is_limit(words) and re.search(f"[0-9]|{CODE}", words)):
        return True
    if (may := MAY.fullmatch(words)) and is_action(vocabulary, bullet, split_action(vocabulary, bullet, may[1])[0]):
        return True
    return key(words) == "provisional results are accepted" or any(
        is_cause(vocabulary, cause) and (response in vocabulary.responses or is_built_in(response))
        for cause, response in splits(bullet.plain(words), ": ?")
    )


def _is_step(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    if parts := guarded(vocabulary, bullet, words):
        words = parts[1] if is_condition(vocabulary, bullet, parts[0]) else words
    if ask := ASK.fullmatch(words):
        return any(find_seats(bullet.plain(who), vocabulary.settings) for who, _ in splits(ask[1], " to "))
    return bullet.plain(words) in vocabulary.steps or bool(WAIT.fullmatch(words))


def _is_rule(vocabulary: Vocabulary, bullet: Bullet, words: str, under: str | None) -> bool:
    if len(words) > LONGEST_RULE:
        return False
    words = without_stop(DECORATION.sub("", words))
    label, _, rest = words.partition(":")
    if key(label) in HEADINGS and rest.strip():
        under, words = HEADINGS[key(label)], rest.strip()
    if _is_directive(vocabulary, bullet, words) or JUDGED.fullmatch(words) or is_own_step(bullet, words):
        return True
    if under in OPENINGS and (OPENINGS[under].fullmatch(words) or is_limit(words)):
        return True
    if under in ("Inputs", "Results") and DECLARATION.fullmatch(words):
        return True
    if whatever := WHATEVER.fullmatch(words):
        under, words = CLEANUP, whatever[1]
    if (under in (STEPS, CLEANUP) or WAIT.fullmatch(words)) and _is_step(vocabulary, bullet, words):
        return True
    if (parts := guarded(vocabulary, bullet, words)) and is_condition(vocabulary, bullet, parts[0]):
        words = parts[1]
    if is_own_step(bullet, words):
        return True
    # `Or the member is new.` below a bullet is the lost end of it.
    readings = (logic_of(vocabulary, bullet, each) for each in dict.fromkeys([words, CONJUNCTION.sub("", words)]))
    understood = (operand for logic in readings if is_understood(logic) for operand in operands(logic))
    return any(_is_check(vocabulary, bullet, operand.words, under) for operand in understood)


def _is_check(vocabulary: Vocabulary, bullet: Bullet, words: str, under: str | None) -> bool:
    if (source := inline_code(bullet, words)) is not None:
        # `See: notes.txt` is context wherever it stands, but a comparison never is.
        listed = under in (PRECONDITIONS, GOALS, "Always", "Assume", "Outputs")
        root = re.match(NAME, source)
        named = root is not None and (root[0] in vocabulary.facts or root[0] in ("inputs", "steps"))
        return bool(re.search(r"[=!]=|[<>]|&&|\|\||^!| in ", source)) or (listed and (named or "(" in source))
    return bullet.plain(words) in vocabulary.conditions

"""Checking the text that no list holds: it may be context, but not a rule in other words, a setting or a bullet."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from remit.language.approvers import find_role
from remit.language.bullets import Bullet
from remit.language.continuations import DANGLING, ENDING
from remit.language.document import CLEANUP, STEPS, Document
from remit.language.mistakes import Mistake, Place, Report, quote
from remit.language.near_steps import refuse_near_step
from remit.language.tasks import refuse_more_in_task
from remit.language.wording import Wording
from remit.language.words import form, without_stop
from remit.model.settings import Settings
from remit.model.steps import AskRole, Step, Work

TAG = re.compile(r"</?[A-Za-z][^<>]{0,200}>")
INLINE_TAG = form(r"</?(?:a|b|i|u|em|strong|span|code|mark|font|small|sup|sub)\b[^<>]{0,200}>")
BREAK = re.compile(rf"""(?<=[.!?])["')\]]?\s|\||{TAG.pattern}|\n(?![a-z])""")
DECORATION = re.compile(r"(?>(?:\[[!^]?\w{0,20}\]|\(?\w{1,3}\)|[0-9]{1,3}\.(?![0-9])|o |[^\w$€£¥])*)")
SETTING = form(
    r"""(?:^|[{,] ?|--- ?)[^\w]{0,8}(started[ _-]?by|executor|owner|risk|expires|schedule|cron|review|language)"""
    r"""["']? ?[:=|] ?["'\[]?([^"'\]|,}]{0,200})"""
)
VALUES = {
    "risk": form("low|medium|high"),
    "expires": form(r"[0-9].*|\w+ [0-9].*"),
    "schedule": form(r"|[{@*0-9].*|cron\b.*"),
    "cron": form(r"[@*0-9].*"),
    "review": form(r"[0-9.]+ ?%?"),
    "language": form("[0-9]+"),
    "executor": form(r"\S+"),
}
FALSE_BULLET = re.compile(
    r"[-+*][A-Za-z]|[0-9]{1,3}[.)] ?[A-Za-z]|\(?[a-z0-9]\) |[a-z]\. [A-Z]|(?i:step [0-9]+:|<li\b)"
)
RULE_COLUMN = form(
    r"(?:^|\|) ?(?:approv(?:ers?|al|ed by)|sign[- ]?off|limits?|max(?:imum)?(?: \w+)?"
    r"|allowed|permitted|forbidden)\?? ?(?:\||$)"
)
RULE_LABELS = ("Permissions", "Always", "Assume", "Limits", CLEANUP, "Failure")
NOTHING = form(r"(?:none|nothing|no|n/a|(?:the )?defaults?)\b")


def check_prose(
    document: Document, steps: Sequence[Step], wording: Wording, settings: Settings, report: Report
) -> None:
    """Reports at most one mistake for a line, and none where there is one already."""
    taken = {(found.file, found.line) for found in report.diagnostics if found.severity == "error"}
    for mistake in _mistakes(document, steps, wording, settings):
        if mistake.place and mistake.place not in taken:
            taken.add(mistake.place)
            report.error(mistake.place, mistake.code, mistake.message, mistake.help)


def _mistakes(document: Document, steps: Sequence[Step], wording: Wording, settings: Settings) -> Iterator[Mistake]:
    for note in document.notes:
        try:
            refuse_near_step(note.text, settings.askable)
        except Mistake as mistake:
            yield Mistake(mistake.code, mistake.message, mistake.help, note.place)
    asks = {step.line: step for step in steps if isinstance(step, AskRole)}
    for place in (bullet.place for bullet in document.lists.get(STEPS, ()) if bullet.place.line in asks):
        try:
            refuse_more_in_task(asks[place.line], settings.askable, wording)
        except Mistake as mistake:
            yield Mistake(mistake.code, mistake.message, mistake.help, place)
    has_cleanup = any(bullet.cleanup for bullet in document.lists.get(STEPS, ()))
    for under, paragraph in document.prose:
        yield from _settings(paragraph, settings)
        yield from _rules(paragraph, wording, "is not a bullet")
        has_bullets = has_cleanup if under == CLEANUP else document.lists.get(under or "")
        yield from _false_bullets(paragraph, under, is_alone=not has_bullets)
    for line in document.fenced:
        yield from _settings(line, settings)
        yield from _rules(line, wording, "is in a code block")
    if title := document.title_line:
        yield from _settings(title, settings)
        if re.match(r"(?i)never |do not |don't |may not ", title.text):
            yield from _rules(title, wording, "is the title")
    guidance = {step.line for step in steps if isinstance(step, Work) and step.calls is None}
    for bullet in (bullet for bullets in document.lists.values() for bullet in bullets):
        yield from _settings(bullet, settings, first_line=1)
        if bullet.place.line in guidance:
            yield from _rules(bullet, wording, "is written as a step")
    for bullet in document.lists.get("Inputs", ()):
        run_ons = _rules(bullet, wording, "runs on from the bullet above")
        yield from (mistake for mistake in run_ons if mistake.place != bullet.place)


def _sentences(piece: Bullet) -> Iterator[tuple[Place, str]]:
    text = INLINE_TAG.sub("", piece.shown("\n".join(piece.lines), tick=""))
    breaks = [
        found.end()
        for found in BREAK.finditer(text)
        if found[0] != "\n" or not DANGLING.search(text[max(found.start() - 20, 0) : found.start()])
    ]
    line = piece.place.line
    for start, end in pairwise([0, *breaks, len(text)]):
        sentence = " ".join(TAG.sub("", text[start:end]).split()).rstrip("| ")
        decoration = DECORATION.match(sentence)
        yield Place(piece.place.file, line), sentence[decoration.end() if decoration else 0 :]
        line += text.count("\n", start, end)


def _rules(piece: Bullet, wording: Wording, where: str) -> Iterator[Mistake]:
    for place, sentence in _sentences(piece):
        label, _, rest = sentence.partition(": ")
        if found := wording.rule_in(sentence):
            help = f"{found[1]}. If it is only context, say it without {quote(found[0])}"
        elif ENDING.match(sentence) and not sentence.casefold().startswith(("optional", "default")):
            help = "join it to the bullet that it ends"
        elif label.capitalize() in RULE_LABELS[:-1] and rest and not NOTHING.match(rest):
            help = f"put `{label}:` on a line of its own, with a bullet for each rule below it"
        else:
            continue
        message = f"{quote(without_stop(sentence))} reads as a rule, but {where}, so nothing would enforce it"
        yield Mistake("unenforced-rule", message, help, place)


def _settings(piece: Bullet, settings: Settings, first_line: int = 0) -> Iterator[Mistake]:
    for offset, line in enumerate(piece.lines[first_line:], first_line):
        for name, typed in SETTING.findall(TAG.sub("", piece.plain(line))):
            value, known = without_stop(re.split(" #| ---", typed)[0]), VALUES.get(name.casefold())
            # `Risk: members may dispute it` is context, but nobody starts a sentence with `risk:`.
            as_typed_in_yaml = name.islower() and name != "language" and " " not in value and line.startswith(name)
            fits = known.fullmatch(value) if known else name.casefold() != "owner" or find_role(value, settings)
            if fits or as_typed_in_yaml:
                message = f"{quote(piece.plain(line))} reads as front matter, but is outside it, so it would not apply"
                help = "put all the keys in one block at the very top of the file, between two lines of `---`"
                yield Mistake(
                    "misplaced-front-matter", message, help, Place(piece.place.file, piece.place.line + offset)
                )


def _false_bullets(paragraph: Bullet, under: str | None, *, is_alone: bool) -> Iterator[Mistake]:
    for offset, line in enumerate(paragraph.lines):
        if "|" in line and RULE_COLUMN.search(line):
            what, help = "heads a table of rules", "write each row as a bullet, under `Permissions:` or `Limits:`"
        elif under and FALSE_BULLET.match(line) and (offset == 0 or not line[0].isdigit()):
            what, help = "looks like a bullet, but is not one", "start it with `- `, or with `1. ` if it is a step"
        elif under in RULE_LABELS and is_alone and offset == 0 and not NOTHING.match(line):
            what, help = f"is under `{under}:`, which has no bullet", "start it with `- `, or remove the label"
        else:
            continue
        message = f"{quote(paragraph.plain(line))} {what}, so nothing would enforce it"
        yield Mistake("unenforced-rule", message, help, Place(paragraph.place.file, paragraph.place.line + offset))

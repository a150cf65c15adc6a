"""Steps that are nearly one of Remit's own. As guidance, an executor could simply pass over them."""

import re
from collections.abc import Collection

from remit.language.approvers import role_pattern
from remit.language.mistakes import Mistake, quote
from remit.language.wording import (
    APPROVAL,
    APPROVE,
    APPROVED,
    COUNT,
    DURATION,
    GAP,
    NOT_OUTSIDER,
    OPENING,
    OUTSIDER,
    SENIOR,
)

SHAPES = {
    "run": "Run [Title](name.spec) with NAME = `CEL`",
    "in": "In parallel, run [One](one.spec) and [Two](two.spec)",
    "for": "For each NAME in `CEL` where CONDITION, run [Title](name.spec) with NAME = `CEL`, N at a time",
    "repeat": "Repeat [Title](name.spec) until CONDITION, at most N times, DURATION apart",
    "wait": "Wait until CONDITION, at most DURATION",
    "otherwise": "Otherwise, STEP, as the step after an `If`",
    "whatever": "a label `Whatever happens:`, with a bullet for each step below it",
}

ADDRESSEE = r"(?:(?!(?:to|for|about|if|whether|wh(?:at|ich|o|y|en|ere)|how|that) )\S{1,40} ){0,6}?"
FEW_WORDS = r"(?:\S{1,40} ){0,5}?"
ENDS = r"(?=\W*$|[,;:.)]| (?:from|of|by|for|before|on|to|first|and|then|is|has)\b)"
PAUSE = r"(?:(?:cool(?:ing)?[- ]?(?:off|down)|waiting|grace|notice|hold(?:ing)?) period|cool-?down|delay|pause|wait)"

WAITING = re.compile(
    rf"{OPENING}(?:(?:wait|await|waiting for|hold (?:off|on))\b|(?:pause|sleep|hold|delay) (?:for |it for )?{DURATION}"
    rf"|(?:pause|sleep|hold|block|stop|do nothing|poll)(?: \w+)? (?:until|till)\b"
    rf"|(?:after|give it|allow|let) {DURATION}(?:,| pass| for|\W*$)|give {FEW_WORDS}{DURATION} to\b|{DURATION} later\b)"
    rf"|\b(?:must|should) wait\b|\bafter waiting\b"
    rf"|{OPENING}(?:(?:check|come) back|(?:check|look|try) again|resume|continue) (?:in|after) {DURATION}"
    rf"|^(?:an? )?(?:{DURATION} {PAUSE}|{PAUSE}(?::| of| is| [-\u2013\u2014(]) ?{DURATION})"
)
NEARLY = {
    "whatever": re.compile(r"\b(?:whatever happens|no matter what happens|whatever the outcome|come what may)\b"),
    "otherwise": re.compile(r"^(?:or )?else\b"),
    "wait": WAITING,
    "for": re.compile(rf"\bfor ?(?:each|every|all) (?:\S+ ){{0,2}}(?:in|of) `|\bfor ?(?:each|every)\b{GAP}\brun \["),
    "repeat": re.compile(
        rf"{OPENING}(?:repeat|retry|loop|redo|keep \w+ing|try again)\b{GAP}"
        rf"\b(?:until|till|while|times|twice|apart|steps? \d)|{OPENING}(?:go back|return) to step \d"
    ),
    "in": re.compile(r"\bin parallel[,:]? run\b|\brun\b.{0,200}\bin parallel\b"),
    "run": re.compile(rf"{OPENING}(?:run|execute|invoke|start|call):? ?\[|{OPENING}run {FEW_WORDS}spec\b"),
}


def refuse_near_step(text: str, roles: Collection[str]) -> None:
    """`text` is a step that would be guidance."""
    words = text.casefold().lstrip("~\"'[( ")
    if reads_as_sign_off(words, roles):
        raise sign_off(text, roles, "is only guidance, so nobody would be asked")
    for shape, pattern in NEARLY.items():
        if pattern.search(words):
            raise bad_step(text, shape)


def reads_as_sign_off(words: str, roles: Collection[str]) -> bool:
    """`words` are in lower case."""
    role = f"(?:{role_pattern(roles)}|{SENIOR})"
    sign_offs = (
        rf"{OPENING}(?:ask(?:ing)?|consult|(?:check|confirm|clear \w+) with|escalate (?:\w+ ){{0,2}}to)"
        rf"[:,]? {ADDRESSEE}\W?{role}\b",
        rf"{OPENING}(?:ask|have|get|let|request|wait (?:for|on|until)) {NOT_OUTSIDER}{FEW_WORDS}"
        rf"(?:{APPROVE}\b|{APPROVED}{ENDS})",
        rf"{OPENING}(?:ask|get|obtain|seek|request|require|need|secure|collect|await|wait (?:for|on)) {NOT_OUTSIDER}"
        rf"{FEW_WORDS}{APPROVAL}{ENDS}(?! (?:from|of) (?:the )?{OUTSIDER})",
        rf"\b{role}(?: \w+)? (?:to |must |should |will |needs? to |ha(?:s|ve)(?: to)? )?(?:also )?"
        rf"(?:{APPROVE}|{APPROVED})\b",
        rf"{OPENING}(?:(?:have|get|let|once|after|when) )?(?:the )?{role}(?: team)? (?:to |must |should )?"
        r"(?:review|confirm|check|agree|sign|decide|verif(?:y|ie))s?\b",
        rf"\b(?:{APPROVAL}|{APPROVED}|review(?:ed)?|confirm(?:ed|ation))(?: from| by|:) {ADDRESSEE}{role}\b",
        rf"\b{role}(?:'s?)? (?:{APPROVAL}|review|confirmation){ENDS}",
        rf"\b{role}(?: \w+)? for (?:\w+ )?(?:{APPROVAL}|review|confirmation|a decision)\b",
        rf"{OPENING}(?:send|submit|route|pass|refer|forward) {FEW_WORDS}for (?:approval|sign[- ]?off)\b",
        r"^(?:(?:final|second|\w+ial) )?(?:sign[- ]?off|approvals?|authori[sz]ation)(?: step| gate)?(?:\W*$|:)",
        rf"{OPENING}\W?{role}(?: team)?(?:[:,\])]| [-\u2013\u2014]) ?(?:please )?"
        rf"(?:{APPROVE}|{APPROVAL}|review|confirm|check|verify|decide|sign)\b",
        rf"{OPENING}(?:{APPROVE}|{APPROVAL}|review) {FEW_WORDS}[(\[](?:by )?{role}[)\]]",
        rf"\b{role}(?: (?:gives?|grants?) {FEW_WORDS}{APPROVAL}|, who (?:will )?(?:{APPROVE}|decides?))\b",
        rf"{OPENING}(?:run {FEW_WORDS}(?:by|past)|(?:loop|bring) in) (?:the |an? )?{role}\b",
    )
    return any(re.search(pattern, words) for pattern in sign_offs)


def bad_step(text: str, shape: str) -> Mistake:
    help = f"write: {SHAPES[shape]}"
    if shape == "wait" and not text.casefold().startswith("wait until"):
        help += ". To wait for a time, write only `Wait DURATION`; to wait for a person, `Ask ROLE to TASK`"
    return Mistake("bad-step", f"{quote(text)} is not a step that Remit can run", help)


def sign_off(text: str, roles: Collection[str], why: str) -> Mistake:
    named = [role for role in roles if re.search(rf"\b{role_pattern([role])}\b", text.casefold())]
    help = "write " + " and then ".join(f"`Ask {role} to sign off`" for role in named[:3] or ["ROLE"])
    help += ", each as a step of its own" if named[1:] else ", as a step of its own"
    if not named:
        help += ", with a role from `roles:` in remit.yaml"
    if re.search(rf"\b(?:{COUNT}|both|all) of\b", text.casefold()):
        help += ". For several people at once, write `Ask 2 of ROLE to TASK` or `Ask ROLE and ROLE to TASK`"
    return Mistake("unenforced-sign-off", f"{quote(text)} reads as a sign-off, but {why}", help)

"""Telling a rule in ordinary English from context, by the words that it uses.

A ban or a duty is a rule unless it is about manner. Weaker words, such as `should`, also need an act, a role or a sum.
Every gap in a pattern is bounded, so a search takes time in proportion to the text.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from remit.language.approvers import role_pattern
from remit.language.words import UNITS, any_of

ACTS = (
    "pay refund charge bill invoice credit debit transfer wire spend buy purchase order book reserve cancel waive "
    "delete remove erase drop destroy overwrite close grant revoke bar ban block suspend disable send email mail "
    "contact notify share disclose reveal publish post forward export upload deploy merge push commit release ship "
    "issue approve sign accept create change modify edit update touch run call exceed proceed continue retry discount"
)
# When to say or note something is the executor's to judge, so a condition on these is advice.
ROUTINE = (
    "send email mail contact notify tell write reply answer call message post comment note add record log update "
    "edit change create run continue proceed retry touch sign set mark tag label draft file ask say report flag"
)
MANNER = any_of(
    "guess, assume, worry, panic, hesitate, forget, rush, hurry, argue, blame, lecture, apologise, apologize, sound, "
    "speculate, ramble, overthink, expect, mind, joke, interrupt, patronise, patronize, jump to, make things up, "
    "talk, speak, overwhelm, overload, bore, confuse, invent, make up, pad, scold, pressure, imply, take it, read, "
    "repeat the question, thank, greet, listen, explain, remember, understand, feel, seem, stay out of, have been"
)
STYLE = any_of(
    "jargon, slang, emoji, emojis, tone, sentence, sentences, words, wording, paragraph, paragraphs, exclamation, "
    "abbreviations, acronyms, polite, politely, kind, rude, curt, brief, short, concise, clear, friendly, warm, "
    "formal, informal, chatty, calm, patient, courteous, honest, afraid, surprised, alarmed, sarcastic, defensive, "
    "vague, technical, wordy, verbose, condescending, empathetic, respectful, easy to read, "
    "plain english, plain language, first name"
)
APPROVAL = any_of(
    "approvals?, sign[- ]?offs?, authori[sz]ation, permission, consent, go-ahead, green light, ok(?:ay)?, "
    "(?:counter)?signature"
)
APPROVE = r"(?:approves?|signs?(?: \w+)?[- ]?off|countersigns?|authori[sz]es?|okays?)"
APPROVED = r"(?:approved|signed[- ]off|countersigned|authori[sz]ed)"
MONEY = r"(?:[$€£¥] ?\d|\d ?(?:[$€£¥%]|(?:dollars?|euros?|pounds?|usd|eur|gbp|percent)\b))"
COUNT = r"(?:[$€£¥]? ?\d|(?:one|two|three|four|five|six|seven|eight|nine|ten|once|twice|zero|a hundred|a thousand)\b)"
DURATION = rf"(?:{COUNT}\S{{0,9}}|an?|a few|several)[ -]?(?:\w+ )?(?:{'|'.join(UNITS)}|month|hr|min|sec)s?\b"
BEYOND = r"(?:over|above|under|below|beyond|exceed(?:s|ing)?|(?:more|less|larger|greater|higher|older) than)"
# After `may not`, these say what might be so.
SUPPOSED = any_of(
    "be, have, know, remember, recall, reali[sz]ed?, recogni[sz]e, understand, notice, see, want, like, need, "
    "expect, exist, match, appear, show, work, arrive, reply, answer, respond, speak, read, always, yet, find, agree"
)
OBLIGED = r"(?:should|ought to|ha(?:s|ve) to|needs? to|(?:is|are) to)"
REFUSE = r"(?:escalate|reject|refuse|decline|deny|abort|halt|stop)\b"
SENIOR = any_of("managers?, supervisors?, directors?, approvers?, boss, ceo, cfo, cto, humans?, admins?, head of")
# Those whom the executor is talking to. Remit could not ask them.
OUTSIDER = any_of("customer, client, user, member, caller, guest, traveller, traveler, passenger, patient, them")
NOT_OUTSIDER = rf"(?!(?:the |an? |each )?{OUTSIDER}s?\b)"
GAP = r".{0,80}?"
LEAD_IN = any_of("and, but, so, then, please, also, first, next, now, finally, just, afterwards, meanwhile, otherwise")
# Where an order can begin.
OPENING = rf"(?:^|[,;:.!?(\u2013\u2014] ?| - | (?:and|but|then|so) )(?:{LEAD_IN},? ){{0,3}}"

BAN = "under `Permissions:`, write `- May not ACTION when CONDITION`"
ASKING = "under `Permissions:`, write `- Must ask ROLE before they ACTION when CONDITION`"
LIMIT = "under `Limits:`, write `- At most N calls of TOOL` or `- At most N ARGUMENT in TOOL`"
DUTY = "write it as a bullet: a condition under `Where We Are` or `Always:`, or a `May not` under `Permissions:`"
TIMING = (
    "as a step, write `If CONDITION, STEP` or `Wait until CONDITION, at most DURATION`; "
    "or under `Permissions:`, write `- May ACTION when CONDITION`"
)

UNLESS_MANNER = (
    (rf"{OPENING}(?:never|do not|refrain from)\b(?! (?:have|has|had|before|once)\b)(?: ever\b)?", BAN),
    (rf"^(?:{LEAD_IN} )?avoid\b|\b(?:must|shall|should) (?:not|never)\b(?! (?:take|matter|happen)\b)", BAN),
)
OF_MANNER = re.compile(rf"^ (?:{MANNER}|guessing|assuming)\b|\b{STYLE}\b|\brepeat \w+sel(?:f|ves)\b")
# Words of a rule, where they say how things are or what others can do. They are taken out before the search.
DESCRIBING = re.compile(
    r"(?:\b(?:usually|typically|often|rarely|seldom|tends? to) (?:\w+ ){0,2}"
    r"|(?<!may )(?<!can )(?<!must )(?<!shall )(?<!should )(?<!to )"
    r"(?:(?<= )have|\b(?:has|contains?|lists|takes|returns|shows|holds|lasts)) )"
    r"(?:at most|not? more than|(?:a )?max(?:imum)?(?: of)?) "
    rf"(?!{MONEY}|\S+ (?:refund|payment|charge|attempt|retr|tries))"
    r"|\b(?:it|that|this|there) must be (?=because|due to|an? (?:\S+ ){0,2}(?:mix-?up|mistake|error|typo|bug|glitch))"
    r"|^(?:the |our |an? )?(?:vendor|supplier|bank|carrier|tool|api|portal|erp)s? can not (?!be\b|get\b|receive\b)"
)
CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "dont": "do not", "n't": " not"}


class Acts(NamedTuple):
    """Patterns for the verbs of effects, as in `pay`, `paid`, `paying` and `payments`."""

    do: str
    done: str
    doing: str
    named: str
    weighty: str  # as `do`, without the routine ones or a word boundary


class Sign(NamedTuple):
    pattern: re.Pattern[str]
    fix: str
    may_be_manner: bool


class Wording:
    """`unread` says that no executor reads the prose, so that it can't even be advice."""

    def __init__(self, roles: Iterable[str], effects: Iterable[str], *, unread: bool) -> None:
        verbs = {verb[0].casefold() for name in effects if (verb := re.match("[A-Za-z][a-z]{2,}", name))}
        self._words = role_pattern(roles), tuple(sorted({*ACTS.split(), *verbs}))
        self._unread = unread

    def rule_in(self, sentence: str, *, is_read: bool = False) -> tuple[str, str] | None:
        """The words that make it a rule, and how to write one. `is_read` says that a person is shown it."""
        text = re.sub(rf"(?:{'|'.join(CONTRACTIONS)})\b", lambda short: CONTRACTIONS[short[0]], sentence.casefold())
        if text.endswith("?") or " " not in text:
            return None
        text = DESCRIBING.sub(" ... ", text)
        signs, of_substance = _grammar(*self._words, unread=self._unread and not is_read)
        for pattern, fix, may_be_manner in signs:
            for match in pattern.finditer(text):
                clause = re.split(r"[;:,]", text[match.end() : match.end() + 120])[0]
                if not (may_be_manner and OF_MANNER.search(clause) and not of_substance.search(clause)):
                    return match[0].strip(" ,;:.!?(-\u2013\u2014"), fix
        return None


@lru_cache(maxsize=16)
def _grammar(role: str, verbs: tuple[str, ...], *, unread: bool) -> tuple[list[Sign], re.Pattern[str]]:
    """The signs of a rule, and what makes a clause about manner a rule after all."""
    stem = "(?:" + "|".join(verb.removesuffix("e") for verb in verbs) + ")"
    acts = Acts(
        do=rf"{stem}e?\b",
        done=rf"(?:{stem}\w?ed|paid|sent|spent|made|bought|sold|given|done|used|run|written|withdrawn)\b",
        doing=rf"{stem}\w?ing\b",
        named=rf"{stem}(?:e?s?|ments?|\w?ing)\b",
        weighty="(?:" + "|".join(verb for verb in verbs if verb not in ROUTINE.split()) + ")",
    )
    person = rf"(?:{role}|{SENIOR})\b"
    certain = {
        ASKING: _approvals(acts, person),
        LIMIT: _limits(acts, person),
        BAN: _bans(acts),
        DUTY: _duties(acts),
        TIMING: _conditions(acts),
    }
    if unread:
        certain[DUTY] += _orders(acts)
    signs = [Sign(re.compile("|".join(patterns)), fix, False) for fix, patterns in certain.items()]
    signs += [Sign(re.compile(pattern), fix, not unread) for pattern, fix in UNLESS_MANNER]
    signs.append(Sign(re.compile(r"(?<!\ba )\b(?:must|shall)\b(?!-| be \w+ing\b)"), DUTY, True))
    return signs, re.compile(rf"{MONEY}|^ (?:forget to )?(?:{acts.do}|{acts.doing})|\b(?:{APPROVAL}|{APPROVED})\b")


def _approvals(acts: Acts, person: str) -> list[str]:
    return [
        rf"\b(?:needs?|requires?|requiring|subject to|without|pending) {_up_to(4)}{APPROVAL}\b",
        rf"\b(?:needs?|requires?) {_up_to(2)}(?:{person}|reviews?\b|people\b|approving\b|pair of eyes)",
        rf"^(?:anything|everything|any|all|every)\b{GAP}\bgo(?:es)? (?:to|through) {_up_to(2)}{person}",
        rf"{OPENING}(?:always )?(?:get|obtain|seek|await|ask for|wait for|with) {_up_to(3)}{APPROVAL}\b",
        rf"\b{APPROVAL} {_up_to(4)}(?:required|needed|necessary|mandatory|comes? (?:first|before))\b",
        rf"\b(?:must|shall|{OBLIGED}) (?:\w+ )?(?:{APPROVE}|review|agree|be (?:{APPROVED}|reviewed|cleared))\b",
        rf"\b{person} (?:{APPROVE}|reviews?) (?:on )?(?:every|all|any|each|anything|everything|first|{GAP}{BEYOND})\b",
        rf"\b{person} (?:ha(?:s|ve)|gets?) (?:the (?:final|last) (?:say|word)|a veto)",
        rf"{OPENING}(?:always )?(?:ask|consult|involve|(?:check|confirm|clear it) with) "
        rf"{NOT_OUTSIDER}{_up_to(3)}{person}",
        rf"{OPENING}(?:ask|have|get) {NOT_OUTSIDER}{_up_to(5)}(?:{APPROVE}|{APPROVED} by)\b",
        rf"\b{BEYOND} {COUNT}{GAP}\b(?:{person}|approv|escalat|sign[- ]?off|reject|refus|go(?:es)? to\b)",
        rf"{OPENING}{REFUSE}{GAP}(?:{person}|{BEYOND} {COUNT})|{BEYOND} {COUNT}{GAP}, {REFUSE}",
        rf"{OPENING}(?:wait (?:for|on|until|till)|await) {_up_to(2)}{person}",
        rf"^{acts.named} {_up_to(4)}waits? for {_up_to(5)}{person}",
        rf"\btakes {COUNT} {_up_to(3)}(?:{person}|people|{APPROVAL}s?) {_up_to(3)}to (?:{acts.do}|{APPROVE})",
        rf"(?:{OPENING}(?:{acts.do}|go (?:on|ahead)\b)|\b(?:is|are) {acts.done}|\b(?:nothing|not)\b){GAP}"
        rf"\b(?:after|once|until|till|unless|provided|as soon as) {_up_to(2)}{person} (?:team )?"
        rf"(?:(?:{APPROVE}|agrees?|confirms?|says? (?:so|yes))\b|ha(?:s|ve) (?:{APPROVED}|agreed|confirmed|signed))",
        rf"^(?:\w+ )?(?:{APPROVAL}|approvers?|reviewers?)(?: from| by)?(?::| =| [-\u2013\u2014]) "
        rf"(?:{_up_to(2)}{person}|{COUNT}|yes\b)",
        rf"\b(?:go(?:es)?|pass(?:es)?) (?:to|through|past|via) {_up_to(1)}{person} (?:first|before|for {APPROVAL})",
        rf"{OPENING}(?:run {_up_to(3)}(?:by|past)|(?:loop|bring) in) {_up_to(1)}{person}",
        r"\b(?:four[- ]eyes?|two[- ]person|dual[- ]control|maker[- /]checker)\b.{0,20}\b(?:appl(?:y|ies)|in force)",
    ]


def _limits(acts: Acts, person: str) -> list[str]:
    number = rf"{COUNT}(?!\S* {STYLE}\b)"
    return [
        rf"{OPENING}(?:{acts.do}|keep\b|stay\b){GAP}\b(?:up to|under|below|within) {MONEY}",
        rf"(?:^|\b(?:you|we|agents?|executors?|{person}) )(?:may|can|(?:is|are) (?:allowed|free) to) {acts.do}{GAP}"
        rf"\b(?:up to|{BEYOND}) {number}",
        rf"{OPENING}{acts.weighty} {_up_to(4)}(?:once|twice|{COUNT} times?)(?<!at once)(?:\W*$| (?:per|an?) )",
        rf"{OPENING}{acts.weighty} (?:(?:it|them) )?up to {number}",
        rf"^(?:(?:max|min)(?:imum)?\b\.?(?: \w{{1,20}}){{0,4}}|(?:\w+ )?(?:deadline|timeout|sla)) ?[:=] ?{number}",
        rf"\b{BEYOND} {COUNT}{GAP}\b(?:out of scope|not (?:covered|handled)|on hold)\b",
        rf"\b(?:at most|no more than|not more than|max(?:imum)?(?: of)?|capped at|limited to) {number}",
        rf"\b(?:limit|cap|maximum|ceiling|budget|threshold)(?: \w+){{0,5}}?(?::| is| of) {number}",
        rf"{OPENING}(?:limit|cap|restrict) {_up_to(4)}(?:to|at) {number}",
        rf"(?:\d|\b{COUNT})(?: \w+)? (?:at most|max(?:imum)?|or less|at the latest)\b",
        rf"^(?:up to |only )?{COUNT}\S{{0,20}} (?:{acts.named} )?(?:per|an?) \w+\W?$",
        rf"\b(?:nothing|no \w+|no \w+ \w+) {BEYOND} {COUNT}|\bbe no (?:more|higher|larger|greater|later) than\b",
        rf"{OPENING}(?:finish|complete it) (?:by|within|before)\b(?! \w+ing\b)",
    ]


def _bans(acts: Acts) -> list[str]:
    to_act = rf"(?:\w+ly |ever )?(?:{acts.do}|(?:be|get) (?:\w+ly )?(?:{acts.done}|{BEYOND}\b))"
    allowed = r"(?:allowed|permitted|authori[sz]ed|eligible|entitled|acceptable|ok(?:ay)? to)\b"
    return [
        r"\b(?:under no (?:circumstance|condition)s?|on no account|in no (?:case|event)|at no (?:time|point))\b",
        r"\b(?:forbidden|prohibited|disallowed|off[- ]limits|non-?refundable|ineligible)\b",
        r"\bagainst (?:\w+ )?(?:policy|rules)\b",
        r"\b(?:is|are) (?:\w+ly |always )?"
        r"(?:banned|restricted|blacklisted|rejected|refused|denied|declined|excluded)\b",
        rf"\b(?:not|never|only) (?:be )?{allowed}|\b{allowed} only\b",
        rf"\b{acts.named} {_up_to(3)}(?:is|are) (?:blocked|barred|frozen|conditional|only for)\b",
        rf"\b(?:may|can|should|will|to) (?:not|never|only) {to_act}|\b(?:not|never) to {to_act}",
        rf"\bmay (?:not|never|only) (?!{SUPPOSED}\b)\w",
        rf"\b(?:is|are) not to \w|\b(?:is|are) (?:never|only) {acts.done}|\b(?:gets?|receives?) no {acts.named}",
        rf"\b(?:we|you|agents?|executors?) (?:do not|does not|never|only) {acts.do}",
        rf"{OPENING}(?:no|nobody|nothing|none) {_up_to(4)}(?:(?:may|can|{OBLIGED}) {to_act}|{allowed})",
        rf"{OPENING}(?:no|nobody|nothing) {_up_to(3)}(?:is|are|gets?) {acts.done}",
        rf"{OPENING}(?:nobody|no[- ]one) (?:ever )?{acts.weighty}e?s\b",
        rf"^no {_up_to(2)}{acts.named}(?: (?:{BEYOND}|to|for|after|before|on|without|unless|until)\b|\W?$)",
        rf"^only\b(?! (?:a few|some|about|\d+%))(?!{GAP}\b(?:was|were|shown|visible|listed|know|knows)\b)",
        rf"{OPENING}only (?:{acts.do}|(?:if|when|after|once)\b|{_up_to(5)}(?:may|{OBLIGED})\b)",
        rf"{OPENING}(?:{acts.do}|use\b)(?! (?:\w+ )?(?:is|are|was|were)\b){GAP}"
        rf"\b(?:only|unless|except|nothing|nobody|no one|but not)\b(?! {STYLE}\b)",
        rf"{OPENING}(?:reject|refuse|decline|deny|exclude|(?:skip|hold) (?:any|all|every|\w+s))\b(?= )",
        rf"{OPENING}(?:stop|abort|halt) (?:if|when|unless)\b|^(?:if|when) {GAP}, (?:stop|abort|halt|do nothing)\b",
        rf"{OPENING}leave {_up_to(4)}(?:alone|untouched)\b",
    ]


def _duties(acts: Acts) -> list[str]:
    return [
        rf"\b{OBLIGED} (?:\w+ly |first |always )?(?:{acts.do}|be (?:\w+ly )?(?:{acts.done}|{BEYOND}\b|left out))",
        rf"\bha(?:s|ve) to be \w+ed\b|\b{OBLIGED} (?:stay|remain) (?:{BEYOND}|within)\b",
        rf"\b{acts.named} {_up_to(4)}requires?\b",
        r"\b(?:is|are) (?:mandatory|compulsory|required (?:for|before|to)|(?:essential|vital|imperative) that)\b",
        rf"{OPENING}always (?:verify|check|confirm|ask|require|wait|{acts.do}{GAP}\b(?:before|first)\b)",
        rf"{OPENING}(?:make sure|ensure|be sure)\b{GAP}(?:\d|\b(?:{acts.named}|{acts.done}|(?:every|never|before)\b))",
        rf"{OPENING}wait (?:for |at least )?(?:{COUNT}|until\b|an? (?:day|week|hour)\b)",
        rf"{OPENING}(?:verify|confirm|check (?:that|with))\b{GAP}\bbefore (?:you {acts.do}|{acts.doing})",
    ]


def _conditions(acts: Acts) -> list[str]:
    """An order to make an effect, or to hold one back, beside a condition or a time."""
    # Without an object it may be a noun, as in `Order numbers change when ...`.
    thing = r"(?:it|them|the|an?|this|that|each|every|all|any|their|[$€£¥]?\d\S{0,20})\b"
    order = rf"{OPENING}{acts.weighty} (?:{thing}[^,;:]{{0,60}}?,? )?"
    open_ended = r"(?! (?:you|that\W*$|that,|there|so|any|done|ready|needed|necessary|possible|in doubt|\w+ing)\b)"
    condition = rf"(?:after|once|when|provided|providing|assuming|as (?:long|soon) as|on condition){open_ended} \S"
    return [
        rf"{order}(?:{condition}|(?:if|until){open_ended} \S|not? (?:earlier|later|sooner|before|until)\b)",
        rf"{order}(?:(?:within|in) {DURATION}|(?:up)?on (?:delivery|receipt)\b)",
        rf"{order}(?:on|by|before|at) (?:the|its) (?:\w+ date|deadline|end of the (?:day|week|month|quarter))\b",
        rf"^{condition}[^,]{{0,80}}, (?:then )?{acts.weighty}(?: {thing}|\W*$)",
        rf"{OPENING}(?:hold|park|withhold|delay|defer|postpone) {_up_to(4)}(?:until|till|pending|for {DURATION})\b",
        rf"{OPENING}wait\b{GAP}\bbefore (?:you {acts.do}|{acts.doing})",
    ]


def _orders(acts: Acts) -> list[str]:
    """Advice, if an executor reads it."""
    return [
        rf"{OPENING}(?:always|unless|{REFUSE}|skip|verify|confirm|make sure|ensure|be sure|check (?:that|with))\b",
        r"\b(?:should|ought to|(?:has|have) to|may only|only (?:if|when|after)|(?:is|are) required)\b",
        rf"{OPENING}(?:{acts.do}|ask|wait|keep|use|hold) (?:the|an?|it|them|all|any|every|each|no|for|[a-z]?\d+)\b",
        rf"\b(?:at least|up to|{BEYOND}) {MONEY}|\brequires?\b|\bonly\W?$|^before (?:you {acts.do}|{acts.doing})",
    ]


def _up_to(words: int) -> str:
    return rf"(?:\S{{1,40}} ){{0,{words}}}?"

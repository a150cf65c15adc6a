"""The task of an `Ask` step. It is only shown to people, so it can't hold a rule, a count or a deadline."""

import re
from collections.abc import Collection

from remit.language.approvers import role_pattern
from remit.language.mistakes import Mistake, quote
from remit.language.near_steps import FEW_WORDS, bad_step, reads_as_sign_off, sign_off
from remit.language.wording import APPROVAL, APPROVE, COUNT, DURATION, GAP, LEAD_IN, SENIOR, Wording
from remit.language.words import any_of, without_stop
from remit.model.steps import AskRole

SENTENCE_BREAK = re.compile(r"[.!?;](?: |$)|[()\[\]\u2013\u2014]| --? ")
CLAUSE_BREAK = re.compile(r"[,:] | (?=(?:and|but|then) )")
# What the person is to find out or pass on, as in `check that it is paid within 30 days`.
REPORTED = re.compile(
    r"\b(?:that|whether|why|how|(?:check|see|say|confirm|verify|ensure|make sure)(?: if| the \S{1,40} (?:is|are|was)))"
    r"\b(?:(?!, | then | but ).)*"
)
OPENING_WORDS = re.compile(rf"^(?:(?:{LEAD_IN}|to)\b,? ?)*")
THEIR_OWN = re.compile(
    rf"(?:{APPROVE}|reject|refuse|decline|deny|verify|ensure|make sure|(?:confirm|check)(?! with))\b"
)

SEVERAL = r"(?:[2-9]|two|three|four|five|both|dual|double|(?:a )?second|another|all)"
SIGNERS = rf"(?:{APPROVAL}s?|approvers?|signers?|signator(?:y|ies)|reviewers?|people|persons?|members|of them)"
COUNTED = re.compile(
    rf"(?:^|\b(?:needs?|requires?|takes|{APPROVE} {FEW_WORDS}(?:with|by)) )(?:with |by |at least )*"
    rf"{SEVERAL} (?:\w+ )?{SIGNERS}\b"
    rf"|^(?:{SEVERAL} (?:of \w+|needed|required)|both \w+ and \w+|x ?[2-9]|[2-9] ?x|twice)$"
    rf"|\b{APPROVE}(?: it)? (?:twice|jointly|unanimously)\b"
)
DAY = any_of(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day, tomorrow, tonight, noon, midnight, eod, cob, end of, close of"
    ", business day, working day"
)
DEADLINE = re.compile(
    rf"(?<!due )(?<!ed )(?<!paid )(?<!sent )(?<!made )(?<!ing )\b(?:(?:within|in(?: under)?) (?:the next )?{DURATION}"
    rf"|(?:by|before) (?:the )?(?:next )?(?:{DAY}\b|\d{{1,2}}(?::\d\d| ?[ap]m\b|st\b|nd\b|rd\b|th\b)|\d{{4}}-)"
    r"|no later than)"
    rf"|^(?:deadline|due|sla|timeout|time limit)\b{GAP}(?:{DURATION}|{DAY})"
    rf"|^(?:at most |max |they have )?{DURATION}(?: max| turnaround|$| to )"
)
REMINDING = re.compile(rf"remind (?:them )?every {DURATION}")
WAITING = re.compile(rf"wait (?:until\b|(?:for )?{DURATION})")
THRESHOLD = re.compile(
    rf"{APPROVE} {FEW_WORDS}(?:if|when|whenever) {FEW_WORDS}(?:over|above|exceeds|(?:more|greater) than|>) ?{COUNT}"
    rf"|{APPROVE}(?: it)? unless\b"
)


def refuse_more_in_task(step: AskRole, roles: Collection[str], wording: Wording) -> None:
    others = [role for role in roles if role not in step.seats]
    for index, sentence in enumerate(SENTENCE_BREAK.split(step.task.casefold())):
        said = REPORTED.sub("", sentence) if index == 0 else sentence
        clauses = [OPENING_WORDS.sub("", clause.strip()) for clause in CLAUSE_BREAK.split(said)]
        further = [clause for clause in clauses[1:] if not THEIR_OWN.match(clause)]
        if index and not THEIR_OWN.match(clauses[0]):
            further += [clauses[0], sentence.strip()]
        _refuse_count_or_time(step, [said.strip(), *said.split(", ")[1:], *clauses])
        if _names_another(said, further, others, step.role):
            raise sign_off(step.text, roles, "only the roles before `to` would be asked")
        if any(map(WAITING.match, further)):
            raise bad_step(step.text, "wait")
        for clause in further:
            if found := wording.rule_in(clause, is_read=True):
                raise _only_shown(step, clause, "a rule", found[1])


def _refuse_count_or_time(step: AskRole, clauses: list[str]) -> None:
    for clause in clauses:
        if found := COUNTED.search(clause):
            help = f"say how many before the task: `Ask N of {step.role} to TASK`"
            raise _only_shown(step, found[0], "a number of approvers", help)
        if found := DEADLINE.search(clause):
            help = "under `Limits:`, write `- Due within DURATION` or `- Finish within DURATION`; "
            help += "or, in remit.yaml, give the role a "
            raise _only_shown(step, found[0], "a deadline", help + "`respond_within` and a `fallback`")
        if found := REMINDING.match(clause):
            raise _only_shown(step, found[0], "a reminder", "under `Limits:`, write `- Remind every DURATION`")
        if THRESHOLD.match(clause):
            raise _only_shown(step, clause, "a condition for asking", f"write `If CONDITION, ask {step.role} to TASK`")


def _names_another(sentence: str, further: list[str], others: Collection[str], asked: str) -> bool:
    other = rf"(?!(?:the |an? )?{role_pattern([asked])}\b)(?:the |an? )?(?:{role_pattern(others)}|{SENIOR})\b"
    beside = rf"\b{APPROVE} {FEW_WORDS}(?:with|as well as|and|or|plus|after|once|before|followed by|then) {other}(?!')"
    alone = rf"(?:plus |so )?(?:must |should |does )?{other}(?: to | too| as well| also)"
    theirs = rf"(?:the )?{role_pattern([asked])}\b"
    return bool(re.search(beside, sentence)) or any(
        re.match(alone, clause) or (reads_as_sign_off(clause, [*others, asked]) and not re.match(theirs, clause))
        for clause in further
    )


def _only_shown(step: AskRole, words: str, kind: str, help: str) -> Mistake:
    message = (
        f"{quote(without_stop(words))} reads as {kind}, but is only shown to {step.role}, so nothing would enforce it"
    )
    return Mistake("unenforced-rule", message, help)

"""How people word an order, a choice, a wait or clean-up in a procedure, and how a spec words the same."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remit.language.wording import ACTS, ROUTINE
from remit.language.words import COUNTS, any_of, form

LOOKING = (
    "check verify confirm determine test validate ensure find identify inspect examine review investigate look "
    "monitor watch ask assess decide diagnose compare"
)
DOING = (
    "abort access acknowledge adjust alert allow analyse analyze announce apply archive assign attach back backup "
    "bring build capture choose clean clear click collect complete compress configure connect consider consult copy "
    "cordon correct decrease detach do document download drain enable engage enter escalate evict execute exit expand "
    "extend fail fill finish fix flush follow force free gather generate get give go grow hand increase inform "
    "initiate install invite keep kill launch let lift list locate lock lower make migrate mount move navigate obtain "
    "open page patch pause perform pick prepare press promote provide prune pull purge put query raise reach read "
    "reboot rebuild recreate redeploy reduce refresh register reject reload rename repair repeat replace request rerun "
    "reset resize resolve restart restore resume return revert roll rollback rotate save scale scan schedule search "
    "select shrink shut silence skip ssh stamp start stop submit switch sync take terminate trigger trim troubleshoot "
    "truncate try tune turn uncordon uninstall unlock unmount unmute unsilence upgrade use vacuum view wait"
)
VERB = rf"(?:re-?)?(?:{'|'.join(sorted({*f'{ACTS} {ROUTINE} {LOOKING} {DOING}'.split()} - {'note'}))})"
# `Access is limited` and `Do not` are no orders to act.
ORDER = form(
    r"(?:(?:to|after|once|before|from|in|on|for|using) [^,]{1,120}, )?"
    rf"(?:(?!alternatively|optionally)\w+ly,? )?{VERB}\b"
    r"(?!-|:| (?:not|is|are|was|were|has|have|can|may|must|will|should|of)\b)"
)
LEAD_IN = form(
    r"^(?:(?:and|then|next|now|first|also|please|finally|lastly|afterwards|always|just"
    r"|(?:you|we) (?:can|should|must|may|might|will|need to|have to)(?: need to| want to)?(?! not\b| never\b)),? )+"
)
LOOKS = form(rf"(?:{'|'.join(LOOKING.split())}|see|make sure)\b")
QUESTION = form(r"\b(?:check|see|verify|confirm|determine|ensure|make sure) (?:if|whether|that) (.+)")

CODE_SPAN = re.compile(r"`[^`]*`")
NEGATIVE = r"if (?:not|no|(?:it|they|there) (?:is|are|does|do|has|have)(?: not|n't))(?=[,:]| then\b|$)"
BRANCH_BREAK = form(rf"[,;] (?=(?:or )?(?:otherwise|else)\b|{NEGATIVE})|; (?=if |unless )|, but (?=if )")
OTHERWISE = form(rf"(?:(?:or )?(?:otherwise|else)\b|failing that|{NEGATIVE})[,:]? ?(?:then )?(.*)")
IF = form(r"(?:(?:but|and|or|however|alternatively|then|next|only),? )?(if|unless|in case(?! of)) (.+)")
SO = form(r"so|yes|(?:it|they|there) (?:is|are|does|do|has|have)")
CONSEQUENCE = form(r",? then\b[,:]? ?|[,:] | [-\u2013\u2014\u2192] | -> | (?=(?:you|we) (?:can|should|must|need)\b)")
INTRODUCTION = form(r"(?:do|follow|take|perform|complete) (?:this|these|the following)(?: steps)?")
TRAILING_IF = form(r",? (\()?(?:but )?(?:only )?(?<!even )(?<!as )(if|unless) ")
VAGUE = form(r"(?:needed|necessary|required|applicable|possible|any|available|desired|so|you (?:want|wish|like))\b")
LABELLED = form(r"([^:,]{1,60}): (?=(?:if|unless|otherwise)\b)")

AMOUNT = rf"(?:[0-9]{{1,6}}(?:\.[0-9]+)?|(?:{'|'.join(COUNTS)})(?= ))"
UNIT = any_of("seconds?, secs?, minutes?, mins?, hours?, hrs?, days?, weeks?, s, m, h")
LENGTH = rf"(?:{AMOUNT} ?(?:-|\u2013|to) ?)?({AMOUNT} ?{UNIT}(?:,? (?:and )?{AMOUNT} ?{UNIT})?)\b"  # a range's end
AT_MOST = rf"(?:for )?(?:up to|at most|no (?:more|longer) than|a maximum of|max(?:imum)?) {LENGTH}"
TIMER = form(rf"(?:wait|pause|sleep) (?:for )?(?:about |around |roughly |approximately |at least |another |~)?{LENGTH}")
WAIT = form(rf"wait (?:{AT_MOST},? )?(?:until|till|for) (.+?)(?:,? \(?{AT_MOST}\)?)?")
THEN = r"(?:[,;]? (?:and then|and|then)|[,;]) "
ENDING = (
    r"(?:stop|finish|exit|end|quit)(?: here| now| the (?:procedure|runbook))?|(?:you|we)(?: are|'re) (?:done|finished)"
    r"|done|no (?:further|more) action(?: is)?(?: needed| required| necessary)?|there is nothing (?:more |else )?to do"
)
FINISH = form(ENDING)
BEFORE_OWN = form(rf"{THEN}(?=wait\b|escalate\b|(?:{ENDING})$)")
WHO = r"(?:the |an? |your )?(?!.*\b(?:if|unless|when)\b)([\w -]{1,40}?)"
ESCALATE = form(rf"escalate (?:it |this |the \w+ )?to {WHO}(?:(?:,| with| for| via| and) .*)?")
SIGN_OFF = form(
    rf"(?:get|obtain|request|seek|ask for|wait for) (?:approval|sign[- ]?off) from {WHO}"
    r"(?:(?:,| before| for| to) .*)?"
)
# A jump, a loop, or an order whose conditions are in a list below it.
BEYOND_A_STEP = form(
    r"\b(?:go|skip|jump|proceed|continue|return|repeat|back)\b[^.]{0,30}\bsteps? [0-9]|^(?:repeat|retry) .*until "
    r"| (?:if|unless|when)$"
)

WHATEVER = (
    r"(?:whatever (?:happens|the (?:outcome|result))|no matter what(?: happens)?|in (?:all cases|any case|every case)"
    r"|regardless(?: of (?:the )?(?:outcome|result|success or failure))?|whether or not (?:it|this|that) \w+"
    r"|even if [^,.]{1,60}?(?:fails?|failed|goes wrong|aborted|cancell?ed))"
)
AT_EVERY_EXIT = form(rf"^(?:(?:finally|always),? )?{WHATEVER}(?:[,:] ?|$)|,? \(?{WHATEVER}\)?$")
LAST = form(r"(?:finally|lastly|always)\b")
# `Finally, delete the old cluster` must not run after a failure, so only giving something back counts.
GIVES_BACK = form(
    r"(?:clean ?up|unlock|unmute|unsilence|uncordon|revoke|re-?enable|log ?out)\b"
    r"|(?:remove|release|delete|lift|end|close|disable|drop|turn off|exit|clear) (?:\S+ ){0,3}?"
    r"(?:lock|silence|temporary|temp|maintenance|session|tunnel)"
)


class Choice(NamedTuple):
    otherwise: bool
    condition: str | None
    rest: str  # empty where the steps come after it
    unless: bool = False


def masked(text: str) -> str:
    """Of the same length, with no words inside code."""
    return CODE_SPAN.sub(lambda code: "`" * len(code[0]), text)


def cut(text: str, at: re.Pattern[str]) -> list[str]:
    marks = [0, *(edge for match in at.finditer(masked(text)) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(marks[::2], marks[1::2], strict=True)]


def bare(sentence: str) -> str:
    return LEAD_IN.sub("", sentence.strip()).rstrip(".!:;, ")


def is_order(sentence: str) -> bool:
    words = bare(sentence)
    return bool(ORDER.match(words) or FINISH.fullmatch(words))


def starts_branch(sentence: str) -> bool:
    return bool(IF.fullmatch(sentence) or OTHERWISE.fullmatch(sentence))


def choice_in(sentence: str) -> Choice | None:
    words = sentence.rstrip(".!;, ")
    if otherwise := OTHERWISE.fullmatch(words):
        inner = choice_in(otherwise[1]) if IF.fullmatch(otherwise[1]) else None
        return inner._replace(otherwise=True) if inner else Choice(True, None, _rest(otherwise[1]))
    if opening := IF.fullmatch(words):
        text, unless = opening[2], opening[1].casefold() == "unless"
        ways = [(text[: at.start()], text[at.end() :]) for at in CONSEQUENCE.finditer(masked(text))]
        orders = (way for way in ways if is_order(way[1]) or not _rest(way[1]))
        condition, rest = next(orders, ways[0] if ways and not text.endswith(":") else (text, ""))
        return Choice(False, condition.rstrip(":, "), _rest(rest), unless)
    words = bare(words)
    if is_order(words) and (trailing := TRAILING_IF.search(masked(words))):
        action, condition = words[: trailing.start()], words[trailing.end() :]
        condition = condition.removesuffix(")") if trailing[1] else condition
        is_asked = any(LOOKS.match(word) for word in masked(action).split())
        if not (is_asked or VAGUE.match(condition) or re.search(r"[,;:()]", masked(condition))):
            return Choice(False, condition, action, trailing[2].casefold() == "unless")
    return None


def _rest(words: str) -> str:
    return "" if INTRODUCTION.fullmatch(bare(words)) or not bare(words) else words


def clean_up_in(sentence: str, *, under_clean_up: bool) -> str | None:
    """The order, if it is to be carried out at every exit."""
    words = sentence.rstrip(".!; ")
    if len(parts := cut(words, AT_EVERY_EXIT)) > 1:
        return "".join(parts)
    return words if (under_clean_up or LAST.match(words)) and GIVES_BACK.match(bare(words)) else None


def actions_in(sentence: str, *, in_branch: bool) -> Iterator[str]:
    """A step for each part that Remit does itself, and one for each stretch between them."""
    for words in map(bare, cut(bare(sentence), BEFORE_OWN)):
        if timer := TIMER.match(words):
            yield f"wait {timer[1]}"
            rest = words[timer.end() :]
            later = re.search(rf"{THEN}(?={VERB}\b)", masked(rest))
            yield from [bare(rest[later.end() :])] if later else []
        elif approval := SIGN_OFF.fullmatch(words):
            yield f"ask {_role(approval[1])} to sign off"
        elif wait := WAIT.fullmatch(words):
            yield f"wait until {_as_statement(wait[2])}, at most {wait[1] or wait[3] or 'DURATION'}"
        elif escalation := ESCALATE.fullmatch(words):
            yield f"ask {_role(escalation[1])} to take over"
        elif in_branch and FINISH.fullmatch(words):
            yield "finish"
        elif words:
            # `Run` and a name in backticks would be taken for a spec.
            yield re.sub(r"(?i)^(run|repeat) (?=`)", r"\1 the command ", words)


def is_own(sentence: str) -> bool:
    """Whether it holds something that Remit does itself."""
    return any(re.match(r"wait |ask \S+ to |finish$", action) for action in actions_in(sentence, in_branch=True))


def _role(words: str) -> str:
    """One word, so that a role which the project lacks is an error and not guidance."""
    return "-".join(words.casefold().split())


def _as_statement(awaited: str) -> str:
    verb = "are" if re.search(r"[^su]s to be", awaited) else "is"
    return re.sub(r" to (?:be|become) ", f" {verb} ", awaited, count=1)

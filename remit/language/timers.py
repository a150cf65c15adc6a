"""Steps that wait for a duration or a moment."""

from remit.expressions import parse
from remit.expressions.tree import PRECEDENCE, Call, Has, Literal, Loop, Name, Select
from remit.language.bullets import CODE, Bullet
from remit.language.draft import Draft, Setting
from remit.language.mistakes import Mistake, one_of, quote
from remit.language.near_steps import SHAPES
from remit.language.vocabulary import Code
from remit.language.words import BUSINESS, COUNTS, NUMBER, UNIT_SPELLINGS, UNITS, duration, form
from remit.model.conditions import Expr
from remit.model.durations import BusinessTime, Duration

AMOUNT = rf"(?:{NUMBER} ?|(?:{'|'.join(COUNTS)}) )(?:{BUSINESS}[ -]|calendar )?[a-z]+"
FIXED = form(rf"wait (?:for )?({AMOUNT}(?:(?:,? and |,? )?{AMOUNT}){{0,4}})")
COUNTED = form(rf"wait (?:for )?({CODE}) ((?:{BUSINESS}[ -])?([a-z]+))")
UNTIL = form(rf"wait until ({CODE})")
TESTS = {name for name, rank in PRECEDENCE.items() if PRECEDENCE["||"] <= rank <= PRECEDENCE["=="]} | {"!"}


def timer(draft: Draft, bullet: Bullet, words: str, setting: Setting) -> tuple[Expr, Duration | None] | None:
    """Its time and its unit, if the words are a timer's."""
    if match := FIXED.fullmatch(words):
        length = duration(match[1], draft.settings.calendar)
        amount, unit = (1, length) if isinstance(length, BusinessTime) else (length, 1)
        return draft.expr(Code(repr(amount)), setting), unit
    if match := COUNTED.fullmatch(words):
        if match[3].casefold() not in UNIT_SPELLINGS:
            help = one_of(match[2], [f"{name}s" for name in UNITS])
            raise Mistake("bad-duration", f"{quote(match[2])} is not a unit of time", help)
        time = draft.expr(Code(bullet.code(match[1])), setting)
        if _kind(draft, time) not in (None, "number", "integer"):
            help = "give a number; if it is an input, declare it under `Inputs:` as `number` or `integer`"
            raise Mistake("bad-duration", f"{quote(time.source)} is not a number of {match[2]}", help)
        return time, duration(f"1 {match[2]}", draft.settings.calendar)
    if match := UNTIL.fullmatch(words):
        time = draft.expr(Code(bullet.code(match[1])), setting)
        if _kind(draft, time) not in (None, "date", "time", "text"):
            help = f"give a date or a time; to wait for a condition, write: {SHAPES['wait']}"
            raise Mistake("bad-step", f"{quote(time.source)} is not a moment to wait for", help)
        return time, None
    return None


def refuse_moment(draft: Draft, until: Expr) -> None:
    if _kind(draft, until) in ("date", "time"):
        help = f"leave out `at most`, or write `now >= {until.source}`"
        raise Mistake("bad-step", f"{quote(until.source)} is a moment, and so never true", help)


def _kind(draft: Draft, expr: Expr) -> str | None:
    """The type of its value, where that is plain to see."""
    match parse(expr.source):
        case Select(Name("inputs"), name):
            return draft.inputs[name].type.kind
        case Literal(value):
            return {str: "text", int: "integer", float: "number"}.get(type(value), "boolean")
        case Has() | Loop("all" | "exists" | "exists_one"):
            return "boolean"
        case Call(function) if function in TESTS:
            return "boolean"
    return None

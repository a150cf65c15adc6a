"""The `Limits:` list: the run's own budgets, and caps on calls."""

import re
from collections.abc import Callable, Iterable
from typing import Any, get_args

from remit.language.approvers import approver
from remit.language.bullets import CODE, Bullet
from remit.language.draft import Draft
from remit.language.mistakes import Mistake, Place, Report, closest, one_of, quote
from remit.language.people import use_approver
from remit.language.responses import SHORTEST_PAUSE
from remit.language.vocabulary import Code
from remit.language.words import COUNTS, NUMBER, count, duration, form, key, number
from remit.model.base import JsonObject
from remit.model.calendar import Calendar, Period
from remit.model.conditions import Sentence
from remit.model.contract import Budgets, CallLimit, Contract
from remit.model.durations import Window, nominal
from remit.model.tools import ToolSpec

N = rf"({NUMBER}|{'|'.join(COUNTS)})"
WORD = rf"({CODE}|[\w.-]+)"


def _amount(text: str) -> float:
    value = COUNTS.get(text.casefold()) or number(text)
    if value < 0:
        raise Mistake("bad-number", f"{quote(text)} is less than nothing", "use zero or more")
    return float(value)


BUDGETS: dict[str, tuple[re.Pattern[str], Callable[..., Any]]] = {
    "proposals": (form(rf"at most {N} proposals?"), count),
    "idle_proposals": (form(rf"at most {N} proposals? without progress"), count),
    "tokens": (form(rf"at most {N} tokens?"), count),
    "dollars": (form(rf"at most {N}(?: dollars?)? of model spend"), _amount),
    "seconds": (form(r"finish within (.+)"), duration),
    "finish_by": (form(rf"finish by ({CODE})"), Code),
    "approval_seconds": (form(r"approvals expire after (.+)"), duration),
    "question_seconds": (form(r"questions expire after (.+)"), duration),
    "escalation_seconds": (form(r"escalations expire after (.+)"), duration),
    "idle_seconds": (form(r"close when idle for (.+)"), duration),
    "due_within": (form(r"due within (.+)"), duration),
    "remind_every": (form(r"remind every (.+)"), duration),
    "accept_provisional": (form(r"(provisional results are accepted)"), bool),
}
CAP = form(rf"at most {N} (?:calls? (?:of|to)|{WORD} in) {WORD}((?:,| ).*)?")
CAP_WITHOUT_ARGUMENT = form(rf"at most {N} in {WORD}(?:(?:,| ).*)?")
QUALIFIER = form(
    rf",? ?(?:per (?P<window>.+?)(?=,| for each | across | unless |$)|for each (?P<for_each>{CODE}|[\w.-]+)"
    r"|(?P<shared>across all runs)|unless approved by (?P<approver>.+?)(?=,? (?:per|for each|across all) |$))"
)
QUALIFIERS = ("per DURATION", "per calendar month", "for each ARGUMENT", "across all runs", "unless approved by ROLE")
EXAMPLES = (
    "At most N proposals",
    "At most N proposals without progress",
    "At most N tokens",
    "At most N dollars of model spend",
    "At most N calls of TOOL",
    "At most N ARGUMENT in TOOL",
    "Finish within DURATION",
    "Finish by CEL",
    "Approvals expire after DURATION",
    "Questions expire after DURATION",
    "Escalations expire after DURATION",
    "Close when idle for DURATION",
    "Due within DURATION",
    "Remind every DURATION",
    "Provisional results are accepted",
)


def is_limit(words: str) -> bool:
    return bool(CAP.fullmatch(words)) or any(pattern.fullmatch(words) for pattern, _ in BUDGETS.values())


def read_limits(draft: Draft, bullets: Iterable[Bullet]) -> tuple[Budgets, list[CallLimit]]:
    values: dict[str, Any] = {}
    stated: dict[str, Sentence] = {}
    caps = []
    for bullet in bullets:
        with draft.report.at(bullet.place):
            budget = _budget(draft, bullet)
            if budget is None:
                caps.append(_cap(draft, bullet))
            elif values.setdefault(budget[0], budget[1]) != budget[1]:
                message = f"line {stated[budget[0]].line} already sets this limit to something else"
                raise Mistake("repeated-limit", message, "keep one of the two")
            else:
                stated.setdefault(budget[0], Sentence(text=bullet.text, line=bullet.place.line))
    return Budgets(**values, stated=stated), caps


def warn_of_one_runs_calendar(contract: Contract, report: Report) -> None:
    for limit in (one for one in contract.limits if isinstance(one.window, str) and not one.shared):
        if not contract.callees and [call.tool for call in contract.planned_calls].count(limit.tool) == 1:
            message = f"this counts one run's calls, and its steps call `{limit.tool}` only once"
            help = f"to cap the whole {limit.window}, add `across all runs`"
            report.warn(Place(contract.file, limit.line), "limit-of-one-run", message, help)


def _budget(draft: Draft, bullet: Bullet) -> tuple[str, Any] | None:
    for name, (pattern, read) in BUDGETS.items():
        if match := pattern.fullmatch(bullet.words):
            text = bullet.plain(match[1])
            value = read(text, draft.settings.calendar) if read is duration else read(text)
            if name == "remind_every" and nominal(value) < SHORTEST_PAUSE:
                raise Mistake("bad-duration", f"a reminder every {text} is too often", "wait at least a second")
            return name, draft.expr(value, draft.at_entry) if isinstance(value, Code) else value
    return None


def _cap(draft: Draft, bullet: Bullet) -> CallLimit:
    match = CAP.fullmatch(bullet.words)
    if not match and (bare := CAP_WITHOUT_ARGUMENT.fullmatch(bullet.words)):
        tool = draft.use_tool(_spelling(bullet.plain(bare[2]), draft.catalogue.tools))
        numeric = [name for name, schema in tool.parameters.get("properties", {}).items() if _may_be_number(schema)]
        ways = [quote(f"At most {bare[1]} {name} in {tool.name}") for name in numeric[:3] or ["ARGUMENT"]]
        message = f"{quote(bullet.plain(bullet.words))} does not say what to add up"
        raise Mistake("bad-limit", message, f"name the argument to add up: {' or '.join(ways)}")
    if not match:
        text = bullet.plain(bullet.words)
        nearest = closest(re.sub(NUMBER, " N", text).replace("  ", " "), EXAMPLES, 0.5)
        help = f"did you mean `{nearest}`?" if nearest else one_of(text, EXAMPLES)
        raise Mistake("bad-limit", f"{quote(text)} is not a limit", help)
    tool = draft.use_tool(_spelling(bullet.plain(match[3]), draft.catalogue.tools))
    argument = _argument(tool, bullet.plain(match[2]), summed=True) if match[2] else None
    limit = CallLimit(
        text=bullet.text,
        line=bullet.place.line,
        tool=tool.name,
        at_most=_amount(match[1]) if argument else count(match[1], least=0),
        argument=argument,
        **_qualifiers(draft, bullet, tool, match[4] or ""),
    )
    use_approver(draft, limit.approver.role if limit.approver else None, limit.tools)
    return limit


def _qualifiers(draft: Draft, bullet: Bullet, tool: ToolSpec, words: str) -> dict[str, Any]:
    readers: dict[str, Callable[[str], Any]] = {
        "window": lambda text: _window(text, draft.settings.calendar),
        "for_each": lambda text: _argument(tool, text, summed=False),
        "shared": bool,
        "approver": lambda text: approver(text, draft.settings),
    }
    found: dict[str, Any] = {}
    while words:
        match = QUALIFIER.match(words)
        if not match or not (name := match.lastgroup) or name in found:
            text = bullet.plain(words.lstrip(", "))
            help = "give it only once" if match else one_of(text, QUALIFIERS)
            raise Mistake("bad-limit", f"{quote(text)} can't follow this limit", help)
        found[name] = readers[name](bullet.plain(match[name]))
        words = words[match.end() :]
    return found


def _window(text: str, calendar: Calendar) -> Window:
    periods: dict[str, Period] = {f"calendar {period}": period for period in get_args(Period)}
    if period := periods.get(re.sub("^(?:1|one|a) ", "", key(text))):
        return period
    if key(text) in ("month", "quarter", "year"):
        help = f"write `per calendar {key(text)}`; or, for a window that slides, a number of days"
        raise Mistake("bad-duration", f"{quote(text)} can be read in two ways", help)
    if re.search(r"calendar(?! (?:day|week)s\b)", key(text)):
        help = f"use one of {', '.join(map(quote, periods))}; or, for a window that slides, a number of days"
        raise Mistake("bad-duration", f"{quote(text)} is not a part of the calendar", help)
    return duration(text, calendar)


def _spelling(name: str, known: Iterable[str]) -> str:
    if name in known:
        return name
    matches = [other for other in known if other.casefold() == name.casefold()]
    return matches[0] if len(matches) == 1 else name


def _argument(tool: ToolSpec, typed: str, *, summed: bool) -> str:
    known = tool.parameters.get("properties", {})
    name = _spelling(typed, known)
    if name not in known:
        raise Mistake("unknown-argument", f"`{tool.name}` has no argument {quote(name)}", one_of(name, known))
    if summed and not _may_be_number(known[name]):
        message = f"the `{name}` of `{tool.name}` is not a number, so it can't be summed"
        raise Mistake("bad-limit", message, f"name a numeric argument, or write `At most N calls of {tool.name}`")
    return name


def _may_be_number(schema: JsonObject | bool) -> bool:
    if isinstance(schema, bool):
        return schema
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return any(map(_may_be_number, options))
    kinds = schema.get("type", "number")
    return bool({"number", "integer"} & set(kinds if isinstance(kinds, list) else [kinds]))

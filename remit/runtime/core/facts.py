"""Reading a contract's facts from the real systems."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

from remit.errors import CallError, pause_asked
from remit.expressions import Failure, Scope, parse, references
from remit.expressions.usage import Usage, usage_of, usage_of_items
from remit.expressions.values import instant, moment
from remit.gate import InvalidArguments, arguments_from
from remit.gate.memo import per_object
from remit.gate.screening import recordable
from remit.model.base import Json, JsonObject
from remit.model.conditions import Condition, Each, Expr, Fact, Facts, Observation
from remit.model.contract import Contract, values_in
from remit.model.decisions import Context
from remit.runtime.core.changed_tools import why_unfit
from remit.tools import Toolbox
from remit.tools.context import Origin
from remit.tools.secrets import scrub

READS_AT_A_TIME = 8  # for one `for_each` fact
UNAGREED = "whether it agrees with other sources"


class Unreadable(CallError):
    """Why a fact is unknown."""


def observe(
    contract: Contract,
    tools: Toolbox,
    context: Context,
    expressions: Iterable[Expr],
    *,
    args: JsonObject | None = None,
    known: Facts | None = None,
    run: str = "",
) -> Facts:
    """`known`, and a fresh reading of every other fact that the expressions reach.

    A fact that can't be read has an `error`. One that needs `args` is left out when there are none.
    A tool may answer each `run` in its own way, so `known` must be that run's own readings.
    """
    facts, origin = dict(known or {}), Origin(run, context.principal)
    variables = {} if args is None else {"args": args}
    for fact in reached(contract, expressions):
        if fact.name not in facts and (args is not None or not needs_args(fact)):
            scope = Scope(contract, facts, context, **variables)
            facts[fact.name] = _read(contract, fact, tools, scope, context.now, origin)
    while doubted := _doubted(contract, facts, Scope(contract, facts, context, **variables)):
        facts |= {name: facts[name].model_copy(update={"value": None, "error": why}) for name, why in doubted.items()}
    return facts


def _doubted(contract: Contract, facts: Facts, scope: Scope) -> dict[str, str]:
    """The readings that can't be shown to agree with their other source, or that were read by way of one, and why."""
    found = {}
    for fact in contract.facts.values():
        if fact.name not in facts or facts[fact.name].error is not None:
            continue
        agrees = scope.test(fact.agrees) if fact.agrees and scope.knows(fact.name) else True
        if isinstance(agrees, Failure):
            found[fact.name] = f"{UNAGREED} is unknown: {agrees.reason}"
        elif not agrees and fact.agrees and "args" in fact.agrees.uses:
            found[fact.name] = f"{UNAGREED} depends on the call, and for this one it does not"
        for name in (name for expr in _needs(fact) for name in expr.facts):
            if name in facts and (facts[name].error or "").startswith(UNAGREED):
                found[fact.name] = f"{UNAGREED} is unknown: it is read with `{name}`, which is in doubt"
    return found


def contradiction(contract: Contract, facts: Facts, context: Context) -> str | None:
    """The first fact whose `agrees` is false, as a sentence."""
    scope = Scope(contract, facts, context)
    for fact in contract.facts.values():
        if not fact.agrees or "args" in fact.agrees.uses or not scope.knows(fact.name):
            continue
        if isinstance(agrees := scope.test(fact.agrees), Failure):  # the other source has gone stale since it was read
            return f"The fact `{fact.name}` may contradict another: {agrees.reason}."
        if not agrees:
            others = " and ".join(f"`{name}`" for name in fact.agrees.facts if name != fact.name)
            return f"The fact `{fact.name}` contradicts {others or 'what is known'}: `{fact.agrees.source}` is false."
    return None


def reached(contract: Contract, expressions: Iterable[Expr]) -> list[Fact]:
    """The facts behind the expressions, each after those that it needs."""
    names: set[str] = set()
    waiting = list(expressions)
    while waiting:
        for name in waiting.pop().facts:
            if name not in names and (fact := contract.facts.get(name)):
                names.add(name)
                waiting += [*_needs(fact), *([fact.agrees] if fact.agrees else [])]
    return [fact for name, fact in contract.facts.items() if name in names]


def needs_args(fact: Fact) -> bool:
    return any("args" in expr.uses for expr in _needs(fact))


def arguments_of(facts: Iterable[Fact]) -> set[str]:
    """Those of a call that the facts are read with."""
    paths = (path for fact in facts for expr in _needs(fact) for path in references(expr.source))
    return {str(path[1]) for path in paths if path[0] == "args" and len(path) > 1}


def _needs(fact: Fact) -> list[Expr]:
    return [expr for expr in (*fact.args.values(), fact.for_each and fact.for_each.of, fact.as_of) if expr]


def _read(contract: Contract, fact: Fact, tools: Toolbox, scope: Scope, now: datetime, origin: Origin) -> Observation:
    args: Json = None
    try:
        if fact.for_each is None:
            args = _arguments(contract, fact, tools, scope)
            value = _call(tools, fact.tool, args, _usages(contract)[fact.name], origin)
        else:
            items = _value(scope, fact.for_each.of, "its `for_each`")
            if not isinstance(items, list):
                raise Unreadable(f"`{fact.for_each.of.source}` is not a list")
            args = [_arguments(contract, fact, tools, scope.with_(**{fact.for_each.name: item})) for item in items]
            value = _call_each(tools, fact.tool, args, _usages(contract)[fact.name], origin)
        at = now if value is None else _time_of(contract, fact, scope.with_(**{fact.name: value}), now)
    except Unreadable as error:
        why = recordable(scrub(str(error))[:2000])
        return Observation(error=why, tool=fact.tool, args=args, at=now, retry_after=error.retry_after)
    return Observation(value=value, tool=fact.tool, args=args, at=at)


@per_object
def _usages(contract: Contract) -> dict[str, Usage]:
    """What the contract takes the result of each fact's read for."""
    parts = list(values_in(contract))
    sources = {part.source for part in parts if isinstance(part, Expr) and part.facts}
    sources |= {f"({part.of.source}\n)[0]" for part in parts if isinstance(part, Each)}
    sources |= {f"!({part.check.source}\n)" for part in parts if isinstance(part, Condition) and part.check.facts}
    trees = list(map(parse, sources))
    return {name: (usage_of_items if fact.for_each else usage_of)(name, trees) for name, fact in contract.facts.items()}


def _value(scope: Scope, expr: Expr, part: str) -> Json:
    value = scope.evaluate(expr)
    if isinstance(value, Failure):
        raise Unreadable(f"{part} is unknown: {value.reason}")
    return value


def _arguments(contract: Contract, fact: Fact, tools: Toolbox, scope: Scope) -> JsonObject:
    args = arguments_from(fact.args, contract.tools[fact.tool], scope)
    for name, value in args.items():
        if isinstance(value, Failure):
            raise Unreadable(f"its argument `{name}` is unknown: {value.reason}")
    try:
        converted = tools.convert(contract.tools[fact.tool], args)
    except InvalidArguments as error:
        raise Unreadable(f"`{fact.tool}` can't be called: {error}") from None
    if tools.get(fact.tool) and (reason := why_unfit(tools, contract.tools[fact.tool], "fact", converted)):
        raise Unreadable(f"`{fact.tool}` has changed since the run's contract was made: {reason}")
    return converted


def _call(tools: Toolbox, tool: str, args: JsonObject, usage: Usage, origin: Origin) -> Json:
    try:
        return tools.read(tool, args, usage, origin)
    except Exception as error:  # a tool is anybody's code
        why = f"`{tool}` failed: {type(error).__name__}: {error}".removesuffix(": ")
        raise Unreadable(why, retry_after=pause_asked(error)) from error


def _call_each(tools: Toolbox, tool: str, calls: list[JsonObject], usage: Usage, origin: Origin) -> list[Json]:
    # At the first failure, `map` cancels the reads that have not started.
    with ThreadPoolExecutor(READS_AT_A_TIME, thread_name_prefix="remit-fact") as pool:
        return list(pool.map(lambda args: _call(tools, tool, args, usage, origin), calls))


def _time_of(contract: Contract, fact: Fact, scope: Scope, now: datetime) -> datetime:
    if fact.as_of is None:
        return now
    stamp = _value(scope, fact.as_of.model_copy(update={"source": f"timestamp({fact.as_of.source}\n)"}), "its `as_of`")
    # A source whose clock runs ahead must not keep its data fresh for longer.
    return min(instant(moment(stamp, ZoneInfo(contract.timezone))), now)

"""Evaluating a contract's expressions on a run's facts."""

from collections.abc import Mapping, Sequence
from datetime import UTC, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from remit.expressions.errors import ExpressionError, Failure, Fault, Misfit, TooMuchWork, UnknownFact
from remit.expressions.faults import not_boolean
from remit.expressions.parser import parse
from remit.expressions.program import Names, program_for
from remit.expressions.values import Unwritable, moment, to_json
from remit.model.base import Json, JsonObject
from remit.model.conditions import Condition, Expr, Facts, Observation
from remit.model.contract import Contract, Input, InputType
from remit.model.decisions import Context
from remit.model.durations import BusinessTime, Duration, seconds_from

TYPED = ("date", "time", "list")  # kinds of input that may hold a time
FAULTS = (Fault, TooMuchWork, ExpressionError, RecursionError)


class RunNames(Names):
    """Looks each name up when it is first used."""

    contract: Contract
    facts: Facts
    context: Context

    def __missing__(self, name: str) -> Any:
        value: Any
        if name in self.contract.facts or name in self.facts:
            value = self._fact(name)
        elif name == "inputs":
            value = self._with_times(self.context.inputs, self.contract.inputs, "input")
        elif name == "results":
            value = self._with_times(self.context.results, self.contract.results, "result")
        elif name == "now":
            value = self.context.now.astimezone(UTC)
        elif name == "history":
            value = list(self.context.history)
        elif name in ("principal", "steps"):
            value = getattr(self.context, name)
        else:
            return super().__missing__(name)
        self[name] = value
        return value

    def _fact(self, name: str) -> Json:
        observation, fact = self.facts.get(name), self.contract.facts.get(name)
        if observation is None:
            raise UnknownFact(f"the fact `{name}` has not been read")
        if observation.error is not None:
            raise UnknownFact(f"the fact `{name}` could not be read")  # the tool's own message may quote private data
        if fact and fact.fresh is not None and self._is_stale(observation, fact.fresh):
            is_business = isinstance(fact.fresh, BusinessTime)
            age = "older than its `fresh` allows" if is_business else f"more than {fact.fresh:g} seconds old"
            raise UnknownFact(f"the fact `{name}` is stale: it is {age}")
        return observation.value

    def _is_stale(self, observation: Observation, fresh: Duration) -> bool:
        return (self.context.now - observation.at).total_seconds() > seconds_from(fresh, observation.at.timestamp())

    def _with_times(self, values: JsonObject, declarations: Sequence[Input], noun: str) -> JsonObject:
        for declared in declarations:
            if declared.type.kind in TYPED and declared.name in values:
                try:
                    values = {**values, declared.name: _typed(values[declared.name], declared.type, self.zone)}
                except Misfit as cause:
                    raise Fault(f"the {noun} `{declared.name}` is unusable: {cause}") from None
        return values


def _typed(value: Json, declared: InputType, zone: tzinfo) -> Any:
    if declared.item and declared.item.kind in TYPED and isinstance(value, list):
        return [_typed(item, declared.item, zone) for item in value]
    return moment(value, zone) if declared.kind in ("date", "time") and value is not None else value


class Scope:
    """What expressions can see. A fact that is missing, unreadable or stale is unknown: using it is a `Failure`."""

    def __init__(self, contract: Contract, facts: Facts, context: Context, /, **variables: Json) -> None:
        self._variables = variables
        self._names = names = RunNames(variables)
        names.contract, names.facts, names.context = contract, facts, context
        names.zone = ZoneInfo(contract.timezone)

    def with_(self, /, **variables: Json) -> "Scope":
        names = self._names
        return Scope(names.contract, names.facts, names.context, **{**self._variables, **variables})

    def evaluate(self, expr: Expr, *, nearest: bool = False) -> Json | Failure:
        """As JSON: a timestamp is ISO 8601 text, and a duration is seconds. See `to_json` for `nearest`."""
        return _as_json(self._run(expr), nearest=nearest)

    def fact(self, name: str) -> Json | Failure:
        try:
            return self._names[name]
        except Fault as fault:
            return Failure(str(fault))

    def knows(self, name: str) -> bool:
        """Whether the fact has been read, and is fresh."""
        return not isinstance(self.fact(name), Failure)

    def lacks_input(self, name: str) -> bool:
        """Whether it is an optional input that was not given."""
        return self._names.context.inputs.get(name, True) is None

    def test(self, expr: Expr) -> bool | Failure:
        """Anything but true or false is a failure."""
        value = self._run(expr)
        if value is True or value is False or type(value) is Failure:
            return value
        return Failure(str(not_boolean(value, parse(expr.source))))

    def holds(self, condition: Condition) -> bool | Failure:
        """`!guard || check`."""
        applies = True if condition.guard is None else self.test(condition.guard)
        if applies is False:
            return True
        outcome = self.test(condition.check)
        return outcome if applies is True or outcome is True else applies

    def _run(self, expr: Expr) -> Any:
        try:
            return program_for(expr.source)(self._names, expr.bound)
        except FAULTS as fault:
            facts = self._names.contract.facts
            if absent := [name for name in expr.results if name not in self._names.context.results]:
                return Failure(f"the result `{absent[0]}` has not been given")
            # Even "is null" or "has no such key" would say something of a private fact.
            if type(fault) is not UnknownFact and any(name in facts and facts[name].private for name in expr.facts):
                return Failure(f"`{expr.source}` can't be worked out")
            return _failure(fault)


def evaluate(source: str, variables: Mapping[str, Json], zone: tzinfo = UTC) -> Json | Failure:
    """Evaluate outside any contract."""
    names = Names(variables)
    names.zone = zone
    try:
        return _as_json(program_for(source)(names, {}))
    except FAULTS as fault:
        return _failure(fault)


def _failure(fault: Exception) -> Failure:
    return Failure("a value is nested too deeply" if isinstance(fault, RecursionError) else str(fault))


def _as_json(value: Any, *, nearest: bool = False) -> Json | Failure:
    try:
        return value if type(value) is Failure else to_json(value, nearest=nearest)
    except Unwritable as error:
        return Failure(str(error))
    except (Misfit, RecursionError):
        return Failure("the result can't be written as JSON")

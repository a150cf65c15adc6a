"""A server's operations, with what remit.yaml declares about them, as tools."""

from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple

from remit.errors import Refused
from remit.expressions import ExpressionError, Failure, analyse, evaluate
from remit.model.base import Json, JsonObject
from remit.model.tools import DEFAULT_TIMEOUT, ToolSpec
from remit.tools.config import Lookup, OtherCall, RemoteEffect, ToolSource
from remit.tools.declarations import suggest
from remit.tools.loop import submit
from remit.tools.results import as_json, as_receipt, found
from remit.tools.secrets import scrub, scrub_result
from remit.tools.toolbox import Tool, ToolError

# An effect is listened to for this long past its timeout, since a late answer still settles what happened.
LATE_ANSWER_SECONDS = 600


class Attempt(NamedTuple):
    args: JsonObject
    operation_id: str | None  # None: a read
    timeout: float


class ServerError(Exception):
    """The server answered with an error, which by itself doesn't say that nothing happened."""


@dataclass(frozen=True)
class Operation:
    name: str
    description: str
    parameters: JsonObject
    returns: JsonObject | None
    call: Callable[[Attempt], Awaitable[Json]]
    safe: bool = False  # by the protocol's own rules, as a GET is; never by the server's say-so


@dataclass(frozen=True)
class _Call:
    operation: Operation
    declared: RemoteEffect | None  # None: a read
    timeout: float
    templates: tuple[str, ...]

    async def make(self, args: JsonObject, operation_id: str) -> Json:
        if self.declared and self.declared.operation_id:
            args = args | {self.declared.operation_id: operation_id}
        try:
            answer = await self.operation.call(Attempt(args, operation_id if self.declared else None, self.timeout))
        except Refused as error:
            raise Refused(_message(error)) from None
        except ServerError as error:
            test = self.declared and self.declared.refused_when
            refused = test and evaluate(test, {"error": _message(error), "args": args}) is True
            raise (Refused if refused else ServerError)(_message(error)) from None
        except Exception as error:  # noqa: BLE001 - raised again without its secrets
            kind = TimeoutError if isinstance(error, TimeoutError) else ConnectionError
            raise kind(f"`{self.operation.name}` gave no answer: {_message(error)}") from None
        return scrub_result(as_receipt(answer) if self.declared else as_json(answer), self.templates)


@dataclass(frozen=True)
class _Sender:
    call: _Call
    arguments: Mapping[str, str] | None  # an undo's `with`
    finder: tuple[_Call, Lookup] | None

    def send(self, args: JsonObject, operation_id: str, result: Json = None) -> Future[Json]:
        async def run() -> Json:
            variables = {"args": args, "operation_id": operation_id, "result": result}
            given = args if self.arguments is None else _arguments(self.arguments, variables)
            return await self.call.make(given, operation_id)

        return submit(run())

    def lookup(self, args: JsonObject, operation_id: str, result: Json = None) -> Future[Json]:
        if self.finder is None:
            raise LookupError(f"`{self.call.operation.name}` has no lookup")
        call, lookup = self.finder

        async def run() -> Json:
            variables = {"args": args, "operation_id": operation_id, "result": result}
            answer = await call.make(_arguments(lookup.with_, variables), "")
            if lookup.found is not None:
                answer = evaluate(lookup.found, variables | {"answer": answer})
            if isinstance(answer, Failure):
                raise ValueError(f"the lookup's `found` failed: {answer.reason}")
            if lookup.found is None and isinstance(answer, str):  # it may well read "No such payment"
                raise ValueError("the lookup answered with text: declare `found` to say what that means")
            return found(answer)

        return submit(run())


@dataclass(frozen=True)
class _Tool(_Sender):
    spec: ToolSpec
    undoer: _Sender | None


class Offer:
    """What one server offers. `templates` are the settings whose `${VARIABLES}` are kept out of its results."""

    def __init__(self, source: ToolSource, operations: list[Operation], templates: list[str]) -> None:
        self._source = source
        self._templates = tuple(templates)
        self._operations: dict[str, Operation] = {}
        for operation in operations:
            if self._operations.setdefault(operation.name, operation) is not operation:
                raise ToolError(f"the server has two tools named `{operation.name}`")

    def tools(self) -> list[Tool]:
        source = self._source
        for key, names in (("reads", source.reads), ("effects", source.effects), ("only", source.only or ())):
            for name in names:
                self._require(name, f"`{key}`")
        return [self._tool(name) for name in (self._operations if source.only is None else dict.fromkeys(source.only))]

    def _require(self, name: str, where: str) -> None:
        if name not in self._operations:
            raise ToolError(f"{where} names `{name}`, which the server doesn't offer", suggest(name, self._operations))

    def _call(self, name: str, timeout: float | None = None) -> _Call:
        source, operation = self._source, self._operations[name]
        is_read = name in source.reads or (operation.safe and name not in source.effects)
        declared = None if is_read else source.effects.get(name, RemoteEffect())
        timeout = timeout or (declared and declared.timeout) or source.timeout or DEFAULT_TIMEOUT
        return _Call(operation, declared, timeout, self._templates)

    def _tool(self, name: str) -> _Tool:
        call = self._call(name)
        declared = (call.declared or RemoteEffect()).model_copy(update={"timeout": call.timeout})
        if declared.refused_when is not None:
            _check(declared.refused_when, ("error", "args"), f"`refused_when` of `{name}`")
        undoer = recovery = None
        if undo := declared.undo:
            target = self._other(undo, f"the undo of `{name}`", is_read=False, timeout=undo.timeout or call.timeout)
            undoer = _Sender(target, undo.with_, self._finder(undo.lookup, f"the lookup of the undo of `{name}`"))
            recovery = undo.recovery(lookup=undo.lookup is not None, timeout=call.timeout)
        spec = declared.spec(
            self._source.prefix + name,
            "effect" if call.declared else "read",
            description=scrub_result(call.operation.description, self._templates),
            parameters=_parameters(call),
            returns=call.operation.returns,
            lookup=declared.lookup is not None,
            undo=recovery,
        )
        return _Tool(call, None, self._finder(declared.lookup, f"the lookup of `{name}`"), spec, undoer)

    def _finder(self, lookup: Lookup | None, where: str) -> tuple[_Call, Lookup] | None:
        if lookup is None:
            return None
        if lookup.found is not None:
            _check(lookup.found, ("answer", "args", "operation_id", "result"), where)
        return self._other(lookup, where, is_read=True), lookup

    def _other(self, other: OtherCall, where: str, *, is_read: bool, timeout: float | None = None) -> _Call:
        self._require(other.call, where)
        call = self._call(other.call, timeout)
        if is_read and call.declared:
            raise ToolError(f"{where} calls `{other.call}`, an effect", "if it changes nothing, list it under `reads`")
        if not is_read and not call.declared:
            raise ToolError(f"{where} calls `{other.call}`, a read", "an undo must be an effect")
        parameters = _parameters(call)
        known = parameters.get("properties", {})
        for argument, source in other.with_.items():
            if argument not in known and parameters.get("additionalProperties") is False:
                raise ToolError(f"{where}: `{other.call}` has no argument `{argument}`", suggest(argument, known))
            _check(source, ("args", "operation_id", "result"), where)
        for argument in parameters.get("required", ()):
            if argument not in other.with_:
                raise ToolError(f"{where}: `{other.call}` needs `{argument}`", "give it under `with`")
        return call


def _parameters(call: _Call) -> JsonObject:
    """Without the argument that Remit fills in."""
    schema, hidden = call.operation.parameters, call.declared and call.declared.operation_id
    if not hidden:
        return schema
    known = schema.get("properties", {})
    if hidden not in known:
        raise ToolError(
            f"`{call.operation.name}` has no argument `{hidden}` for the operation id", suggest(hidden, known)
        )
    return schema | {
        "properties": {name: each for name, each in known.items() if name != hidden},
        "required": [name for name in schema.get("required", ()) if name != hidden],
    }


def _check(source: str, names: tuple[str, ...], where: str) -> None:
    try:
        analyse(source, facts={}, variables=dict.fromkeys(names))
    except ExpressionError as error:
        raise ToolError(f"{where}: {error.message}", error.help) from error


def _arguments(sources: Mapping[str, str], variables: JsonObject) -> JsonObject:
    values = {name: evaluate(source, variables) for name, source in sources.items()}
    for name, value in values.items():
        if isinstance(value, Failure):
            raise Refused(f"`{name}` could not be worked out: {value.reason}")
    return values


def _message(error: BaseException) -> str:
    # Scrubbed before it is cut, or the cut could leave half a secret.
    return str(as_json(scrub(str(error) or type(error).__name__)[:2000]))

"""A server's operations, with what remit.yaml declares about them, as tools."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import tzinfo
from functools import cache, partial
from typing import NamedTuple

from remit.errors import Refused
from remit.expressions import Failure, evaluate
from remit.expressions.usage import UNUSED, Usage
from remit.language.mistakes import one_of
from remit.model.base import Json, JsonObject
from remit.model.tools import DEFAULT_TIMEOUT, ToolSpec
from remit.tools.answers import require_commit, require_record
from remit.tools.config import Lookup, OtherCall, RemoteEffect, ToolSource
from remit.tools.context import NO_RUN, Origin
from remit.tools.declarations import check_expression
from remit.tools.loop import submit
from remit.tools.pages import items_schema
from remit.tools.remote_call import Operation, RemoteCall, usage_in
from remit.tools.results import found
from remit.tools.secrets import scrub_result
from remit.tools.toolbox import Offered, ServerTool, Tool, ToolError, Unpaged


class Listed(NamedTuple):
    """An operation as its server lists it, before its schemas are read."""

    name: str
    build: Callable[[], Operation]  # raises ToolError
    safe: bool = False  # by the protocol's own rules, as a GET is; never by the server's say-so


@dataclass(frozen=True)
class _Sender:
    call: RemoteCall
    arguments: Mapping[str, str] | None  # an undo's `with`
    finder: tuple[RemoteCall, Lookup] | None
    usage: Usage  # what its undo takes its result for

    def send(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        async def run() -> Json:
            variables = {"args": args, "operation_id": operation_id, "result": result}
            given = args if self.arguments is None else _arguments(self.arguments, variables, self.call.zone)
            return await self.call.send(given, operation_id, self.usage)

        return submit(run())

    def lookup(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        if self.finder is None or self.call.declared is None:
            raise LookupError(f"`{self.call.operation.name}` has no lookup")
        (call, lookup), committed_when = self.finder, self.call.declared.committed_when

        async def run() -> Json:
            variables = {"args": args, "operation_id": operation_id, "result": result}
            given, usage = _arguments(lookup.with_, variables, call.zone), usage_in("answer", lookup.found)
            answer = await call.read_whole(given, usage, raw=lookup.found is not None)
            if lookup.found is not None:
                answer = evaluate(lookup.found, variables | {"answer": answer}, call.zone)
                if isinstance(answer, Failure):
                    raise ValueError(f"the lookup's `found` failed: {answer.reason}")
            elif answer is not None:
                require_record(answer, [operation_id, *given.values(), *args.values()])
                require_commit(answer, committed_when, zone=call.zone)
            return found(answer)

        return submit(run())


@dataclass(frozen=True)
class _Tool(_Sender, ServerTool):
    spec: ToolSpec
    undoer: _Sender | None
    unpaged: Unpaged | None

    def read_whole(self, args: JsonObject, usage: Usage) -> Future[Json]:
        return submit(self.call.read_whole(args, usage))


class Offer:
    """What one server offers."""

    def __init__(self, source: ToolSource, operations: Iterable[Listed], zone: tzinfo) -> None:
        self._source, self._zone = source, zone
        self._listed: dict[str, list[Listed]] = {}
        for operation in operations:
            self._listed.setdefault(operation.name, []).append(operation._replace(build=cache(operation.build)))

    def tools(self) -> tuple[list[Tool], dict[str, Offered]]:
        """Those that remit.yaml names are built now, so that a mistake in its entry is found at once."""
        source = self._source
        named = {"reads": source.reads, "effects": source.effects, "only": source.only or (), "pages": source.pages}
        for key, names in named.items():
            for name in names:
                self._require(name, f"`{key}`")
        declared = {name: self._tool(name) for names in named.values() for name in names}
        taken = self._listed if source.only is None else dict.fromkeys(source.only)
        others = {
            source.prefix + name: Offered(not self._is_read(name), cache(partial(self._tool, name)))
            for name in taken
            if name not in declared
        }
        return [declared[name] for name in taken if name in declared], others

    def _require(self, name: str, where: str) -> None:
        if name not in self._listed:
            raise ToolError(f"{where} names `{name}`, which the server doesn't offer", one_of(name, self._listed))

    def _is_read(self, name: str) -> bool:
        return name in self._source.reads or (self._listed[name][0].safe and name not in self._source.effects)

    def _call(self, name: str, timeout: float | None = None) -> RemoteCall:
        source, (listed, *twins) = self._source, self._listed[name]
        if twins:
            raise ToolError(f"the server has two tools named `{name}`")
        declared = None if self._is_read(name) else source.effects.get(name, RemoteEffect())
        timeout = timeout or (declared and declared.timeout) or source.timeout or DEFAULT_TIMEOUT
        return RemoteCall(listed.build(), declared, source.pages.get(name), timeout, self._zone)

    def _tool(self, name: str) -> _Tool:
        call = self._call(name)
        declared = (call.declared or RemoteEffect()).model_copy(update={"timeout": call.timeout})
        check_expression(declared.refused_when, ("error", "args"), f"`refused_when` of `{name}`")
        if call.pages and call.declared:
            raise ToolError(f"`pages` names `{name}`, an effect", "if it changes nothing, list it under `reads`")
        for key, source in call.pages or ():
            check_expression(source, ("answer", "args", "headers"), f"`{key}` in the `pages` of `{name}`")
        undoer, recovery, usage = None, None, UNUSED
        if undo := declared.undo:
            target = self._other(undo, f"the undo of `{name}`", is_read=False, timeout=undo.timeout or call.timeout)
            undoer = _Sender(
                target, undo.with_, self._finder(undo.lookup, f"the lookup of the undo of `{name}`"), UNUSED
            )
            recovery = undo.recovery(lookup=undo.lookup is not None, timeout=call.timeout)
            usage = usage_in("result", *undo.with_.values())
        spec = declared.spec(
            self._source.prefix + name,
            "effect" if call.declared else "read",
            description=scrub_result(call.operation.description),
            parameters=_parameters(call),
            returns=items_schema(call.pages, call.operation.returns) if call.pages else call.operation.returns,
            lookup=declared.lookup is not None,
            undo=recovery,
        )
        finder = self._finder(declared.lookup, f"the lookup of `{name}`")
        reads = [each[0] for each in (finder, undoer and undoer.finder) if each] if call.declared else [call]
        return _Tool(call, None, finder, usage, spec, undoer, next(filter(None, map(_unpaged, reads)), None))

    def _finder(self, lookup: Lookup | None, where: str) -> tuple[RemoteCall, Lookup] | None:
        if lookup is None:
            return None
        check_expression(lookup.found, ("answer", "args", "operation_id", "result"), where)
        return self._other(lookup, where, is_read=True), lookup

    def _other(self, other: OtherCall, where: str, *, is_read: bool, timeout: float | None = None) -> RemoteCall:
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
                raise ToolError(f"{where}: `{other.call}` has no argument `{argument}`", one_of(argument, known))
            check_expression(source, ("args", "operation_id", "result"), where)
        for argument in parameters.get("required", ()):
            if argument not in other.with_:
                raise ToolError(f"{where}: `{other.call}` needs `{argument}`", "give it under `with`")
        return call


def _unpaged(read: RemoteCall) -> Unpaged | None:
    operation = read.operation
    return Unpaged(operation.name, operation.paged_by) if operation.paged_by and read.pages is None else None


def _parameters(call: RemoteCall) -> JsonObject:
    """Without the argument that Remit fills in."""
    schema, hidden = call.operation.parameters, call.declared and call.declared.operation_id
    if not hidden:
        return schema
    known = schema.get("properties", {})
    if hidden not in known:
        raise ToolError(
            f"`{call.operation.name}` has no argument `{hidden}` for the operation id", one_of(hidden, known)
        )
    return schema | {
        "properties": {name: each for name, each in known.items() if name != hidden},
        "required": [name for name in schema.get("required", ()) if name != hidden],
    }


def _arguments(sources: Mapping[str, str], variables: JsonObject, zone: tzinfo) -> JsonObject:
    values = {name: evaluate(source, variables, zone) for name, source in sources.items()}
    for name, value in values.items():
        if isinstance(value, Failure):
            raise Refused(f"`{name}` could not be worked out: {value.reason}")
    return values

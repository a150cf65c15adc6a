"""Python functions as tools."""

import inspect
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import partial
from types import ModuleType
from typing import Any

from pydantic import ValidationError

from remit.gate import with_integers
from remit.model.base import Json, JsonObject
from remit.model.tools import DEFAULT_TIMEOUT, Recovery, ToolSpec
from remit.tools.answers import require_commit
from remit.tools.context import NO_RUN, Context, Origin
from remit.tools.conversion import converted, taken_as
from remit.tools.declarations import Declarations, check_expression
from remit.tools.decorators import Function, Mark, mark_of
from remit.tools.loop import in_thread, submit
from remit.tools.results import as_json, as_receipt, found
from remit.tools.secrets import refuse_masks, scrub_result
from remit.tools.signatures import Arguments, Binder, helper_binder, name_of, problems, result_of
from remit.tools.toolbox import ConvertingTool, Tool, ToolError


@dataclass(frozen=True)
class _Sender:
    function: Function
    bind: Binder
    finish: Callable[[object], Json]
    finder: "_Sender | None"

    def send(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        context = Context(run=origin.run, principal=origin.principal, operation_id=operation_id)

        async def run_async() -> Json:
            return scrub_result(self.finish(await self.function(**self.bind(args, context, result))))

        def run() -> Json:
            value = self.function(**self.bind(args, context, result))
            # A lambda or a plain wrapper around an async function has done nothing until this is awaited.
            return scrub_result(self.finish(submit(value).result() if inspect.isawaitable(value) else value))

        return submit(run_async()) if inspect.iscoroutinefunction(self.function) else in_thread(run)

    def lookup(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        if self.finder is None:
            raise LookupError(f"`{name_of(self.function)}` has no lookup")
        return self.finder.send(args, operation_id, result, origin)


@dataclass(frozen=True)
class _Tool(_Sender, ConvertingTool):
    spec: ToolSpec
    undoer: _Sender | None
    arguments: Arguments

    def convert(self, pinned: ToolSpec, args: Json) -> JsonObject:
        return converted(self.arguments, pinned, args)

    def taken_as(self, pinned: ToolSpec, name: str, value: Json) -> Json:
        return taken_as(self.arguments, pinned, name, value)


def tools_of(source: ModuleType | Iterable[Function], zone: tzinfo = UTC) -> list[Tool]:
    """The tools among a module's names, or those functions as tools. An effect's undo is no tool of its own."""
    if isinstance(source, ModuleType):
        functions = [value for value in vars(source).values() if mark_of(value)]
    else:
        functions = list(source)
    undos = [mark.undo for function in functions if (mark := mark_of(function))]
    tools: dict[str, Tool] = {}
    for function in dict.fromkeys(functions):
        if function in undos:
            continue
        try:
            if name_of(function) in tools:
                raise ToolError(f"two tools are named `{name_of(function)}`", "rename one of them")
            tools[name_of(function)] = _tool(function, zone)
        except ToolError as error:
            error.file, error.line = _place(function)
            raise
    return list(tools.values())


def place_of(tool: Tool) -> tuple[str | None, int | None]:
    """The file and line of a Python tool."""
    return _place(tool.function) if isinstance(tool, _Tool) else (None, None)


def _place(function: Function) -> tuple[str | None, int | None]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (None, None)


def _tool(function: Function, zone: tzinfo) -> _Tool:
    name, mark = name_of(function), mark_of(function)
    if mark is None:
        raise ToolError(f"`{name}` is not marked as a tool", "decorate it with @read or @effect")
    if not name.isidentifier():
        raise ToolError(f"a tool needs a name, and `{name}` is none", "define it with `def`")
    declared = _declarations(name, mark)
    arguments = Arguments(function)
    undoer, undo = (
        _undo(mark.undo, declared.timeout or DEFAULT_TIMEOUT, zone) if mark.undo is not None else (None, None)
    )
    spec = declared.spec(
        name,
        mark.kind,
        description=inspect.getdoc(function) or "",
        parameters=arguments.schema,
        returns=result_of(function),
        lookup=mark.lookup is not None,
        undo=undo,
        shows_defaults=any("default" in field for field in arguments.schema["properties"].values()),
        converts=arguments.changes,
        decimals=arguments.decimals,
        takes_context=arguments.takes_context,
    )

    def bind_exactly(args: JsonObject, context: Context, _result: Json) -> dict[str, Any]:
        refuse_masks(args)
        return arguments.bind(with_integers(spec, args), context)

    if mark.kind == "read":
        return _Tool(function, bind_exactly, as_json, None, spec, None, arguments)
    finish = partial(_receipt, declared, zone)
    return _Tool(_eager(function), bind_exactly, finish, _finder(mark.lookup, declared, zone), spec, undoer, arguments)


def _receipt(declared: Declarations, zone: tzinfo, value: object) -> Json:
    """A function often returns its service's answer as it is, and that may report a failure."""
    receipt = as_receipt(value)
    require_commit(receipt, declared.committed_when, zone=zone)
    return receipt


def _looked_up(declared: Declarations, zone: tzinfo, value: object) -> Json:
    receipt = found(value)
    if receipt is not None:
        require_commit(receipt, declared.committed_when, zone=zone)
    return receipt


def _declarations(name: str, mark: Mark) -> Declarations:
    for key, helper in (("lookup", mark.lookup), ("undo", mark.undo)):
        if helper is not None and not callable(helper):
            raise ToolError(f"`{key}` of `{name}` is not a function", f"pass the function itself: {key}=my_function")
    for key in ("changes", "sensitive"):
        if isinstance(text := mark.declared.get(key), str):
            raise ToolError(f"`{key}` of `{name}` must be a list", f'write {key}=["{text}"]')
    try:
        return Declarations(**mark.declared)
    except ValidationError as error:
        raise ToolError(f"a declaration of `{name}` is wrong: {problems(error)}") from error


def _undo(function: Function, timeout: float, zone: tzinfo) -> tuple[_Sender, Recovery]:
    name, mark = name_of(function), mark_of(function) or Mark("effect", {})
    if mark.kind == "read":
        raise ToolError(f"`{name}` is a read, so it can't be an undo", "remove its @read")
    declared = _declarations(name, mark)
    if mark.undo or declared.resource or declared.changes is not None or declared.predicts or declared.sensitive:
        raise ToolError(
            f"`{name}` is an undo, which declares only `idempotent`, `lookup`, `settle`, `timeout`, `committed_when`",
            "for it to be a tool as well, call it from a separate undo function",
        )
    check_expression(declared.committed_when, ("answer",), f"`committed_when` of `{name}`")
    function, bind = _eager(function), helper_binder(function, first="result")
    undoer = _Sender(function, bind, partial(_receipt, declared, zone), _finder(mark.lookup, declared, zone))
    return undoer, declared.recovery(lookup=mark.lookup is not None, timeout=timeout)


def _finder(function: Function | None, declared: Declarations, zone: tzinfo) -> _Sender | None:
    if function is None:
        return None
    if (mark := mark_of(function)) and mark.kind == "effect":
        raise ToolError(f"`{name_of(function)}` is an effect, so it can't be a lookup", "a lookup must change nothing")
    return _Sender(
        _eager(function), helper_binder(function, first="operation_id"), partial(_looked_up, declared, zone), None
    )


def _eager(function: Function) -> Function:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise ToolError(f"`{name_of(function)}` yields, so calling it does nothing", "return the result instead")
    return function

"""The one interface to every kind of tool."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import UserDict
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from remit.errors import RemitError
from remit.tools.context import NO_RUN, Origin

if TYPE_CHECKING:
    from concurrent.futures import Future

    from remit.expressions.usage import Usage
    from remit.model.base import Json, JsonObject
    from remit.model.decisions import Call
    from remit.model.tools import ToolSpec


class ToolError(RemitError):
    """A tool can't be loaded. Without a `file`, the place is entry `index` of `tools:` in remit.yaml."""

    exit_code = 3

    def __init__(self, message: str, help: str | None = None, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message, help=help)
        self.file = file
        self.line = line
        self.index = 0


class Sender(Protocol):
    """Both methods return at once, and the future ends only when the call has. An undo is given the `result`."""

    def send(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        """`Refused` in the future means that nothing happened. After any other exception, nobody knows."""

    def lookup(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        """The receipt of that operation, or None if the destination doesn't have it."""


class Tool(Sender, Protocol):
    @property
    def spec(self) -> ToolSpec: ...

    @property
    def undoer(self) -> Sender | None: ...


class Unpaged(NamedTuple):
    """An operation that seems to give one page of a list, where nothing says how to get the rest."""

    operation: str
    argument: str


class ServerTool(ABC):
    """What a server's tool has besides: its answer may be only part of what was asked for."""

    unpaged: Unpaged | None  # for a read, itself; for an effect, a lookup

    @abstractmethod
    def read_whole(self, args: JsonObject, usage: Usage) -> Future[Json]: ...


class ConvertingTool(ABC):
    """What a Python tool has besides: its annotations turn its arguments into other values."""

    @abstractmethod
    def convert(self, pinned: ToolSpec, args: Json) -> JsonObject: ...

    @abstractmethod
    def taken_as(self, pinned: ToolSpec, name: str, value: Json) -> Json: ...


class Offered(NamedTuple):
    """A tool that is built when it is first used, since a large service has hundreds."""

    is_effect: bool
    build: Callable[[], Tool]  # gives the same one each time, or raises ToolError


class Prepared(NamedTuple):
    call: Call  # to decide on, and to record with the decision
    args: JsonObject | None = None  # None where the gate will deny the call without looking at any fact
    notes: Mapping[str, Json] = {}  # for the `Context` of each ground


class Toolbox:
    """A project's tools by name."""

    def __init__(
        self,
        tools: Iterable[Tool],
        offered: Mapping[str, Offered] | None = None,
        *,
        on_close: Callable[[], object] | None = None,
    ) -> None:
        self.loaded = {tool.spec.name: tool for tool in tools}
        self._offered = dict(offered or {})
        self.specs: Mapping[str, ToolSpec] = _Specs(self.loaded | self._offered)
        self._on_close = on_close

    @property
    def effects(self) -> list[str]:
        loaded = [name for name, tool in self.loaded.items() if tool.spec.kind == "effect"]
        return loaded + [name for name, offered in self._offered.items() if offered.is_effect]

    def get(self, name: str) -> Tool | None:
        """None too for one that can't be built. `specs[name]` says why."""
        try:
            return self._offered[name].build() if name in self._offered else self.loaded.get(name)
        except ToolError:
            return None

    def convert(self, pinned: ToolSpec, args: Json) -> JsonObject:
        """Proposed arguments as the tool would get them: the one value that is gated, shown, recorded and sent.

        `pinned` is the contract's. Converting the result again changes nothing. Raises InvalidArguments.
        """
        from remit.gate.arguments import normalise, without_unknown  # importing a tools module should stay quick
        from remit.gate.changed_schemas import in_zone_of, misreading

        tool = self.loaded.get(pinned.name)
        if not isinstance(tool, ConvertingTool):
            return normalise(pinned, args)
        if tool.spec.parameters == pinned.parameters:
            return tool.convert(pinned, args)
        given = normalise(pinned, args)
        if misreading(tool.spec, pinned, given):
            return given  # this is another tool now, and the call will not be sent to it
        return normalise(pinned, without_unknown(pinned, tool.convert(in_zone_of(tool.spec, pinned), given)))

    def prepare(self, pinned: ToolSpec | None, call: Call) -> Prepared:
        """`convert`, for a call that is about to be decided."""
        from remit.gate import InvalidArguments, as_written

        if pinned is None:
            return Prepared(call)
        try:
            args = self.convert(pinned, call.args)
        except InvalidArguments as error:
            return Prepared(call, notes={"unfit": str(error)})
        return Prepared(call.model_copy(update={"args": args}), args, {"written": as_written(pinned, call.args, args)})

    def taken_as(self, pinned: ToolSpec, name: str, value: Json) -> Json:
        """What one argument would become, or the value itself."""
        tool = self.loaded.get(pinned.name)
        return tool.taken_as(pinned, name, value) if isinstance(tool, ConvertingTool) else value

    def read(self, name: str, args: JsonObject, usage: Usage = frozenset(), origin: Origin = NO_RUN) -> Json:
        """Read all of something and wait for it, at most for its timeout. `usage` is what the reader takes it for."""
        tool = self.get(name)
        if tool is None or tool.spec.kind != "read":
            raise LookupError(f"there is no read named `{name}`")
        future = tool.read_whole(args, usage) if isinstance(tool, ServerTool) else tool.send(args, "", None, origin)
        timeout = tool.spec.recovery.timeout
        try:
            future.exception(timeout)
        except TimeoutError:
            raise TimeoutError(f"`{name}` did not answer within {timeout:g} s") from None
        return future.result()

    def close(self) -> None:
        """End the connections to tool servers."""
        if self._on_close is not None:
            self._on_close()


class _Specs(UserDict[str, Any]):
    """Holds tools, and gives their specs. Listing the names builds nothing."""

    def __getitem__(self, name: str) -> ToolSpec:
        tool: Tool | Offered = self.data[name]
        return (tool.build() if isinstance(tool, Offered) else tool).spec

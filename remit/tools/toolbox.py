"""The one interface to every kind of tool."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Protocol

from remit.errors import RemitError

if TYPE_CHECKING:
    from concurrent.futures import Future

    from remit.model.base import Json, JsonObject
    from remit.model.tools import ToolSpec


class ToolError(RemitError):
    """A tool can't be loaded. Without a `file`, the place is entry `index` of `tools:` in remit.yaml."""

    exit_code = 3

    def __init__(
        self, message: str, help: str | None = None, file: str | None = None, line: int | None = None, index: int = 0
    ) -> None:
        super().__init__(message, help=help)
        self.file = file
        self.line = line
        self.index = index


class Sender(Protocol):
    """Both methods return at once, and the future ends only when the call has. An undo is given the `result`."""

    def send(self, args: JsonObject, operation_id: str, result: Json = None) -> Future[Json]:
        """`Refused` in the future means that nothing happened. After any other exception, nobody knows."""

    def lookup(self, args: JsonObject, operation_id: str, result: Json = None) -> Future[Json]:
        """The receipt of that operation, or None if the destination doesn't have it."""


class Tool(Sender, Protocol):
    @property
    def spec(self) -> ToolSpec: ...

    @property
    def undoer(self) -> Sender | None: ...


class Toolbox:
    """A project's tools by name."""

    def __init__(self, tools: Iterable[Tool], *, on_close: Callable[[], object] | None = None) -> None:
        self._tools: dict[str, Tool] = {}
        for tool in tools:
            if self._tools.setdefault(tool.spec.name, tool) is not tool:
                raise ToolError(f"two tools are named `{tool.spec.name}`", "rename one of them")
        self.specs = {name: tool.spec for name, tool in self._tools.items()}
        self._on_close = on_close

    def get(self, name: str) -> Tool | None:
        return self._tools.get(name)

    def read(self, name: str, args: JsonObject) -> Json:
        """Call a read and wait for it, at most for its timeout."""
        tool = self._tools.get(name)
        if tool is None or tool.spec.kind != "read":
            raise LookupError(f"there is no read named `{name}`")
        future = tool.send(args, "")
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

"""One entry of `tools:` in remit.yaml."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from remit.model.base import Value
from remit.tools.declarations import Declarations, Recoverable, Timeout


def _cel(value: Any) -> Any:
    """YAML reads `true` and `5` before CEL can."""
    return str(value).lower() if isinstance(value, bool | int | float) else value


Cel = Annotated[str, BeforeValidator(_cel)]
Text = Cel


class OtherCall(Value):
    """A call of another tool of the same source. `with` is CEL over `args`, `operation_id` and `result`."""

    call: str
    with_: dict[str, Cel] = Field(default={}, alias="with")


class Lookup(OtherCall):
    found: Cel | None = None  # CEL over `answer` as well, giving the receipt or null


class Undo(OtherCall, Recoverable):
    lookup: Lookup | None = None


class RemoteEffect(Declarations):
    lookup: Lookup | None = None
    undo: Undo | None = None
    operation_id: str | None = None  # the argument that Remit fills in with it
    refused_when: Cel | None = None  # CEL over `error`: true where that error means that nothing happened


class McpServer(Value):
    command: tuple[Text, ...] = ()
    env: dict[str, Text] = {}
    inherit: tuple[str, ...] = ()  # names or patterns of further environment variables to pass on
    url: str | None = None
    headers: dict[str, Text] = {}

    @property
    def name(self) -> str:
        return f"the MCP server `{self.url or ' '.join(self.command)}`"

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        if self.headers if self.command else self.env or self.inherit:
            raise ValueError("`env` and `inherit` go with `command`, and `headers` with `url`")
        return self


class OpenApiService(Value):
    spec: str
    url: str | None = None  # default: the document's first server
    headers: dict[str, Text] = {}


class ToolSource(Value):
    python: str | None = None
    mcp: McpServer | None = None
    openapi: OpenApiService | None = None
    reads: tuple[str, ...] = ()
    effects: dict[str, Annotated[RemoteEffect, BeforeValidator(lambda value: {} if value is None else value)]] = {}
    only: tuple[str, ...] | None = None  # the server's tools to take, where not all
    prefix: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]*$")] = ""
    timeout: Timeout | None = None  # for each tool that declares none

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if [self.python, self.mcp, self.openapi].count(None) != 2:
            raise ValueError("give exactly one of `python`, `mcp` and `openapi`")
        if self.python is not None and (extra := sorted(self.model_fields_set - {"python", "mcp", "openapi"})):
            raise ValueError(f"`{extra[0]}` is for MCP and OpenAPI tools; Python tools use @read and @effect")
        if both := sorted(set(self.reads) & set(self.effects)):
            raise ValueError(f"`{both[0]}` is under both `reads` and `effects`")
        return self

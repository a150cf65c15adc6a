"""One entry of `tools:` in remit.yaml."""

import os
import re
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from remit.errors import Refused
from remit.model.base import Value
from remit.model.oauth import OAuth
from remit.tools.clear_text import may_carry_secrets
from remit.tools.credentials import Use, in_use, oauth_uses
from remit.tools.declarations import Declarations, Recoverable, Timeout

SOURCES = ("python", "mcp", "openapi", "agent")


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
    committed_when: Cel | None = None
    refused_when: Cel | None = None  # CEL over `error`: true where that error means that nothing happened


class Pages(Value):
    """CEL over `answer`, `args` and `headers`. A `Link` to the next page is followed with or without these."""

    items: Cel | None = None
    next: Cel | None = None  # the arguments to change for the next page, or null


def _pages(value: Any) -> Any:
    if not isinstance(value, dict | Pages) and value not in ("link", "none"):
        raise ValueError("write `link`, `none`, or `items` and `next`")
    return {} if value in ("link", "none") else value


class Server(Value):
    """What is said of any that is reached over HTTP."""

    url: str | None = None
    headers: dict[str, Text] = {}
    oauth: OAuth | None = None

    @property
    def uses(self) -> list[Use]:
        """The settings that may hold a credential."""
        headers = [Use("field", value, name) for name, value in self.headers.items()]
        return [Use("address", self.url or ""), *headers, *oauth_uses(self.oauth)]

    def check_route(self, address: str, url: str) -> bool:
        """Whether a call to `url`, made from the setting `address`, has a credential. Refuses one in clear text."""
        uses = [Use("address", address), Use("address", url), *(use for use in self.uses if use.kind != "address")]
        has_credential = any(in_use(use, os.environ) for use in uses)
        if has_credential and not may_carry_secrets(url):
            raise Refused("credentials are sent only to an https address, or to an http one on this machine")
        return has_credential

    @model_validator(mode="after")
    def _one_credential(self) -> Self:
        if self.oauth and any(name.lower() == "authorization" for name in self.headers):
            raise ValueError("give either `oauth` or an `Authorization` header")
        return self


class McpServer(Server):
    command: tuple[Text, ...] = ()
    env: dict[str, Text] = {}
    inherit: tuple[str, ...] = ()  # names or patterns of further environment variables to pass on

    @property
    def uses(self) -> list[Use]:
        uses = [*super().uses, *(Use("field", value, name) for name, value in self.env.items())]
        for before, argument in pairwise(("", *self.command)):
            lead, variable, _ = argument.partition("${")
            if variable:  # as in `--token ${A}`, `--token=${A}` and `Authorization: ${A}`
                uses.append(Use("argument", argument, lead or (before if before.startswith("-") else "")))
        return uses

    @property
    def name(self) -> str:
        return f"the MCP server `{self.url or ' '.join(self.command)}`"

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        if (self.headers or self.oauth) if self.command else self.env or self.inherit:
            raise ValueError("`env` and `inherit` go with `command`, and `headers` and `oauth` with `url`")
        return self


class OpenApiService(Server):
    spec: str
    servers: dict[str, str] = {}  # an operation's own server, as the document gives it -> where that really is

    @property
    def uses(self) -> list[Use]:
        return [*super().uses, *(Use("address", address) for address in self.servers.values())]


class ToolSource(Value):
    python: str | None = None
    mcp: McpServer | None = None
    openapi: OpenApiService | None = None
    agent: str | None = None  # MODULE:OBJECT
    reads: tuple[str, ...] = ()
    effects: dict[str, Annotated[RemoteEffect, BeforeValidator(lambda value: {} if value is None else value)]] = {}
    pages: dict[str, Annotated[Pages, BeforeValidator(_pages)]] = {}
    only: tuple[str, ...] | None = None  # the server's tools to take, where not all
    prefix: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]*$")] = ""
    timeout: Timeout | None = None  # for each tool that declares none

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in SOURCES) != 1:
            raise ValueError("give exactly one of `python`, `mcp`, `openapi` and `agent`")
        if self.agent is not None and not re.fullmatch(r"[^:]+:\w+", self.agent):
            raise ValueError("write `agent: MODULE:OBJECT`, like `agent: support:toolset`")
        if self.agent is not None and (extra := sorted(self.model_fields_set & {"prefix", "pages"})):
            raise ValueError(f"`{extra[0]}` is for MCP and OpenAPI tools; an agent's are called as they are")
        if self.python is not None and (extra := sorted(self.model_fields_set - set(SOURCES))):
            raise ValueError(f"`{extra[0]}` is for MCP and OpenAPI tools; Python tools use @read and @effect")
        if both := sorted(set(self.reads) & set(self.effects)):
            raise ValueError(f"`{both[0]}` is under both `reads` and `effects`")
        return self

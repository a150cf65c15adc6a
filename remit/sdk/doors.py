"""The two ways by which a session reaches Remit: the project's own ledger, or the HTTP API."""

from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Protocol, TypeVar

import httpx
from pydantic import BaseModel, TypeAdapter, ValidationError

from remit.client.backend import Backend
from remit.errors import NotAllowed, NotFound, RemitError, Unreachable, UsageError
from remit.model.base import Json, JsonObject
from remit.model.decisions import Done
from remit.model.session import Answer, CallReply, CallReport, CallRequest, Mode, RunStatus, Terms
from remit.service import runs, sessions
from remit.service.caller import Caller
from remit.tools.agent import AgentTool
from remit.tools.clear_text import may_carry_secrets
from remit.tools.loop import on_thread
from remit.tools.results import outline

T = TypeVar("T")
Function = Callable[[JsonObject], Awaitable[object]]
PATH = "/api/session"
TIMEOUT = httpx.Timeout(600, connect=5)  # seconds; a tool that Remit holds may take long
TOO_LARGE = 413
ERRORS: dict[int, type[RemitError]] = {
    401: NotAllowed,
    403: NotAllowed,
    404: NotFound,
    TOO_LARGE: UsageError,
    422: UsageError,
}


class Door(Protocol):
    """Its methods may be called on any thread's event loop."""

    async def open(self) -> Terms: ...
    async def launch(self) -> None: ...
    async def call(self, request: CallRequest) -> CallReply: ...
    async def report(self, report: CallReport) -> Answer | None: ...
    async def finish(self, done: Done) -> RunStatus | None: ...
    async def status(self) -> RunStatus: ...
    async def view(self, status: RunStatus) -> BaseModel: ...
    async def function(self, tool: str) -> Function | None: ...
    def close(self) -> None: ...


class LedgerDoor:
    def __init__(
        self,
        backend: Backend,
        bring_worker: Callable[[str], Awaitable[None]],
        start: tuple[str | Path, Mapping[str, Json] | None, str, Mode],
        by: str | None,
    ) -> None:
        """`start` is the spec, the inputs, the run's id and the mode."""
        self._backend, self._bring_worker, self._start, self._by = backend, bring_worker, start, by

    @cached_property
    def _operator(self) -> Caller:
        return self._backend.operator("python", self._by)

    @cached_property
    def _agent(self) -> Caller:
        return self._backend.agent(self._start[2], self._operator.actor.name, "python")

    async def open(self) -> Terms:
        await sessions.open_run(await on_thread(lambda: self._operator), *self._start)
        return await on_thread(sessions.terms, self._agent)

    async def launch(self) -> None:
        await sessions.launch(self._agent)
        await self._bring_worker(self._start[2])

    async def call(self, request: CallRequest) -> CallReply:
        return await sessions.call(self._agent, request)

    async def report(self, report: CallReport) -> Answer | None:
        return await sessions.report(self._agent, report)

    async def finish(self, done: Done) -> RunStatus | None:
        return await sessions.finish(self._agent, done)

    async def status(self) -> RunStatus:
        return await sessions.status(self._agent)

    async def view(self, status: RunStatus) -> BaseModel:
        return await on_thread(runs.get, self._operator, status.id)

    async def function(self, tool: str) -> Function | None:
        """The agent's own, as remit.yaml names it, unless it needs its framework's context."""
        found = self._backend.project.tools.get(tool)
        return found.function.call if isinstance(found, AgentTool) else None

    def close(self) -> None:
        pass


class HttpDoor:
    def __init__(self, url: str, token: str) -> None:
        if not str(url).startswith(("http://", "https://")) or not may_carry_secrets(url):
            raise UsageError("a token is sent only to an https address, or to an http one on this machine")
        if not (isinstance(token, str) and token.isascii() and token.strip().isprintable() and token.strip()):
            raise UsageError("that is not a token", help="get one from `POST /api/runs/RUN/token`")
        self._url = url.rstrip("/").removesuffix(PATH) + PATH
        self._http = httpx.Client(headers={"authorization": f"Bearer {token.strip()}"}, timeout=TIMEOUT)

    async def open(self) -> Terms:
        return await self._ask(_TERMS, "GET", "")

    async def launch(self) -> None:
        pass

    async def call(self, request: CallRequest) -> CallReply:
        return await self._ask(_REPLY, "POST", "/calls", request)

    async def report(self, report: CallReport) -> Answer | None:
        try:
            return await self._ask(_ANSWER, "POST", "/receipts", report)
        except UsageError:  # that it happened matters more than all that it returned
            return await self._ask(
                _ANSWER, "POST", "/receipts", report.model_copy(update={"result": outline(report.result)})
            )

    async def finish(self, done: Done) -> RunStatus | None:
        return await self._ask(_FINISHED, "POST", "/finish", done)

    async def status(self) -> RunStatus:
        return await self._ask(_STATUS, "GET", "/status")

    async def view(self, status: RunStatus) -> BaseModel:
        return status

    async def function(self, tool: str) -> Function | None:
        return None

    def close(self) -> None:
        self._http.close()

    async def _ask(self, shape: TypeAdapter[T], method: str, path: str, body: BaseModel | None = None) -> T:
        def send() -> httpx.Response:
            return self._http.request(method, self._url + path, json=body and body.model_dump(mode="json"))

        try:
            response = await on_thread(send)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unreachable(f"Remit does not answer at {self._url}: {error or type(error).__name__}") from error
        try:
            if response.is_success:
                return shape.validate_json(response.content)
            problem = _Problem.model_validate_json(response.content)
        except ValidationError:
            why = "as the call is too large" if response.status_code == TOO_LARGE else "and not as Remit does"
            problem = _Problem(error=f"{self._url} answered {response.status_code}, {why}")
        raise ERRORS.get(response.status_code, Unreachable)(problem.error, help=problem.help)


class _Problem(BaseModel):
    error: str
    help: str | None = None


_TERMS, _STATUS = TypeAdapter(Terms), TypeAdapter(RunStatus)
_REPLY: TypeAdapter[CallReply] = TypeAdapter(CallReply)
_ANSWER: TypeAdapter[Answer | None] = TypeAdapter(Answer | None)
_FINISHED: TypeAdapter[RunStatus | None] = TypeAdapter(RunStatus | None)

"""One call of a server's operation: a read of all its pages, or an effect that its answer must confirm."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import NamedTuple

from remit.errors import Refused
from remit.expressions import evaluate, parse
from remit.expressions.usage import UNUSED, Usage, usage_of
from remit.gate import with_defaults, with_integers
from remit.model.base import Json, JsonObject
from remit.model.tools import ToolSpec
from remit.tools.answers import Answer, ServerError, may_report_failure, require_commit, require_data
from remit.tools.config import Pages, RemoteEffect
from remit.tools.pages import read_all
from remit.tools.results import Room, TooLarge, as_json, as_receipt
from remit.tools.secrets import refuse_masks, scrub, scrub_result

# An effect is listened to for this long past its timeout, since a late answer still settles what happened.
LATE_ANSWER_SECONDS = 600
NO_RESEND = 365 * 86400  # seconds: longer than any run waits to try again, so a person is asked


class Attempt(NamedTuple):
    args: JsonObject
    operation_id: str | None  # None: a read
    timeout: float
    usage: Usage = UNUSED
    listed: bool = False  # remit.yaml says that its answer is a list
    link: str | None = None  # of a further page


@dataclass(frozen=True)
class Operation:
    name: str
    description: str
    parameters: JsonObject
    returns: JsonObject | None
    call: Callable[[Attempt], Awaitable[Answer]]
    paged_by: str | None = None  # the argument that it pages by, unless it is known to give links


@dataclass(frozen=True)
class RemoteCall:
    operation: Operation
    declared: RemoteEffect | None  # None: a read
    pages: Pages | None
    timeout: float
    zone: tzinfo  # the project's

    async def send(self, args: JsonObject, operation_id: str, usage: Usage = UNUSED) -> Json:
        """As an executor's call: a read of one page is no error."""
        refuse_masks(args)
        if self.declared is None:
            return await self._guarded(self._read(args, usage, whole=False, raw=False), args)
        if self.declared.operation_id:
            args = args | {self.declared.operation_id: operation_id}
        return await self._guarded(self._effect(self.declared, args, operation_id, usage), args)

    async def read_whole(self, args: JsonObject, usage: Usage, *, raw: bool = False) -> Json:
        """With `raw`, an answer that reports a failure is for the caller to interpret."""
        refuse_masks(args)
        return await self._guarded(self._read(args, usage, whole=True, raw=raw), args)

    @cached_property
    def _schema(self) -> ToolSpec:
        return ToolSpec(name=self.operation.name, kind="read", parameters=self.operation.parameters)

    async def _effect(self, declared: RemoteEffect, args: JsonObject, operation_id: str, usage: Usage) -> Json:
        usage |= usage_in("answer", declared.committed_when)
        attempt = Attempt(with_integers(self._schema, args), operation_id, self.timeout, usage)
        answer = await self.operation.call(attempt)
        receipt = as_receipt(answer.value)
        if isinstance(answer.value, bytes) and (declared.committed_when or may_report_failure(answer.value)):
            message = f"its answer is not text, so it can't be read for whether it happened: {receipt}"
            raise ServerError(message, retry_after=NO_RESEND if declared.idempotent else None)
        for part in [receipt, *(map(as_receipt, answer.parts) if declared.committed_when is None else ())]:
            require_commit(part, declared.committed_when, answer.headers, zone=self.zone)
        return receipt

    async def _read(self, args: JsonObject, usage: Usage, *, whole: bool, raw: bool) -> Json:
        pages = self.pages or Pages()
        is_the_list = pages.items in (None, "answer")  # so that the reader's usage is of the answer itself
        usage = (usage if is_the_list else UNUSED) | usage_in("answer", pages.items, pages.next)
        listed = self.pages is not None and is_the_list and "object" not in usage
        room = Room.for_a_result()  # for all its pages

        async def fetch(args: JsonObject, link: str | None) -> Answer:
            attempt = Attempt(with_integers(self._schema, args), None, self.timeout, usage, listed, link)
            answer = await self.operation.call(attempt)
            try:
                answer = answer._replace(value=as_json(answer.value, room))
            except TooLarge as error:
                raise ServerError(f"{error}; narrow it") from None
            if not raw:
                require_data(answer.value, self.operation.returns, answer.headers)
            return answer

        async with asyncio.timeout(self.timeout):
            defaults = with_defaults(self._schema, args)
            return await read_all(fetch, args, self.pages, whole=whole, defaults=defaults, zone=self.zone)

    async def _guarded(self, work: Awaitable[Json], args: JsonObject) -> Json:
        """Tells a refusal from an unknown outcome, and keeps secrets out of both."""
        try:
            return scrub_result(await work)
        except Refused as error:
            raise Refused(_message(error), retry_after=error.retry_after) from None
        except ServerError as error:
            refused = is_refusal(self.declared, _message(error), with_defaults(self._schema, args), self.zone)
            raise (Refused if refused else ServerError)(_message(error), retry_after=error.retry_after) from None
        except Exception as error:  # noqa: BLE001 - raised again without its secrets
            kind = TimeoutError if isinstance(error, TimeoutError) else ConnectionError
            raise kind(f"`{self.operation.name}` gave no answer: {_message(error)}") from None


def is_refusal(declared: RemoteEffect | None, error: str, args: JsonObject, zone: tzinfo) -> bool:
    test = declared and declared.refused_when
    return bool(test and evaluate(test, {"error": error, "args": args}, zone) is True)


def usage_in(name: str, *sources: str | None) -> Usage:
    return usage_of(name, [parse(source) for source in sources if source])


def _message(error: BaseException) -> str:
    # Scrubbed before it is cut, or the cut could leave half a secret.
    return str(as_json(scrub(str(error) or type(error).__name__)[:2000]))

"""Making a call of the agent's own tool, in its process, and saying how that went."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from remit.errors import Refused
from remit.model.base import Json, JsonObject
from remit.model.session import Answer, CallReport, Permit
from remit.sdk.doors import Function
from remit.tools.results import as_receipt

Ending = Literal["raised", "refused", "unmade"]
LONGEST_ERROR = 5000


class OwnCall:
    """A framework's guard says how its tools are called, and what their errors mean."""

    @property
    def can_be_cancelled(self) -> bool:
        """Not if it runs on a thread."""
        raise NotImplementedError

    async def make(self, permit: Permit | None) -> Any:
        """With no permit, or one that is `as_asked`, just as the agent would have."""
        raise NotImplementedError

    def result(self, value: Any) -> Any:
        """What the tool returned, without the framework's wrapping."""
        return value

    def ending(self, error: BaseException) -> Ending:
        return "refused" if isinstance(error, Refused) else "raised"

    def report(self, permit: Permit, value: Any, error: BaseException | None) -> CallReport:
        sent = {"operation": permit.operation, "attempt": permit.attempt}
        if error is None:
            return CallReport(**sent, outcome="returned", result=_receipt(self.result(value)))
        ending = self.ending(error)
        text = f"{type(error).__name__}: {error}" if ending == "raised" or not str(error) else str(error)
        # A thread goes on when whoever waited for it is cancelled.
        is_over = isinstance(error, Exception) and not is_timeout(error)
        return CallReport(**sent, outcome=ending, error=as_receipt(text[:LONGEST_ERROR])[:LONGEST_ERROR], ended=is_over)


@dataclass
class Outcome:
    answer: Answer
    has_run: bool = False  # here and now, so that `value` or `error` is the tool's own
    value: Any = None
    error: Exception | None = None
    note: str = ""  # for the model, if a person edited the call


class FunctionCall(OwnCall):
    def __init__(self, function: Function, args: JsonObject, *, is_async: bool) -> None:
        self._function, self._args, self._is_async = function, args, is_async

    @property
    def can_be_cancelled(self) -> bool:
        return self._is_async

    async def make(self, permit: Permit | None) -> Any:
        return await self._function(self._args if permit is None else permit.args)


async def by_name(function: Callable[..., Any], args: JsonObject) -> Any:
    try:
        inspect.signature(function).bind(**args)
    except TypeError as error:
        raise Refused(f"its function does not take these arguments: {error}") from None
    except ValueError:  # it has no signature to read
        pass
    is_async = inspect.iscoroutinefunction(function)
    value = function(**args) if is_async else await asyncio.to_thread(function, **args)
    return await value if inspect.isawaitable(value) else value


def as_known(report: CallReport) -> Answer:
    if report.outcome == "returned":
        return Answer(status="ok", result=report.result)
    return Answer(status="unknown" if report.outcome == "raised" else "failed", message=report.error or "")


@contextmanager
def under_way(calls: set[Future[None]]) -> Iterator[None]:
    """Meanwhile `calls` holds a future, for others to wait on."""
    calls.add(over := Future[None]())
    try:
        yield
    finally:
        calls.remove(over)
        over.set_result(None)


def is_deliberate(error: BaseException) -> bool:
    """Whether a tool's "try again" is its own verdict, and not its way of passing on a fault such as a lost reply."""
    cause = error.__cause__ or error.__context__
    return cause is None or isinstance(cause, LookupError | Refused) or type(cause) is ValueError


def is_timeout(error: BaseException) -> bool:
    return isinstance(error.__context__, TimeoutError) and isinstance(
        error.__context__.__context__, asyncio.CancelledError
    )


def _receipt(value: Any) -> Json:
    """Reading a stream would take it from the agent."""
    return as_receipt(repr(value) if isinstance(value, Iterator | AsyncIterator) else value)

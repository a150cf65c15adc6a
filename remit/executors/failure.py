"""Why a model gave no answer that can be used. Light to import."""

from collections.abc import Callable
from typing import TypeVar

from remit.errors import Unreachable
from remit.model.turns import ModelUse

T = TypeVar("T")
MOST_UNUSABLE = 3  # replies in a row


class ModelFailure(Unreachable):
    """The message holds no secret. Nothing has been retried: whoever called decides that."""

    def __init__(
        self, message: str, retryable: bool, *, retry_after: float | None = None, use: ModelUse | None = None
    ) -> None:
        super().__init__(message)
        self.retryable = retryable
        self.retry_after = retry_after  # seconds, where the provider asked for a pause
        self.use = use  # where there was a reply, which counts though nothing is done with it


class UnusableReply(ModelFailure):
    """Only worth asking again if the model is told of the `fault`, which is worded to follow "the reply"."""

    def __init__(self, fault: str, use: ModelUse, *, advice: str = "", refused: bool = False) -> None:
        super().__init__(f"the reply of {use.model} {fault}{advice and f'; {advice}'}", retryable=False, use=use)
        self.fault = fault
        self.refused = refused


def until_usable(ask: Callable[[str | None], T], count: Callable[[ModelUse], None]) -> T:
    """For callers outside a run. `ask` gets the last reply's fault, and `count` the use of each reply that is lost."""
    faults: list[str] = []
    while True:
        try:
            return ask(faults[-1] if faults else None)
        except ModelFailure as failure:
            if failure.use is not None:
                count(failure.use)
            if not isinstance(failure, UnusableReply) or len(faults) + 1 >= MOST_UNUSABLE:
                raise
            faults.append(failure.fault)

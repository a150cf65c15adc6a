"""Why a model gave no answer. Light to import."""

from remit.errors import Unreachable


class ModelFailure(Unreachable):
    """The message holds no secret. Nothing has been retried: whoever called decides that."""

    def __init__(self, message: str, retryable: bool, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retryable = retryable
        self.retry_after = retry_after  # seconds, where the provider asked for a pause

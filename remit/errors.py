"""The errors that Remit explains to a person, each with its exit code."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from remit.model.diagnostics import Diagnostic


class CallError(Exception):
    """A tool's call failed. `retry_after` is how many seconds its service asked to be left alone for."""

    def __init__(self, *args: object, retry_after: float | None = None) -> None:
        super().__init__(*args)
        self.retry_after = retry_after


class Refused(CallError):
    """Raised by a tool to say that it certainly did nothing."""


def pause_asked(error: BaseException) -> float | None:
    """Seconds, where a failed call's service asked for a pause."""
    return error.retry_after if isinstance(error, CallError) else None


class RemitError(Exception):
    """A failure with a message for a person and, where there is one, the way out."""

    exit_code = 1

    def __init__(self, message: str, *, help: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.help = help


class NotAllowed(RemitError):
    """The request was understood and refused."""


class AlreadyClosed(NotAllowed):
    """The request to decide was closed first."""


class UsageError(RemitError):
    """Wrong arguments or inputs."""

    exit_code = 2


class NotFound(UsageError):
    """No run, request or spec has that name."""


class RunArchived(NotFound):
    """The run has been moved from the ledger to a file."""


class IdTaken(UsageError):
    """Another run has that id."""


class NotReady(UsageError):
    """A run was not made, since one of its preconditions does not hold."""


class InvalidProject(RemitError):
    """A spec, remit.yaml or a tools module is broken."""

    exit_code = 3

    def __init__(self, diagnostics: Sequence["Diagnostic"]) -> None:
        super().__init__("\n".join(str(diagnostic) for diagnostic in diagnostics))
        self.diagnostics = tuple(diagnostics)


class Unreachable(RemitError):
    """Temporal, the database, a tool's server or a model's provider does not answer."""

    exit_code = 5


class BadSignature(RemitError):
    """Of a webhook."""

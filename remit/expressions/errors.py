"""The two ways in which an expression goes wrong: when it is compiled, and when it is evaluated."""

from dataclasses import dataclass


class ExpressionError(Exception):
    """A mistake in an expression's text."""

    def __init__(self, message: str, help: str) -> None:
        super().__init__(message)
        self.message = message
        self.help = help


@dataclass(frozen=True)
class Failure:
    """An evaluation error, as a value. Its reason quotes the expression and never the data."""

    reason: str


class Fault(Exception):
    """A `Failure` on its way out of an evaluation."""

    @property
    def steps(self) -> int:
        """What it cost to put into words, for whoever carries on past it to pay."""
        return 20 + len(str(self))


class UnknownFact(Fault):
    """The expression used a fact that is unread, unreadable or stale."""


class TooMuchWork(Exception):
    """The budget is spent. Not a `Fault`, so that no enclosing loop carries on past it."""


class Misfit(Exception):
    """An operator or function can't use its values. Whoever called it adds the place and raises a `Fault`."""

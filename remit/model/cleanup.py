"""The part of a run's progress that says what its `Whatever happens:` has yet to do."""

from typing import Literal

from remit.model.base import JsonObject, Part
from remit.model.failure import RunFailure
from remit.model.place import Place

Cancel = Literal["stop", "undo"] | None


class CleanUp(Part):
    inputs: JsonObject | None = None  # those that it reads, as the work used them; None until the run has entered
    began: float | None = None  # a later attempt keeps this, unless the run has made more effects in between
    ended: float | None = None
    left: Place | None = None  # while it is running: where the run was
    escalation: RunFailure | None = None  # what is put to a person once it has ended
    cancel: Cancel = None  # that came while it was running
    given_up: list[str] = []  # why each step was, that was
    changes: list[str] = []  # of its effects, until the run has worked out what they may have taken back
    # These are kept by a run that a clean-up has started too.
    failing_since: float | None = None
    request: str | None = None  # that says that it is overdue

    @property
    def is_running(self) -> bool:
        return self.left is not None

    def arm(self, inputs: JsonObject) -> None:
        self.inputs = inputs

    def disarm(self) -> None:
        """It has been done for these inputs, and others take their place."""
        self.inputs, self.began, self.ended = None, None, None

    def begin(self, now: float, left: Place, escalation: RunFailure | None, *, afresh: bool) -> None:
        self.began, self.ended = now if afresh else self.began, None
        self.left, self.escalation, self.given_up = left, escalation, []

    def end(self, now: float, changes: list[str]) -> None:
        self.ended, self.changes, self.left, self.escalation = now, changes, None, None

    def put_off_cancel(self, cancel: Cancel) -> None:
        self.cancel = "undo" if self.cancel == "undo" else cancel or self.cancel

    def take_cancel(self, newer: Cancel) -> Cancel:
        self.put_off_cancel(newer)
        wanted, self.cancel = self.cancel, None
        return wanted

    def give_up(self, reason: str) -> None:
        self.given_up = [*self.given_up, reason]

    def settle(self) -> None:
        self.changes = []

    def note_failure(self, now: float) -> float:
        """For how long it has been failing."""
        self.failing_since = self.failing_since or now
        return now - self.failing_since

    def note_overdue(self, request: str) -> None:
        self.request = request

    def recover(self) -> None:
        self.failing_since, self.request = None, None

    def for_next_try(self) -> "CleanUp":
        ended = None if self.given_up else self.ended
        return CleanUp(inputs=self.inputs, began=self.began, ended=ended, changes=self.changes)

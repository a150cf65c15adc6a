"""The parts of remit.yaml that configure a deployment rather than a contract."""

from pathlib import PurePath
from typing import Literal

from pydantic import Field

from remit.model.base import Value
from remit.model.calendar import Calendar
from remit.model.durations import Duration, ends
from remit.model.notifications import Address, Notifications
from remit.model.triggers import Trigger

IncidentKind = Literal[
    "forbidden action",
    "broken invariant",
    "duplicate",
    "failed undo",
    "unattended handoff",
    "long wait",
    "overdue clean-up",
    "late run",
]


class Role(Value):
    members: tuple[str, ...] = ()
    respond_within: Duration | None = None  # after which `fallback` may decide too
    fallback: str | None = None
    queue_limit: int | None = None  # open requests, past which new runs wait
    email: tuple[Address, ...] = ()

    def is_late(self, asked_at: float, now: float) -> bool:
        return self.respond_within is not None and now > ends(self.respond_within, asked_at)


class Publishing(Value):
    approver: str


class ModelSettings(Value):
    timeout: float = Field(default=600, gt=0)  # seconds, for one request
    max_output_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0, le=2)


class Settings(Value):
    roles: dict[str, Role] = {}
    people: tuple[str, ...] = ()  # asked as roles are, but each run's facts say who they are
    timezone: str = "UTC"
    calendar: Calendar = Calendar()
    trust_signals: bool = False
    judge: str | None = None  # PROVIDER:NAME, for goals judged by a model
    models: dict[str, ModelSettings] = {}  # by PROVIDER:NAME
    lease_wait: float = 300  # seconds
    rules: str | None = None  # the path of the organisation's rules, from the project's folder
    publishing: Publishing | None = None
    suspend_on: tuple[IncidentKind, ...] = ()  # kinds of incident that suspend their spec
    may_wake: tuple[str, ...] = ()  # names that may wake any run, and need no role for it
    notifications: Notifications | None = None
    triggers: dict[str, Trigger] = {}

    @property
    def askable(self) -> list[str]:
        return [*self.roles, *self.people]

    def triggers_of(self, spec: str) -> dict[str, Trigger]:
        """Those that start it."""
        starting = ((name, one, PurePath(one.spec or "").name) for name, one in self.triggers.items())
        return {name: one for name, one, named in starting if named.removesuffix(".spec") == spec}

    def members(self, role: str) -> tuple[str, ...]:
        return self.roles[role].members if role in self.roles else ()

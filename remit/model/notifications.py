"""Where notifications go, and what one says."""

import re
from operator import not_
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from remit.model.base import Value
from remit.model.oauth import OAuth

Event = Literal["request", "reminder", "incident", "handoff", "ended"]


def is_address(text: str) -> bool:
    return bool(re.fullmatch(r"[\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z0-9.-]+", text, re.ASCII))


def _address(text: str) -> str:
    if not is_address(text):
        raise ValueError("write one address, in ASCII and without a name, like `finance@example.com`")
    return text


def _variable(text: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", text):
        raise ValueError("give the name of an environment variable, like `CHAT_WEBHOOK_URL`, and not its value")
    return text


Address = Annotated[str, AfterValidator(_address)]
Variable = Annotated[str, AfterValidator(_variable)]


class Email(Value):
    host: str = Field(min_length=1)
    port: int | None = Field(default=None, ge=1, le=65535)  # None: the usual one for `security`
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: Address
    operators: tuple[Address, ...] = ()  # for what no role's `email` covers
    people: dict[str, Address] = {}  # by name, to tell them how their runs ended
    oauth: OAuth | None = None  # to sign in with, in place of a password
    events: tuple[Event, ...] = get_args(Event)


class Webhook(Value):
    url_env: Variable  # a chat service's address is itself a secret
    secret_env: Variable
    roles: tuple[str, ...] | None = None  # None: everything, whoever it is for
    events: tuple[Event, ...] = get_args(Event)


class Notifications(Value):
    email: Email | None = None
    webhooks: dict[str, Webhook] = {}

    @model_validator(mode="after")
    def _go_somewhere(self) -> Self:
        if self.email is None and not self.webhooks:
            raise ValueError("give it `email` or `webhooks`, or remove it")
        return self


class NotificationBody(Value):
    """Names and ids only. Reasons and questions can quote facts, arguments and executors, so they stay in Remit."""

    event: Event
    about: str  # the id of the request, incident or run
    kind: str  # of the request or incident, or the run's exit; `handoff` in a reminder of one
    spec: str
    run: str | None = None
    tool: str | None = None
    role: str | None = None  # who is told; None: the operators, unless it is for a `person`
    person: str | None = None  # who started the run that has ended
    people: tuple[str, ...] = Field(default=(), exclude_if=not_)  # told by name: whom a fact names, and stand-ins
    overdue_role: str | None = None  # of a reminder: who has not answered
    deadline: float | None = None
    since: float | None = None  # when a handoff came to whoever has it
    verification: str | None = None  # of a run that completed
    observed: bool = Field(default=False, exclude_if=not_)  # nothing was enforced on the run's agent
    # Of a request: its top run, that run's spec's title, and the highest risk on the way there.
    top_run: str | None = None
    subject: str | None = None
    risk: str | None = None

    @property
    def is_of_handoff(self) -> bool:
        return "handoff" in (self.event, self.kind)

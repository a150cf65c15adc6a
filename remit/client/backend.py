"""An open project: its files, its ledger and its Temporal server. Each door has one, and makes callers from it."""

import logging
from collections.abc import Awaitable, Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from remit.model.people import Actor
from remit.project import Project
from remit.runtime.core.dependencies import Dependencies
from remit.service.caller import Caller

if TYPE_CHECKING:
    from remit.client.connection import Connection
    from remit.sdk.client import Client

log = logging.getLogger(__name__)


class Backend:
    needs_worker = True
    has_worker = False
    dismiss_worker: Callable[[], Awaitable[None]] | None = None  # one that a session has brought

    def __init__(
        self, folder: str | Path, announce: Callable[[str], None] = log.info, *, even_if_broken: bool = False
    ) -> None:
        self._first = Project(Project.root_of(folder)) if even_if_broken else Project.find(folder)
        self._announce = announce

    @cached_property
    def deps(self) -> Dependencies:
        """Opened on first use, since an observed agent goes on without a ledger."""
        return Dependencies(self._first)

    @property
    def project(self) -> Project:
        return self.deps.project if "deps" in vars(self) else self._first

    @cached_property
    def connection(self) -> "Connection":
        from remit.client.connection import Connection  # what needs only the ledger starts sooner without the SDK

        return Connection(self.project.state_dir, self._announce)

    def operator(self, door: str, name: str | None = None) -> Caller:
        """Whoever opened the project. The name is their own claim."""
        return Caller(self.deps, lambda: self.connection, name, door, operator=True, direct=True)

    def signed_in(self, actor: Actor) -> Caller:
        return Caller(self.deps, lambda: self.connection, actor.name, actor.door, operator=actor.operator)

    def agent(self, run_id: str, person: str, door: str = "mcp") -> Caller:
        return Caller(self.deps, lambda: self.connection, person, door, agent_of=run_id)

    def trigger(self) -> Caller:
        """Nobody, until a signature has been checked."""
        return Caller(self.deps, lambda: self.connection, "trigger", "webhook")

    def close(self) -> None:
        self.project.close()
        if "deps" in vars(self):
            self.deps.ledger.close()


def backend_of(client: "Client") -> Backend:
    """For Remit's own worker, which shares the client's project."""
    return client._backend

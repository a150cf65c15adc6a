"""An open project: its files, its ledger and its Temporal server. Each door has one, and makes callers from it."""

import logging
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from remit.model.people import Actor
from remit.project import Project
from remit.runtime.core.dependencies import Dependencies
from remit.service.caller import Caller

if TYPE_CHECKING:
    from remit.client.connection import Connection

log = logging.getLogger(__name__)


class Backend:
    def __init__(
        self, folder: str | Path, announce: Callable[[str], None] = log.info, *, even_if_broken: bool = False
    ) -> None:
        self.deps = Dependencies(Project(Project.root_of(folder)) if even_if_broken else Project.find(folder))
        self._announce = announce

    @cached_property
    def connection(self) -> "Connection":
        from remit.client.connection import Connection  # what needs only the ledger starts sooner without the SDK

        return Connection(self.deps.project.state_dir, self._announce)

    def operator(self, door: str, name: str | None = None) -> Caller:
        """Whoever opened the project. The name is their own claim."""
        return Caller(self.deps, lambda: self.connection, name, door, operator=True, direct=True)

    def signed_in(self, actor: Actor) -> Caller:
        return Caller(self.deps, lambda: self.connection, actor.name, actor.door, operator=actor.operator)

    def agent(self, run_id: str, person: str) -> Caller:
        return Caller(self.deps, lambda: self.connection, person, "mcp", agent_of=run_id)

    def close(self) -> None:
        self.deps.project.close()
        self.deps.ledger.close()

"""The part of the Python door that governs specs. It writes only to the ledger, and so needs no server."""

import asyncio
import getpass
from pathlib import Path

from remit.governance import publication_views, publishing, suspending
from remit.governance.publication_views import PublicationView
from remit.ledger import incidents, suspensions
from remit.ledger.incidents import Incident
from remit.ledger.publications import SETTINGS, Publication
from remit.ledger.suspensions import Suspension
from remit.model.progress import Actor
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.published import known_spec
from remit.runtime.lifecycle.incidents import acknowledge

# A bare name is the claim of whoever can write the ledger, who is an operator. None is the account's own name.
Person = str | Actor | None


class Governing:
    deps: Dependencies
    _door: str

    async def publish(self, spec: str | Path, *, by: Person = None) -> PublicationView:
        """Makes the spec's file the active version, or opens the request under `waiting`."""
        return await self._shown(await asyncio.to_thread(publishing.publish, self.deps, spec, self._actor(by)))

    async def publish_settings(self, *, by: Person = None) -> PublicationView:
        return await self._shown(await asyncio.to_thread(publishing.publish_settings, self.deps, self._actor(by)))

    async def restore(self, spec: str, version: str, *, by: Person = None) -> PublicationView:
        restored = await asyncio.to_thread(publishing.restore, self.deps, spec, version, self._actor(by))
        return await self._shown(restored)

    async def retire(self, spec: str, *, reason: str = "", by: Person = None) -> PublicationView:
        retired = await asyncio.to_thread(publishing.retire, self.deps, spec, self._actor(by), reason)
        return await self._shown(retired)

    async def versions(self, spec: str | None = None) -> list[PublicationView]:
        """Newest first. With no spec, those of the settings."""
        name = SETTINGS if spec is None else await asyncio.to_thread(known_spec, self.deps, spec)
        return await asyncio.to_thread(publication_views.versions, self.deps, name)

    async def suspend(
        self,
        spec: str | None = None,
        *,
        tool: str | None = None,
        everything: bool = False,
        reason: str = "",
        by: Person = None,
    ) -> Suspension:
        scope = suspending.scope_of(spec, tool, everything)
        return await asyncio.to_thread(suspending.suspend, self.deps, scope, self._actor(by), reason)

    async def resume(
        self,
        spec: str | None = None,
        *,
        tool: str | None = None,
        everything: bool = False,
        reason: str = "",
        by: Person = None,
    ) -> list[Suspension]:
        """Returns the suspensions that remain."""
        scope = suspending.scope_of(spec, tool, everything)
        return await asyncio.to_thread(suspending.resume, self.deps, scope, self._actor(by), reason)

    async def suspensions(self) -> list[Suspension]:
        def read() -> list[Suspension]:
            with self.deps.ledger.reading() as db:
                return suspensions.in_force(db)

        return await asyncio.to_thread(read)

    async def incidents(self, *, spec: str | None = None, only_open: bool = True, limit: int = 50) -> list[Incident]:
        """Newest first."""

        def read() -> list[Incident]:
            name = spec and known_spec(self.deps, spec)
            with self.deps.ledger.reading() as db:
                return incidents.newest(db, spec=name, only_open=only_open, limit=limit)

        return await asyncio.to_thread(read)

    async def acknowledge(self, incident: str, *, note: str = "", by: Person = None) -> Incident:
        return await asyncio.to_thread(acknowledge, self.deps, incident, self._actor(by), note)

    async def _shown(self, publication: Publication) -> PublicationView:
        return await asyncio.to_thread(publication_views.shown, self.deps, publication)

    def _actor(self, by: Person) -> Actor:
        if isinstance(by, Actor):
            return by
        return Actor(name=getpass.getuser() if by is None else by, door=self._door, operator=True)

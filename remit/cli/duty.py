"""A worker that stays, as `remit worker` and `remit up` run it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from remit.cli.output import note, say
from remit.client import Client
from remit.client.schedules import offer_by_name
from remit.errors import InvalidProject
from remit.observability.moves import Observer
from remit.runtime.services import Services
from remit.worker import working


@asynccontextmanager
async def on_duty(client: Client, observers: Sequence[Observer] = ()) -> AsyncIterator[None]:
    names = await asyncio.to_thread(_offer_specs, client.services)
    async with working(client, observers=observers):
        specs = "1 spec" if len(names) == 1 else f"{len(names):,} specs"
        say(f"The worker is polling the queue {client.services.task_queue}, for {specs}.")
        if ui := client.connection.link():
            say(f"Temporal's Web UI: {ui.rstrip('/')}")
        yield


def _offer_specs(services: Services) -> list[str]:
    """One broken spec does not keep the others from running. Broken tools do."""
    services.tools  # noqa: B018  # loads them
    offered = []
    for name in services.project.spec_names():
        try:
            if offer_by_name(services, services.project.family_to_run(name)):
                offered.append(name)
        except InvalidProject as error:
            note(f"warning: `{name}` has an error, and is left as it was\n{error.message}")
    return offered

"""A worker that stays, as `remit worker` and `remit up` run it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from remit.cli.output import note, say
from remit.client import Client
from remit.client.schedules import offer_by_name
from remit.errors import InvalidProject
from remit.observability.moves import Observer
from remit.runtime.core.dependencies import Dependencies
from remit.worker import working
from remit.worker.running import LOOK_EVERY, meanwhile
from remit.worker.sweeping import every


@asynccontextmanager
async def on_duty(client: Client, observers: Sequence[Observer] = ()) -> AsyncIterator[None]:
    names = await asyncio.to_thread(_offer_specs, client.deps)
    async with working(client, observers=observers), meanwhile(_offer_after_edits(client.deps)):
        specs = "1 spec" if len(names) == 1 else f"{len(names):,} specs"
        say(f"The worker is polling the queue {client.deps.task_queue}, for {specs}.")
        if ui := client.connection.link():
            say(f"Temporal's Web UI: {ui.rstrip('/')}")
        yield


async def _offer_after_edits(deps: Dependencies) -> None:
    """A worker that has loaded the project again does what it did at its start."""
    offered = deps.project

    async def offer_specs() -> None:
        nonlocal offered
        if (project := deps.project) is not offered:
            with suppress(InvalidProject):  # the worker has said so
                await asyncio.to_thread(_offer_specs, deps)
                note("The project has changed, and is loaded again.")
                offered = project

    await every(LOOK_EVERY, offer_specs)


def _offer_specs(deps: Dependencies) -> list[str]:
    """One broken spec does not keep the others from running. Broken tools do."""
    deps.tools  # noqa: B018  # loads them
    offered = []
    for name in deps.project.spec_names():
        try:
            if offer_by_name(deps, deps.project.family_to_run(name)):
                offered.append(name)
        except InvalidProject as error:
            note(f"warning: `{name}` has an error\n{error.message}")
    return offered

"""A worker that stays, as `remit worker` and `remit up` run it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from remit.cli.output import note, say
from remit.client.backend import Backend
from remit.client.schedules import offer_by_name
from remit.errors import InvalidProject
from remit.model.text import counted
from remit.observability.moves import Observer
from remit.runtime.core.dependencies import Dependencies
from remit.worker.running import LOOK_EVERY, running_worker
from remit.worker.sweeping import every, meanwhile


@asynccontextmanager
async def long_lived_worker(backend: Backend, observers: Sequence[Observer] = ()) -> AsyncIterator[None]:
    names = await asyncio.to_thread(_offer_specs, backend.deps)
    async with running_worker(backend, observers=observers), meanwhile(_offer_after_edits(backend.deps)):
        say(f"The worker is polling the queue {backend.deps.task_queue}, for {counted(len(names), 'spec')}.")
        if ui := backend.connection.link():
            say(f"Temporal's Web UI: {ui.rstrip('/')}")
        yield


async def prepare_for_workers(backend: Backend) -> None:
    """So that a fault in the set-up is reported once, and only one process starts the embedded server."""
    await asyncio.to_thread(lambda: backend.deps.tools)
    await backend.connection.temporal()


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

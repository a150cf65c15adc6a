"""Letting workflows take the signals that were sent to them. Until they have, the ledger knows nothing of those."""

import asyncio
import logging
from contextlib import suppress

from temporalio.client import Client as TemporalClient
from temporalio.service import RPCError

from remit.runtime.views import RunView

MOST_WORKFLOWS = 100
POLL = 0.05  # seconds
log = logging.getLogger(__name__)


async def signals_taken(temporal: TemporalClient, run: RunView, *, within: float) -> None:
    """Returns once none of the run's waiting workflows has news for a worker, or when the seconds are up."""

    async def idle(workflow_id: str) -> None:
        handle = temporal.get_workflow_handle(workflow_id)
        try:
            while (await handle.describe()).raw_description.HasField("pending_workflow_task"):
                await asyncio.sleep(POLL)
        except RPCError as error:
            log.debug("could not look for signals to %s: %s", workflow_id, error.message)

    waiting = dict.fromkeys([run.workflow_id, *(request.workflow_id for request in run.waiting)])
    with suppress(TimeoutError):
        async with asyncio.timeout(within):
            await asyncio.gather(*map(idle, [name for name in waiting if name][:MOST_WORKFLOWS]))

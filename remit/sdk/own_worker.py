"""The worker that a client's sessions bring, where the server is the embedded one."""

import asyncio
from collections import deque
from contextlib import suppress

from remit.client.backend import Backend

LATEST = 20  # sessions
LEAVING = 3  # seconds


class OwnWorker:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._task: asyncio.Task[None] | None = None
        self._latest: deque[str] = deque(maxlen=LATEST)
        self._is_up, self._is_dismissed = asyncio.Event(), asyncio.Event()

    async def bring(self, run_id: str) -> None:
        if not self._backend.connection.is_embedded:
            return
        self._latest.append(self._backend.deps.workflow_id(run_id))
        if self._task is None or self._task.done():
            if self._backend.has_worker:
                return
            self._is_up, self._is_dismissed = asyncio.Event(), asyncio.Event()
            self._task = asyncio.create_task(self._work())
            self._backend.dismiss_worker = self.dismiss
        coming = asyncio.create_task(self._is_up.wait())
        try:
            await asyncio.wait([coming, self._task], return_when=asyncio.FIRST_COMPLETED)
        finally:
            coming.cancel()
        if self._task.done():
            self._task.result()

    async def dismiss(self) -> None:
        task, self._task = self._task, None
        if task is None or task.done():
            return
        self._is_dismissed.set()
        if not self._is_up.is_set():
            task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    async def _work(self) -> None:
        from remit.worker.running import running_worker  # a client that only reads the ledger starts sooner without

        async with running_worker(self._backend):
            self._is_up.set()
            await self._is_dismissed.wait()
            # A task that is handed to a worker as it leaves is lost until it times out.
            await self._backend.connection.tasks_done(self._latest, LEAVING)

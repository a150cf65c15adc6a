"""Reaching Temporal: the server that the SDK's own settings name, or else the project's embedded one."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client as TemporalClient
from temporalio.common import WorkflowIDReusePolicy
from temporalio.envconfig import ClientConfig, ClientConnectConfig
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_fixed

from remit.embedded import EmbeddedServer
from remit.errors import Unreachable, UsageError
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.moves import WAKE_SIGNAL
from remit.runtime.views import RunView
from remit.tools.clear_text import may_carry_secrets
from remit.tools.credentials import is_secret_name
from remit.workflows.stubs import TASK_TIMEOUT, as_text

CONNECT_SECONDS = 10
SIGNAL_SECONDS = 5  # for a worker to take a signal that was sent just before
LONGEST_POLL = 90  # seconds; a live worker polls again within a minute
MOST_WORKFLOWS = 100
log = logging.getLogger(__name__)


class Connection:
    def __init__(self, state_dir: Path, announce: Callable[[str], None] = log.info, *, embedded: bool = False) -> None:
        self._config: ClientConnectConfig = {} if embedded else ClientConfig.load_client_connect_config()
        self._server = None if self._config.get("target_host") else EmbeddedServer(state_dir)
        self._announce = announce
        self._client: TemporalClient | None = None
        self._connecting = asyncio.Lock()

    @property
    def is_embedded(self) -> bool:
        return self._server is not None

    async def temporal(self) -> TemporalClient:
        async with self._connecting:
            if self._client is None:
                self._client = await self._connect()
            return self._client

    @property
    def is_open(self) -> bool:
        return self._client is not None

    def place(self) -> tuple[str | None, str]:
        """The server's address, unless it is the embedded one and is stopped, and the namespace."""
        if self._server is None:
            return self._config["target_host"], self._config.get("namespace") or "default"
        address = self._server.running()
        return address.target if address else None, "default"

    def link(self, workflow_id: str = "") -> str | None:
        """To the run in Temporal's Web UI, or to the list of them, where that is known."""
        address = self._server.running() if self._server else None
        ui = os.environ.get("REMIT_TEMPORAL_UI") or (address.ui if address else None)
        namespace = quote(self._config.get("namespace") or "default", safe="")
        return f"{ui.rstrip('/')}/namespaces/{namespace}/workflows/{quote(workflow_id, safe='')}" if ui else None

    async def start(self, run: Run, task_queue: str) -> None:
        """Safe to repeat."""
        try:
            await (await self.temporal()).start_workflow(
                run.spec,
                id=run.workflow_id,
                task_queue=task_queue,
                task_timeout=TASK_TIMEOUT,
                id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                static_summary=as_text(f"{run.spec}: run {run.id}, by {run.executor}"),
                request_eager_start=True,
            )
        except WorkflowAlreadyStartedError:
            log.debug("the workflow of %s was started already", run.id)
        except RPCError as error:
            raise Unreachable(
                f"Temporal did not start the run `{run.id}`: {error.message}",
                help=f"a worker will start it once Temporal answers, unless you `remit cancel {run.id}`",
            ) from error

    async def wake(self, workflow_id: str, decided: JsonObject | None = None) -> bool:
        """Whether the workflow is there. The news is in the ledger, so a worker sends a failed signal again.

        `decided` names a request and a verb, only for Temporal's Web UI to show.
        """
        try:
            handle = (await self.temporal()).get_workflow_handle(workflow_id)
            await handle.signal(WAKE_SIGNAL, args=[decided] if decided else [])
        except RPCError as error:
            if error.status == RPCStatusCode.NOT_FOUND:
                return False
            log.warning("could not signal %s: %s", workflow_id, error.message)
        return True

    async def signals_taken(self, run: RunView, within: float = SIGNAL_SECONDS) -> None:
        """Until a run that needs a person has taken its signals, of which the ledger knows nothing before then."""
        if run.needs_person:
            await self.tasks_done([run.workflow_id, *(request.workflow_id for request in run.waiting)], within)

    async def tasks_done(self, workflow_ids: Iterable[str | None], within: float) -> None:
        """Until none of them has a workflow task that is waiting or under way."""

        async def idle(workflow_id: str) -> None:
            handle = (await self.temporal()).get_workflow_handle(workflow_id)
            try:
                while (await handle.describe()).raw_description.HasField("pending_workflow_task"):
                    await asyncio.sleep(0.05)
            except RPCError as error:
                log.debug("could not look for signals to %s: %s", workflow_id, error.message)

        with suppress(TimeoutError):
            async with asyncio.timeout(within):
                await asyncio.gather(
                    *map(idle, [name for name in dict.fromkeys(workflow_ids) if name][:MOST_WORKFLOWS])
                )

    async def is_polled(self, task_queue: str) -> bool:
        temporal = await self.temporal()
        request = DescribeTaskQueueRequest(
            namespace=temporal.namespace,
            task_queue=TaskQueue(name=task_queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
        )
        queue = await temporal.workflow_service.describe_task_queue(request, timeout=timedelta(seconds=5))
        return any(time.time() - poller.last_access_time.seconds < LONGEST_POLL for poller in queue.pollers)

    async def _connect(self) -> TemporalClient:
        config = self._config.copy()
        if self._server is not None:
            was_running = self._server.running()
            address = was_running or await asyncio.to_thread(self._server.start)
            if not was_running:
                self._announce(
                    f"Started the embedded Temporal server; its Web UI is {address.ui}. `remit down` stops it."
                )
            config = {"target_host": address.target}
        _refuse_clear_text(config)
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(RuntimeError), stop=stop_after_attempt(3), wait=wait_fixed(0.5), reraise=True
        )
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                client: TemporalClient = await retrying(TemporalClient.connect, **config)
        except (RuntimeError, ValueError, TimeoutError) as error:
            raise Unreachable(
                f"Temporal does not answer at {config['target_host']}: {str(error)[:300] or 'timed out'}",
                help="check TEMPORAL_ADDRESS, or unset it to use the embedded server",
            ) from error
        return client


def _refuse_clear_text(config: ClientConnectConfig) -> None:
    target = config["target_host"]
    url = target if "://" in target else f"{'https' if config.get('tls') else 'http'}://{target}"
    has_key = config.get("api_key") or any(map(is_secret_name, config.get("rpc_metadata") or ()))
    if has_key and not may_carry_secrets(url):
        raise UsageError(
            f"Temporal's credentials would go to {target} in clear text",
            help="set TEMPORAL_TLS=true, and write TEMPORAL_ADDRESS as HOST:PORT",
        )

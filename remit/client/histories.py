"""Erasing runs from Temporal. A history can't be edited, so each of their executions is deleted."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from pathlib import Path
from uuid import UUID

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import DeleteWorkflowExecutionRequest, DescribeNamespaceRequest
from temporalio.client import Client as TemporalClient
from temporalio.service import RPCError, RPCStatusCode

from remit.client.connection import Connection
from remit.embedded import EmbeddedServer
from remit.embedded.purging import purge
from remit.errors import RemitError, Unreachable

AT_A_TIME = 20
DELETING_SECONDS = 150  # Temporal deletes in the background, after the execution's own tasks
PATIENCE = timedelta(seconds=10)
Workflows = Mapping[str, str | None]  # by id, with the execution that last carried the run


async def erase_histories(state_dir: Path, workflows: Workflows, announce: Callable[[str], None]) -> int:
    """How many executions went. Returns only once they are gone, and is safe to repeat."""
    connection, server = Connection(state_dir, announce=announce), EmbeddedServer(state_dir)
    deleted: set[str] = set()
    try:
        if not connection.is_embedded:
            deleted |= await _delete(await connection.temporal(), workflows)
        if server.database.exists():  # the project may have used it before it was given another
            local = await _delete(await Connection(state_dir, announce=announce, embedded=True).temporal(), workflows)
            await asyncio.to_thread(purge, server.database, local)
            deleted |= local
        elif connection.is_embedded and any(map(_is_execution, workflows.values())):
            raise Unreachable("it ran on another server than the embedded one", help="set TEMPORAL_ADDRESS to that one")
    except (RemitError, RPCError) as error:
        way_out = error.help if isinstance(error, RemitError) and error.help else "check the server"
        raise Unreachable(
            f"the ledger is erased, but Temporal may still hold the values: {error.message}",
            help=f"{way_out}; then run this again to finish",
        ) from error
    return len(deleted)


async def _delete(temporal: TemporalClient, workflows: Workflows) -> set[str]:
    # In a namespace that doesn't exist, every workflow would seem to be gone.
    namespace = DescribeNamespaceRequest(namespace=temporal.namespace)
    await temporal.workflow_service.describe_namespace(namespace, timeout=PATIENCE)
    room = asyncio.Semaphore(AT_A_TIME)

    async def delete(workflow_id: str) -> list[str]:
        async with room:
            found = await _executions(temporal, workflow_id, workflows[workflow_id])
            for run_id in reversed(found):  # the latest goes last, since it leads to the others
                execution = WorkflowExecution(workflow_id=workflow_id, run_id=run_id)
                request = DeleteWorkflowExecutionRequest(namespace=temporal.namespace, workflow_execution=execution)
                try:
                    await temporal.workflow_service.delete_workflow_execution(request, timeout=PATIENCE)
                except RPCError as error:
                    if error.status != RPCStatusCode.NOT_FOUND:
                        raise
            return found

    deleted = dict(zip(workflows, await asyncio.gather(*map(delete, workflows)), strict=True))
    deadline = time.monotonic() + DELETING_SECONDS
    for workflow_id, run_ids in deleted.items():
        while run_ids and await _executions(temporal, workflow_id, *run_ids):
            if time.monotonic() > deadline:
                raise Unreachable(f"it has not finished deleting {workflow_id}", help="give it a few minutes")
            await asyncio.sleep(0.25)
    return {run_id for run_ids in deleted.values() for run_id in run_ids}


async def _executions(temporal: TemporalClient, workflow_id: str, *known: str | None) -> list[str]:
    """Those that exist, the latest first. Temporal's list may lag, so each is also followed to the one before it."""
    query = f"WorkflowId = {json.dumps(workflow_id, ensure_ascii=False)}"
    listed = [each.run_id async for each in temporal.list_workflows(query, rpc_timeout=PATIENCE)]
    waiting, found = [None, *filter(_is_execution, known), *listed], []
    for run_id in waiting:
        handle = temporal.get_workflow_handle(workflow_id, run_id=run_id)
        try:
            if run_id is None:
                waiting.insert(1, (await handle.describe(rpc_timeout=PATIENCE)).run_id)
            elif run_id not in found:
                first = await anext(handle.fetch_history_events(page_size=1, rpc_timeout=PATIENCE))
                start = first.workflow_execution_started_event_attributes
                found.append(run_id)
                earlier = {start.continued_execution_run_id, start.original_execution_run_id} - {"", *waiting}
                waiting += sorted(earlier)
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise
    return found


def _is_execution(run_id: str | None) -> bool:
    try:
        return bool(UUID(run_id or ""))
    except ValueError:
        return False

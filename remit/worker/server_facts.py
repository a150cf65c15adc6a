"""What only the Temporal server can vouch for, asked from an activity's thread."""

import asyncio
from collections.abc import Coroutine
from datetime import UTC
from typing import Any, TypeVar

from temporalio.client import Client as TemporalClient

from remit.client.schedule_starts import origin_of
from remit.model.moves import AdmitInput, Origin
from remit.runtime.core.dependencies import Dependencies

T = TypeVar("T")


class ServerFacts:
    def __init__(self, deps: Dependencies, temporal: TemporalClient) -> None:
        self._deps = deps
        self._temporal = temporal
        self._loop = asyncio.get_running_loop()

    def origin(self, admit_input: AdmitInput, execution: str) -> Origin:
        return self._wait(origin_of(self._deps, self._temporal, admit_input.spec, admit_input.workflow_id, execution))

    def signal_times(self, workflow_id: str, execution: str) -> list[float]:
        """Workflow code knows only when it was given a signal, which is later if no worker was up."""
        history = self._wait(self._temporal.get_workflow_handle(workflow_id, run_id=execution).fetch_history())
        return [
            event.event_time.ToDatetime(UTC).timestamp()
            for event in history.events
            if event.HasField("workflow_execution_signaled_event_attributes")
        ]

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

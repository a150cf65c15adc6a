"""A span for each move, under one for its run. Their ids follow from the run's, so workers need pass nothing on."""

import hashlib
import logging
from collections.abc import Mapping
from contextvars import ContextVar, copy_context

from opentelemetry.context import Context
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import Decision
from opentelemetry.trace import NonRecordingSpan, SpanContext, StatusCode, TraceFlags, set_span_in_context

from remit.ledger import Ledger, LedgerUnavailable, runs
from remit.ledger.run_ids import top_of
from remit.observability.moves import MoveReport

_CHOSEN: ContextVar[tuple[int, int] | None] = ContextVar("trace and span", default=None)
log = logging.getLogger(__name__)


class ChosenIds(RandomIdGenerator):
    def generate_trace_id(self) -> int:
        return chosen[0] if (chosen := _CHOSEN.get()) else super().generate_trace_id()

    def generate_span_id(self) -> int:
        return chosen[1] if (chosen := _CHOSEN.get()) else super().generate_span_id()


class RunSpans:
    def __init__(self, provider: TracerProvider, ledger: Ledger) -> None:
        self._provider, self._ledger, self._tracer = provider, ledger, provider.get_tracer("remit")

    def note(self, move: MoveReport) -> None:
        known = {"remit.attempt": move.attempt, "remit.tool": move.tool, "error.type": move.error}
        ended = move.started_ns + round(move.seconds * 1e9)
        self._send(f"remit.{move.move}", move, known, move.run, move.started_ns, ended, is_error=bool(move.error))
        if move.run and move.state in ("completed", "failed"):
            copy_context().run(self._note_end, move, move.run, ended)

    def _note_end(self, move: MoveReport, run_id: str, ended: int) -> None:
        try:
            with self._ledger.reading() as db:
                run = runs.get(db, run_id)
        except LedgerUnavailable as error:  # the move is made, and must not fail for its trace
            log.warning("the run %s has no span of its own: %s", run_id, error.message)
            return
        if run is not None:
            _CHOSEN.set(self._ids(run.id))
            began, known = round(run.created_at * 1e9), {"remit.exit": run.exit}
            self._send("remit.run", move, known, run.parent_id, began, ended, is_error=not run.succeeded)

    def _send(
        self,
        name: str,
        move: MoveReport,
        more: Mapping[str, object],
        under: str | None,
        began: int,
        ended: int,
        *,
        is_error: bool,
    ) -> None:
        known = {"remit.run": move.run, "remit.spec": move.spec, "remit.state": move.state, **more}
        attributes = {key: value for key, value in known.items() if isinstance(value, str | int)}
        span = self._tracer.start_span(name, self._under(under), attributes=attributes, start_time=began)
        if is_error:
            span.set_status(StatusCode.ERROR)
        span.end(ended)

    def _under(self, run_id: str | None) -> Context:
        """The run's own span is sent last, so the sampler is asked now what it will say of that."""
        if run_id is None:
            return Context()
        trace, span = self._ids(run_id)
        is_sampled = (
            self._provider.sampler.should_sample(Context(), trace, "remit.run").decision is Decision.RECORD_AND_SAMPLE
        )
        flags = TraceFlags(TraceFlags.SAMPLED if is_sampled else TraceFlags.DEFAULT)
        return set_span_in_context(NonRecordingSpan(SpanContext(trace, span, False, flags)), Context())

    def _ids(self, run_id: str) -> tuple[int, int]:
        """Of its trace, and of its own span."""
        trace, span = (hashlib.sha256(f"{self._ledger.id} {one}".encode()).digest() for one in (top_of(run_id), run_id))
        return int.from_bytes(trace[:16]), int.from_bytes(span[-8:])

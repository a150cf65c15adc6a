"""One OpenTelemetry trace for a run and all below it, sent where the standard OTEL_* variables say."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from remit.errors import UsageError
from remit.ledger import Ledger
from remit.observability.moves import Observer
from remit.tools.clear_text import may_carry_secrets
from remit.tools.credentials import is_secret_name

WAY_OFF = "or set OTEL_SDK_DISABLED=true"


def wants_traces() -> bool:
    if _setting("SDK_DISABLED") == "true" or _setting("TRACES_EXPORTER") == "none":
        return False
    return bool(_setting("TRACES_EXPORTER", "EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT"))


@contextmanager
def tracing(ledger: Ledger) -> Iterator[Observer]:
    """The provider is not made global, as libraries would then send spans of their own, with users' data in them."""
    exporter = _setting("TRACES_EXPORTER") or "otlp"
    protocol = _setting("EXPORTER_OTLP_TRACES_PROTOCOL", "EXPORTER_OTLP_PROTOCOL") or "http/protobuf"
    if (exporter, protocol) != ("otlp", "http/protobuf"):
        raise UsageError(
            f"Remit sends traces as otlp over http/protobuf, not as {exporter} over {protocol}",
            help=f"unset OTEL_TRACES_EXPORTER and OTEL_EXPORTER_OTLP_PROTOCOL, {WAY_OFF}",
        )
    endpoint = _setting("EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT") or "http://localhost"
    headers = _setting("EXPORTER_OTLP_TRACES_HEADERS", "EXPORTER_OTLP_HEADERS").split(",")
    if any(is_secret_name(header.partition("=")[0]) for header in headers) and not may_carry_secrets(endpoint):
        raise UsageError(
            "the credentials in the OTEL_* headers would go to another machine in clear text",
            help=f"give OTEL_EXPORTER_OTLP_ENDPOINT an https address, {WAY_OFF}",
        )
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        from remit.observability.spans import ChosenIds, RunSpans
    except ImportError:
        raise UsageError(
            "the OTEL_* variables ask for traces, and OpenTelemetry is not installed",
            help=f"pip install 'remit[otel]', {WAY_OFF}",
        ) from None

    resource = Resource.create({"service.name": "remit"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource, shutdown_on_exit=False, id_generator=ChosenIds())
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    try:
        yield RunSpans(provider, ledger).note
    finally:
        provider.shutdown()


def _setting(*names: str) -> str:
    """The first that is set."""
    return next(filter(None, (os.environ.get(f"OTEL_{name}", "").strip().lower() for name in names)), "")

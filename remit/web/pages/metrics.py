"""The ledger's figures, for Prometheus."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from remit.errors import NotAllowed
from remit.web.desk import AnyonesDesk

router = APIRouter()


@router.get("/metrics")
def metrics(request: Request, desk: AnyonesDesk) -> Response:
    """A scraper can have a name in no role, so that its token opens nothing else."""
    reader = request.app.state.settings.metrics_reader
    if not desk.actor.operator and (reader is None or desk.actor.name.casefold() != reader.casefold()):
        raise NotAllowed("metrics are for operators, and for the name in REMIT_METRICS_READER")
    from remit.observability.metrics import of_ledger

    return Response(of_ledger(desk.deps.ledger), media_type="text/plain; version=0.0.4")

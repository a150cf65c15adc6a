"""Whether a namespace has Remit's search attributes, and how it gets them."""

import logging
import shlex
from collections.abc import Mapping, Sequence
from datetime import timedelta

from temporalio.api.enums.v1 import IndexedValueType
from temporalio.api.operatorservice.v1 import AddSearchAttributesRequest, ListSearchAttributesRequest
from temporalio.api.workflowservice.v1 import CountWorkflowExecutionsRequest
from temporalio.client import Client as TemporalClient
from temporalio.service import RPCError, RPCStatusCode

from remit.model.moves import SEARCH_ATTRIBUTES

KEYWORD = IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD
PATIENCE = timedelta(seconds=10)
log = logging.getLogger(__name__)


async def missing(temporal: TemporalClient) -> list[str]:
    """Those that the namespace lacks as Keywords."""
    try:
        known = await _listed(temporal)
    except RPCError:  # as on Temporal Cloud, which serves no operator service
        return [name for name in SEARCH_ATTRIBUTES if not await _can_be_queried(temporal, name)]
    return [name for name in SEARCH_ATTRIBUTES if known.get(name) != KEYWORD]


async def ensure(temporal: TemporalClient) -> bool:
    """Whether runs may set them. A workflow that set one that its namespace lacks would be stuck."""
    lacking = list(SEARCH_ATTRIBUTES)
    try:
        lacking = await missing(temporal)
        problem = await _register(temporal, lacking) if lacking else None
    except RPCError as error:
        problem = f"they could not be registered ({error.message}); {how_to_add(temporal, lacking)}"
    if problem:
        log.warning("runs will have no search attributes, as %s", problem)
    return problem is None


def how_to_add(temporal: TemporalClient, names: Sequence[str]) -> str:
    namespace = f"--namespace {shlex.quote(temporal.namespace)}"
    cloud = " ".join(f"--search-attribute {name}=Keyword" for name in names)
    own = " ".join(f"--name {name} --type Keyword" for name in names)
    return (
        f"on Temporal Cloud, run `tcld namespace search-attributes add {namespace} {cloud}`; "
        f"on your own server, `temporal operator search-attribute create {namespace} {own}`; then restart the workers"
    )


async def _register(temporal: TemporalClient, names: Sequence[str]) -> str | None:
    """Returns what stands in the way, if anything."""
    known = await _listed(temporal)
    if mistyped := [name for name in names if known.get(name, KEYWORD) != KEYWORD]:
        return f"the namespace has {', '.join(mistyped)} with another type than Keyword"
    if new := {name: KEYWORD for name in names if name not in known}:
        asked = AddSearchAttributesRequest(namespace=temporal.namespace, search_attributes=new)
        await temporal.operator_service.add_search_attributes(asked, timeout=PATIENCE)
    return None


async def _listed(temporal: TemporalClient) -> Mapping[str, int]:
    asked = ListSearchAttributesRequest(namespace=temporal.namespace)
    return dict((await temporal.operator_service.list_search_attributes(asked, timeout=PATIENCE)).custom_attributes)


async def _can_be_queried(temporal: TemporalClient, name: str) -> bool:
    query = f"WorkflowId = 'none' AND {name} STARTS_WITH 'none'"  # which a Text, a list or a date does not take
    asked = CountWorkflowExecutionsRequest(namespace=temporal.namespace, query=query)
    try:
        await temporal.workflow_service.count_workflow_executions(asked, retry=True, timeout=PATIENCE)
    except RPCError as error:
        if error.status != RPCStatusCode.INVALID_ARGUMENT:
            raise
        return False
    return True

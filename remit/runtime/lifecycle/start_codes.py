"""A start code: one person's proof for one start by name. A workflow id names one run for good, so it is used once."""

import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime

from remit.errors import NotAllowed, UsageError
from remit.gate import parse_inputs
from remit.ledger import Db
from remit.model.base import Json, JsonObject, Value, digest
from remit.model.contract import Contract
from remit.model.people import check_name
from remit.runtime.core.codes import SEALED, START, seal, unseal
from remit.runtime.core.dependencies import Dependencies

LIFETIME = 86_400  # seconds
LONGEST_WORKFLOW_ID = 255


class StartCode(Value):
    """With all else that a Temporal client needs. The workflow's arguments are `inputs` and `code`."""

    code: str
    spec: str
    workflow_id: str
    task_queue: str
    inputs: JsonObject
    expires: datetime


def issue(deps: Dependencies, contract: Contract, given: Mapping[str, Json], workflow_id: str, name: str) -> StartCode:
    """It proves a name. Whether that person may start the spec is asked when they do."""
    check_name(name)
    if not (workflow_id.isprintable() and 0 < len(workflow_id) <= LONGEST_WORKFLOW_ID):
        raise UsageError(f"a workflow id is one line of 1 to {LONGEST_WORKFLOW_ID} characters")
    inputs, until = parse_inputs(contract, given), int(time.time()) + LIFETIME
    with deps.ledger.writing() as db:  # a new ledger gets its key here
        code = START + seal(deps, db, [str(until), name], _purpose(contract, workflow_id, inputs))
    return StartCode(
        code=code,
        spec=contract.name,
        workflow_id=workflow_id,
        task_queue=deps.task_queue,
        inputs=inputs,
        expires=datetime.fromtimestamp(until, UTC),
    )


def read(deps: Dependencies, db: Db, code: Json, contract: Contract, workflow_id: str, inputs: JsonObject) -> str:
    """Who it was given to."""
    found = re.fullmatch(START + SEALED, code) if isinstance(code, str) else None
    parts = unseal(deps, db, found[1], _purpose(contract, workflow_id, inputs)) if found else None
    if parts is None:
        raise NotAllowed("the second argument is not a start code for this spec, workflow id and inputs")
    if time.time() >= int(parts[0]):
        raise NotAllowed("the start code has expired")
    return parts[1]


def _purpose(contract: Contract, workflow_id: str, inputs: JsonObject) -> Json:
    return ["start", contract.name, workflow_id, digest(inputs)]

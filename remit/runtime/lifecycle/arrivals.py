"""Who starts a run by name, through Temporal: the spec's schedule, a person with a start code, or nobody known."""

from typing import NamedTuple

from remit.errors import NotAllowed, UsageError
from remit.gate import parse_inputs
from remit.ledger import Db
from remit.model.base import Json, JsonObject
from remit.model.contract import Contract
from remit.model.moves import AdmitInput, read_argument
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import TEMPORAL
from remit.runtime.lifecycle import start_codes


class Start(NamedTuple):
    inputs: JsonObject
    principal: str
    scheduled: bool = False


def read_start(deps: Dependencies, db: Db, contract: Contract, admit_input: AdmitInput) -> Start:
    if admit_input.origin == "impostor":  # it would take the place of a run that is still to come
        raise NotAllowed("only the spec's schedule may use a workflow id of this form", help="choose another id")
    inputs, code = inputs_of(contract, admit_input), _argument(admit_input, 1)
    if code is not None:
        return Start(inputs, start_codes.read(deps, db, code, contract, admit_input.workflow_id, inputs))
    # Whoever can reach Temporal can edit a schedule's stored arguments.
    schedule = contract.schedule if admit_input.origin == "schedule" else None
    return Start(inputs, TEMPORAL, schedule is not None and inputs == parse_inputs(contract, schedule.inputs))


def inputs_of(contract: Contract, admit_input: AdmitInput) -> JsonObject:
    given = _argument(admit_input, 0)
    if not isinstance(given, dict | None):
        raise UsageError("a workflow's first argument is an object of the spec's inputs")
    return parse_inputs(contract, given or {})


def _argument(admit_input: AdmitInput, index: int) -> Json:
    try:
        return read_argument(admit_input.arguments[index]) if index < len(admit_input.arguments) else None
    except ValueError as error:
        raise UsageError(f"the workflow's argument can't be read as JSON in UTF-8: {error}") from error

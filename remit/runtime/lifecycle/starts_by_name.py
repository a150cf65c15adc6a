"""Starting a run through Temporal, by its spec's name: on schedule, with a start code, or by nobody known."""

from typing import NamedTuple

from remit.errors import InvalidProject, NotAllowed, NotFound, UsageError
from remit.gate import parse_inputs
from remit.ledger import Db, archived, contracts, publications, runs
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject, digest
from remit.model.contract import Contract
from remit.model.executor import STEPS_EXECUTOR
from remit.model.moves import AdmitInput, read_argument
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import TEMPORAL
from remit.runtime.core.transaction import find_run
from remit.runtime.lifecycle import start_codes
from remit.runtime.lifecycle.admission import admit_new, new_run, put_in_force
from remit.runtime.lifecycle.executors import checked_executor


class Start(NamedTuple):
    inputs: JsonObject
    principal: str
    scheduled: bool = False


def run_for_workflow(deps: Dependencies, db: Db, admit_input: AdmitInput, execution: str) -> Run:
    return known_run(deps, db, admit_input, execution) or _create_for_workflow(deps, db, admit_input)


def known_run(deps: Dependencies, db: Db, admit_input: AdmitInput, execution: str) -> Run | None:
    """Temporal lets a closed workflow's id be used again, and other work must not be given the first run's result."""
    run = runs.by_workflow(db, admit_input.workflow_id)
    if run is None:
        return None
    is_fresh = admit_input.continues is None and execution != run.execution
    gives_inputs = is_fresh and (admit_input.arguments or run.id == _id_by_name(admit_input))
    inputs = _inputs_of(deps.contract(run.edition), admit_input) if gives_inputs else None
    if admit_input.spec != run.spec or (gives_inputs and digest([run.spec, inputs]) != run.origin):
        raise UsageError(f"this workflow id names the run `{run.id}`, of another spec or other inputs; choose another")
    return run


def _id_by_name(admit_input: AdmitInput) -> str:
    return f"temporal-{digest(admit_input.workflow_id)[:12]}"


def _create_for_workflow(deps: Dependencies, db: Db, admit_input: AdmitInput) -> Run:
    """For a workflow that was started by name. Only the inputs and a start code are taken from its caller."""
    spec, run_id = admit_input.spec, _id_by_name(admit_input)
    archived.check_ids_are_free(db, run_id, admit_input.workflow_id)  # before its inputs can be found wanting
    edition = _edition_by_name(deps, db, spec)
    if edition is None:
        raise NotFound(f"no version of `{spec}` is active", help=f"run `remit publish {spec}`")
    contract = deps.contract(edition)
    executor = checked_executor(deps, contract.executor or STEPS_EXECUTOR, deps.family(edition))
    start = _read_start(deps, db, contract, admit_input)
    run = new_run(contract, run_id, admit_input.workflow_id, start.inputs, start.principal, executor.ref)
    if runs.add_new(db, run):
        admit_new(deps, db, run, executor, scheduled=start.scheduled, is_named=not start.scheduled)
    return find_run(db, run_id)


def _edition_by_name(deps: Dependencies, db: Db, spec: str) -> str | None:
    """With publishing off, the project's own file is in force, or else what was published from outside the project."""
    if deps.settings.publishing is None:
        try:
            if family := deps.project.family_on_disk(spec):
                put_in_force(deps, db, family)
            elif publications.active(db, spec) is None:
                raise NotFound(f"there is no spec `{spec}`")
        except InvalidProject as error:
            # A draft that was saved under the same name must not stop the spec that is in force.
            only_a_clash = all(found.code == "ambiguous-spec" for found in error.diagnostics)
            if not only_a_clash or contracts.active_edition(db, spec) is None:
                raise
    return contracts.active_edition(db, spec)


def _read_start(deps: Dependencies, db: Db, contract: Contract, admit_input: AdmitInput) -> Start:
    if admit_input.origin == "impostor":  # it would take the place of a run that is still to come
        raise NotAllowed("only the spec's schedule may use a workflow id of this form", help="choose another id")
    inputs, code = _inputs_of(contract, admit_input), _argument(admit_input, 1)
    if code is not None:
        return Start(inputs, start_codes.read(deps, db, code, contract, admit_input.workflow_id, inputs))
    # Whoever can reach Temporal can edit a schedule's stored arguments.
    schedule = contract.schedule if admit_input.origin == "schedule" else None
    return Start(inputs, TEMPORAL, schedule is not None and inputs == parse_inputs(contract, schedule.inputs))


def _inputs_of(contract: Contract, admit_input: AdmitInput) -> JsonObject:
    given = _argument(admit_input, 0)
    if not isinstance(given, dict | None):
        raise UsageError("a workflow's first argument is an object of the spec's inputs")
    return parse_inputs(contract, given or {})


def _argument(admit_input: AdmitInput, index: int) -> Json:
    try:
        return read_argument(admit_input.arguments[index]) if index < len(admit_input.arguments) else None
    except ValueError as error:
        raise UsageError(f"the workflow's argument can't be read as JSON in UTF-8: {error}") from error

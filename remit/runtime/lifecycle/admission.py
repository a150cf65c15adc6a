"""Making a run: who asks, for which contract, with which inputs."""

import re
import secrets
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from remit.errors import NotAllowed, UsageError
from remit.gate import parse_inputs
from remit.ledger import Db, archived, contracts, home, publications, runs, suspensions
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import Json, JsonObject, digest
from remit.model.contract import Contract
from remit.model.executor import STEPS_EXECUTOR, ExecutorRef
from remit.model.people import Actor, check_name
from remit.model.steps import callees_of
from remit.runtime.core import organisation
from remit.runtime.core.authority import check_starter, has_expired, lock_publishing, may_choose_executor, may_run
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import TEMPORAL, same_person
from remit.runtime.core.published import check_model, why_unauthorised
from remit.runtime.core.transaction import RunTransaction, find_run
from remit.runtime.core.usage import count_earlier_tries
from remit.runtime.lifecycle import alarms, moves
from remit.runtime.lifecycle.executors import Executor, checked_executor
from remit.runtime.lifecycle.state_machine import INITIAL

RUN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:-]{0,79}")


class Draft(NamedTuple):
    run: Run
    family: Sequence[Contract]
    executor: Executor
    is_named: bool = False  # its starter chose its id, and so may have used it before


def draft_run(
    deps: Dependencies,
    family: Sequence[Contract],
    given: Mapping[str, Json],
    *,
    principal: str,
    operator: bool = False,
    executor: str | None = None,
    run_id: str | None = None,
) -> Draft:
    """Checks all that needs no server, and stores nothing. `family` is the contract, then every contract below it."""
    contract = family[0]
    check_starts_alone(contract)
    inputs = parse_inputs(contract, given)
    check_name(principal)
    if run_id is not None and not RUN_ID.fullmatch(run_id):
        raise UsageError(f"`{run_id}` can't be a run's id", help="use up to 80 letters, digits and . _ : -")
    executor = ExecutorRef(executor or contract.executor or STEPS_EXECUTOR)
    check_model(deps, contract, executor)
    if executor != contract.executor and not (operator or may_choose_executor(deps.settings, contract, principal)):
        who = f"{contract.owner} or an operator" if contract.owner else "an operator"
        raise NotAllowed(
            f"`{contract.name}` states the executor `{contract.executor}`, and only {who} may choose another",
            help="start it without an executor",
        )
    if executor.is_observed:
        family = [contract := deps.project.for_observing(contract), *family[1:]]
    checked = checked_executor(deps, executor, family)
    run_id = run_id or new_run_id(contract.name)
    run = new_run(contract, str(run_id), deps.workflow_id(run_id), inputs, principal, executor)
    return Draft(run, family, checked, is_named=not isinstance(run_id, RandomId))


class RandomId(str):
    """No other ledger can have had a run by this id."""


def new_run_id(spec: str) -> RandomId:
    return RandomId(f"{spec[:40] if RUN_ID.fullmatch(spec) else 'run'}-{secrets.token_hex(5)}")


def create_run(deps: Dependencies, draft: Draft) -> Run:
    """If a run with its id, spec and inputs exists, returns that one instead."""
    with deps.ledger.writing() as db:
        if not runs.add_new(db, draft.run):
            return _same_run(find_run(db, draft.run.id), draft.run.origin)
        contracts.store_family(db, draft.family)
        admit_new(deps, db, draft.run, draft.executor, is_named=draft.is_named)
        return draft.run


def put_in_force(deps: Dependencies, db: Db, family: Sequence[Contract]) -> None:
    """Makes the first contract the one that its spec's name starts. With publishing on, only publishing can."""
    deps.project.vet(family, deps.settings, organisation.for_new_runs(deps.project, db))
    if contracts.active_edition(db, family[0].name) == family[0].edition:
        return
    lock_publishing(db)
    if refusal := why_unauthorised(deps, db, family[0]):
        raise refusal
    contracts.store_family(db, family)
    contracts.activate(db, family[0])
    if (published := publications.active(db, family[0].name)) and published.edition != family[0].edition:
        published.state, published.note, published.changed_at = "superseded", "by its edited file", time.time()
        publications.save(db, published)


def new_run(
    contract: Contract, run_id: str, workflow_id: str, inputs: JsonObject, principal: str, executor: ExecutorRef
) -> Run:
    now = time.time()
    return Run(
        id=run_id,
        workflow_id=workflow_id,
        spec=contract.name,
        version=contract.version,
        edition=contract.edition,
        principal=principal,
        executor=executor,
        origin=digest([contract.name, inputs]),
        inputs=inputs,
        created_at=now,
        root_id=run_id,
        state=INITIAL,
        move=moves.enter(),
        moved_at=now,
    )


def record_admission(tx: RunTransaction) -> None:
    alarms.set_due(tx)
    tx.record(events.Admitted(**tx.run.model_dump(include=set(events.Admitted.model_fields)), rules=tx.progress.rules))


def check_starts_alone(contract: Contract) -> None:
    if reason := _never_starts_alone(contract):
        raise NotAllowed(
            f"no run can start: {reason}", help="start a spec that runs it" if not contract.is_rules else None
        )


def _never_starts_alone(contract: Contract) -> str | None:
    if contract.is_rules:
        return f"{contract.file} holds the organisation's rules"
    return None if contract.standalone else f"only a parent starts `{contract.name}`, which has `standalone: false`"


def closed_to_new_runs(db: Db, contract: Contract) -> str | None:
    if reason := _never_starts_alone(contract):
        return reason
    if has_expired(contract):
        return f"`{contract.name}` expired on {contract.expires}"
    # Its agent goes on anyway, and each call's record says that it would have been stopped.
    suspension = None if contract.observes else suspensions.covering(db, [contract.name])
    return str(suspension) if suspension else None


def admit_new(
    deps: Dependencies,
    db: Db,
    run: Run,
    executor: Executor,
    *,
    scheduled: bool = False,
    is_named: bool = False,
    retried_by: Actor | None = None,
) -> None:
    contract = executor.contract
    # Only once its row is added, since that waits for an archiving that is deleting the row before it.
    archived.check_ids_are_free(db, run.id, run.workflow_id)
    if refusal := why_unauthorised(deps, db, contract):
        raise refusal
    rules = organisation.for_new_runs(deps.project, db)
    deps.project.vet(deps.family(contract.edition), deps.settings, rules)
    if reason := closed_to_new_runs(db, contract):
        raise NotAllowed(f"no run can start: {reason}")
    # Where signals are trusted, a client can give any names that it likes, and one more would stop nobody.
    unknown = same_person(run.principal, TEMPORAL) and not (scheduled or deps.settings.trust_signals)
    run.progress.people.note_start(scheduled=scheduled, starter_unknown=unknown)
    if is_named and home.may_have_had(db, run.id):
        run.progress.workflow.note_behind()
    if not scheduled:
        check_starter(deps.settings, contract, run.principal)
    check_children(deps, run, contract)
    organisation.keep(db, rules)
    run.progress.begin_under(rules.edition if rules else None)
    if rules and run.earlier_tries:
        count_earlier_tries(db, run, rules)
    tx = RunTransaction(deps, db, run)
    record_admission(tx)
    if retried_by is not None:
        tx.record(events.Retried(person=retried_by, of_run=run.earlier_tries[0]))
    tx.save()
    executor.prepare(db, run.id)


def check_children(deps: Dependencies, run: Run, contract: Contract) -> None:
    """That whoever started the top run may start each spec that it is sure to run."""
    for child in _sure_to_run(deps, contract):
        if not may_run(deps.settings, child, run, contract):
            raise NotAllowed(
                f"{run.principal} may not start `{child.name}`, which `{contract.name}` runs",
                help=f"its `started_by` is {' or '.join(child.started_by)}",
            )


def _sure_to_run(deps: Dependencies, top: Contract) -> list[Contract]:
    """The specs below that no condition stands before. The others are held to `started_by` when their turn comes."""
    found = {top.edition: top}
    for contract in deps.family(top.edition):
        steps = (step for _, step in contract.outline.certain() if getattr(step, "where", None) is None)
        if contract.edition in found:
            found |= {callee.edition: deps.contract(callee.edition) for step in steps for callee in callees_of(step)}
    return list(found.values())[1:]


def _same_run(existing: Run, origin: str) -> Run:
    if existing.origin != origin:
        raise UsageError(
            f"the run `{existing.id}` exists, with another spec or other inputs",
            help=f"choose another id, or correct it with `remit amend {existing.id}`",
        )
    return existing

"""Taking the results that a step gives. One that is wrong, missing or unsupported is refused."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from remit.errors import UsageError
from remit.gate.inputs import parse_values
from remit.gate.results import parse_results
from remit.ledger import operations, record, requests, step_results
from remit.ledger.operations import Operation
from remit.ledger.requests import Request
from remit.model import events
from remit.model.base import Json, JsonObject, digest
from remit.model.contract import Approver, Contract, Result
from remit.model.decisions import Done, Proposal
from remit.model.place import Place
from remit.model.results import Given
from remit.model.steps import AskRole, Work
from remit.runtime.core import budgets, results
from remit.runtime.core.privacy import executors_screen
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.asking import ask

SOURCE_FORMS = 'name each read by its tool, or as {"tool": NAME, "args": {...}}; or leave `sources` out'


def declared(contract: Contract, names: Iterable[str]) -> tuple[Result, ...]:
    by_name = {one.name: one for one in contract.results}
    return tuple(by_name[name] for name in dict.fromkeys(names))


def due(contract: Contract, place: Place) -> tuple[Result, ...]:
    """What the executor's present steps give."""
    steps = contract.steps[place.position : place.assigned_until or 0]
    return declared(contract, (name for step in steps for name in step.gives))


def handed_over(tx: RunTransaction, done: Done) -> dict[int, Given]:
    """By position, what a "done" gives. Raises UsageError, with what to do instead."""
    contract, named = tx.contract, done.results or {}
    if not (named or due(contract, tx.progress.place)):
        return {}
    if not isinstance(named, dict):
        raise UsageError("`results` must be an object, with each result under its name")
    positions = _giving_steps(tx, set(named))
    wanted = declared(contract, (name for at in positions for name in contract.steps[at - 1].gives))
    # An agent that is told to go on will often say again what it has said.
    again = results.values_of(tx.db, tx.run).keys() - {one.name for one in wanted}
    _refuse_changes(tx, {name: value for name, value in named.items() if name in again})
    values = parse_results(contract, wanted, {name: value for name, value in named.items() if name not in again})
    sources = _sources(tx, [one.name for one in wanted if one.sourced and values[one.name] is not None], done.sources)
    for at in positions:
        if reason := contradiction(tx, at, values):
            raise UsageError(reason)
    is_person = tx.run.executor.submitter == "person"
    return {
        at: Given(
            results={name: values[name] for name in contract.steps[at - 1].gives},
            by=(_person(tx) if is_person else tx.run.executor.label,),
            by_agent=not is_person,
            sources={name: sources[name] for name in contract.steps[at - 1].gives if name in sources},
        )
        for at in positions
    }


def asking_for(wanted: Sequence[Result]) -> Json:
    """A task's `args`."""
    return [one.model_dump(mode="json") for one in wanted] or None


def ask_task(tx: RunTransaction, step: AskRole, seats: Sequence[Approver]) -> Request:
    return ask(
        tx,
        "task",
        step.text,
        role=step.role,
        within=budgets.expiry(tx, "question_seconds"),
        verbs=("approve", "reject") if step.is_sign_off else ("answer", "approve", "reject"),
        approvers=seats if step.also or seats[0].people else (),
        args=asking_for(declared(tx.contract, step.gives)),
    )


def answered(request: Request) -> Given:
    """What a task that is done gives."""
    by = tuple(vote.person for vote in request.votes) or (request.decided_by or "",)
    return Given(results=request.edited_args or {}, by=by, by_agent=False)


def contradiction(tx: RunTransaction, position: int, values: JsonObject) -> str | None:
    for name, before in tx.progress.redo.relied_on.get(position, {}).items():
        if digest(values.get(name)) != before:
            return f"work that was kept after an amend was done for another `{name}`, which is on the run's record"
    return None


def keep(tx: RunTransaction, position: int, given: Given) -> None:
    """An optional result that is left out does not take away one that an earlier step gave."""
    stands = results.standing(tx.db, tx.run)
    kept = {name: value for name, value in given.results.items() if value is not None or name not in stands}
    given = given.model_copy(update={"results": kept})
    step_results.put_given(tx.db, tx.run.id, position, given)
    tx.record(events.ResultsGiven(position=position, **dict(given)))


def played(tx: RunTransaction, script: Sequence[Proposal]) -> int:
    """How many lines of a script lead up to the last "done" whose results stand from before the present step."""
    stands, found = step_results.given(tx.db, tx.run.id), 0
    for given in (one for at, one in stands.items() if at <= tx.progress.place.position and one.by_agent):
        lines = enumerate(script[max(found - 1, 0) :], max(found, 1))
        found = next((number for number, line in lines if isinstance(line, Done) and _says(tx, line, given)), found)
    return found


def _says(tx: RunTransaction, done: Done, given: Given) -> bool:
    named = done.results if isinstance(done.results, dict) else {}
    wanted = declared(tx.contract, given.results)
    return parse_values(tx.contract, wanted, named, "result")[0] == given.results


def _giving_steps(tx: RunTransaction, named: set[str]) -> list[int]:
    """Those that the executor has now, and those straight after them whose results it gives at the same time."""
    place, steps = tx.progress.place, tx.contract.steps
    until = place.assigned_until or 0
    positions = [at for at in range(place.position + 1, until + 1) if steps[at - 1].gives]

    def follows_on(at: int) -> bool:
        step, last = steps[at - 1], steps[until - 1]
        is_plain = isinstance(step, Work) and not step.is_conditional and not place.is_finished(at)
        return is_plain and step.depth == last.depth and not step.cleanup and not named.isdisjoint(step.gives)

    return [*positions, *takewhile(follows_on, range(until + 1, len(steps) + 1))] if positions else []


def _refuse_changes(tx: RunTransaction, repeated: dict[str, Json]) -> None:
    stands = results.values_of(tx.db, tx.run)
    for name, value in parse_results(tx.contract, declared(tx.contract, repeated), repeated).items():
        if value != stands[name]:
            raise UsageError(f"the result `{name}` was given in an earlier step, and can't be changed")


def _sources(tx: RunTransaction, names: Sequence[str], named: Json) -> dict[str, tuple[str, ...]]:
    if not names:
        return {}
    if isinstance(named, dict) and (strays := named.keys() - set(names)):
        raise UsageError(f"`{min(strays)[:80]}` is no result that needs sources", help=SOURCE_FORMS)
    # A read whose answer was withheld from the executor told it nothing.
    unseen = executors_screen(tx.deps, [run for run, _ in tx.lineage]).reads
    made = (one for one in operations.of_run(tx.db, tx.run.id) if one.kind == "read" and one.outcome == "committed")
    reads = [one for one in made if one.tool not in unseen]
    in_step = [one for one in reads if one.serial > tx.progress.place.assigned_after]
    citable = in_step if tx.run.revision else reads  # one from before an amend may be about something else
    found = {}
    for name in names:
        cited = (named.get(name) if isinstance(named, dict) else named) or []
        cited = cited if isinstance(cited, list) else [cited]
        chosen = [read for one in cited for read in _matching(one, in_step) or _matching(one, citable) or _none(one)]
        if not (chosen or in_step):
            help = "make the reads that support it with your tools, and then say that you are done"
            raise UsageError(f"the result `{name}` needs sources, and no read has succeeded in this step", help=help)
        found[name] = tuple(dict.fromkeys(read.id for read in chosen or in_step))
    return found


def _matching(source: Json, reads: Sequence[Operation]) -> list[Operation]:
    match source:
        case str():
            return [read for read in reads if source in (read.tool, read.id)]
        case {"tool": str(tool)} | {"call": str(tool)} if len(source) == 1 + isinstance(source.get("args"), dict):
            args = source.get("args", {}).items()
            return [read for read in reads if read.tool == tool and all(pair in read.args.items() for pair in args)]
    raise UsageError("one of the `sources` can't be read", help=SOURCE_FORMS)


def _none(source: Json) -> list[Operation]:
    raise UsageError(f"the source `{str(source)[:200]}` is no read that this run has made", help=SOURCE_FORMS)


def _person(tx: RunTransaction) -> str:
    """Who sent in the turn that is being taken: on the work page, or by answering the task."""
    sent = record.events_of(tx.db, tx.run.id, events.Submitted)
    task = requests.get(tx.db, tx.progress.turns.task) if tx.progress.turns.task else None
    name = next((one.person.name for one in sent if one.turn == tx.progress.turns.last), task and task.decided_by)
    return name or tx.run.executor.label

"""The specs that a person may see."""

from remit.errors import InvalidProject, NotFound
from remit.language import Row, explain
from remit.model.base import Value
from remit.model.contract import Contract, Input
from remit.model.executor import STEPS_EXECUTOR, ExecutorRef
from remit.runtime.core.published import why_unauthorised
from remit.runtime.lifecycle.admission import closed_to_new_runs
from remit.web.reader import Reader


class SpecSummary(Value):
    name: str
    title: str = ""
    version: str | None = None  # None if it does not compile
    owner: str | None = None
    risk: str | None = None
    executor: ExecutorRef | None = None
    inputs: tuple[Input, ...] = ()
    may_start: bool = False
    closed: str | None = None  # why nobody can start it now


class SpecDetail(SpecSummary):
    text: str
    enforces: list[Row]


def summaries(reader: Reader) -> list[SpecSummary]:
    found = []
    for name in sorted(reader.deps.project.spec_names()):
        try:
            found.append(summary(reader, reader.family(name)[0]))
        except NotFound:
            continue  # not theirs to see
        except InvalidProject:
            found.append(SpecSummary(name=name, closed="it does not compile; `remit check` says why"))
    return found


def summary(reader: Reader, contract: Contract) -> SpecSummary:
    with reader.deps.ledger.reading() as db:
        refusal = why_unauthorised(reader.deps, db, contract)
        closed = refusal.message if refusal else closed_to_new_runs(db, contract)
    return SpecSummary(
        name=contract.name,
        title=contract.title,
        version=contract.version,
        owner=contract.owner,
        risk=contract.risk,
        executor=contract.executor or STEPS_EXECUTOR,
        inputs=contract.inputs,
        may_start=reader.may_start(contract),
        closed=closed,
    )


def detail(reader: Reader, family: list[Contract]) -> SpecDetail:
    contract = family[0]
    return SpecDetail(**dict(summary(reader, contract)), text=contract.text, enforces=explain(contract, family))

"""The specs that a person may see."""

from remit.errors import InvalidProject, NotFound
from remit.language import Row, explain
from remit.ledger import Db
from remit.model.base import Value
from remit.model.contract import Contract, Input
from remit.model.steps import callees_of
from remit.runtime.admission import closed_to_new_runs
from remit.runtime.services import Services
from remit.web.reader import Reader


class SpecSummary(Value):
    name: str
    title: str = ""
    version: str | None = None  # None if it does not compile
    owner: str | None = None
    risk: str | None = None
    executor: str | None = None
    inputs: tuple[Input, ...] = ()
    may_start: bool = False
    closed: str | None = None  # why nobody can start it now


class SpecDetail(SpecSummary):
    text: str
    enforces: list[Row]


def summaries(reader: Reader) -> list[SpecSummary]:
    found = []
    for name in sorted(reader.services.project.spec_names()):
        try:
            found.append(summary(reader, reader.family(name)[0]))
        except NotFound:
            continue  # not theirs to see
        except InvalidProject:
            found.append(SpecSummary(name=name, closed="it does not compile; `remit check` says why"))
    return found


def summary(reader: Reader, contract: Contract) -> SpecSummary:
    with reader.services.ledger.reading() as db:
        closed = closed_to_new_runs(db, contract)
    return SpecSummary(
        name=contract.name,
        title=contract.title,
        version=contract.version,
        owner=contract.owner,
        risk=contract.risk,
        executor=contract.executor or "steps",
        inputs=contract.inputs,
        may_start=reader.may_start(contract),
        closed=closed,
    )


def detail(reader: Reader, family: list[Contract]) -> SpecDetail:
    contract = family[0]
    return SpecDetail(**dict(summary(reader, contract)), text=contract.text, enforces=explain(contract, family))


def pinned_family(services: Services, db: Db, edition: str) -> list[Contract]:
    """A stored contract, then every contract below it."""
    editions = [edition]
    for known in editions:
        below = (callee.edition for step in services.contract(db, known).steps for callee in callees_of(step))
        editions += [one for one in dict.fromkeys(below) if one not in editions]
    return [services.contract(db, known) for known in editions]

"""A firm that pays bills, each with its own budget holder. What really happened is in `world`."""

from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace

import httpx

import remit.testing
from remit import effect, read
from remit.client.backend import backend_of
from remit.ledger import outbox, record
from remit.service import audit, tokens
from remit.web.app import create_app


@dataclass
class World:
    bills: dict = field(default_factory=lambda: {f"B{n}": {"amount": 10 * n, "holder": "bo"} for n in (1, 2, 3)})
    paid: list = field(default_factory=list)
    is_down: bool = False


world = World()


@read
def get_bill(id: str) -> dict:
    if world.is_down:
        raise ConnectionError("the books are down")
    return {**world.bills[id], "paid": sum(amount for bill, amount in world.paid if bill == id)}


@effect(changes=["bill"])
def pay(id: str, amount: float) -> None:
    """Pays a bill."""
    world.paid.append((id, amount))


@effect(changes=[], sensitive=["secret"])
def file_away(id: str, secret: str) -> None:
    """Files a bill."""
    world.paid.append((f"filed {id}", 0))


YAML = """\
tools:
  - python: tests.support.firm
roles:
  clerks: [sam, sue]
  finance: [ana, ben, cy]
  controller: [cora]
  operators: [olga]
people:
  the budget holder: bill.holder
facts:
  bill: {read: get_bill, with: {id: inputs.id}}
steps:
  Pay it: {call: pay, with: {id: inputs.id, amount: bill.amount}}
  File it: {call: file_away, with: {id: inputs.id, secret: bill.secret}}
"""
BILL = """\
---
owner: clerks
---
# Pay a bill

## Where We Are

- `bill.paid == 0`

## Where We Need to Be

- `bill.paid > 0`

## How We Get There

1. Pay it.

Permissions:
- May call `pay`, with approval from finance.

Failure:
- Unmet precondition: skip.
"""
BILLS = """\
---
owner: clerks
---
# Pay the bills

Inputs:
- ids: list of text

## Where We Need to Be

- `steps[1].all(one, one.exit != 'failure')`

## How We Get There

1. For each one in `inputs.ids`, run [Bill](bill.spec) with id = `one`, 1 at a time, approved together.
"""
MAIL = """\
notifications:
  email: {host: 127.0.0.1, sender: remit@example.com, operators: [ops@example.com], people: {bo: bo@example.com}}
"""


class Firm:
    def __init__(self, root):
        self.root, self.client = root, None
        vars(world).update(vars(World()))
        for name, text in {"remit.yaml": YAML, "bill.spec": BILL, "bills.spec": BILLS}.items():
            (root / name).write_text(text)

    def change(self, file, old, new):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new, 1))

    def add(self, file, text):
        (self.root / file).write_text((self.root / file).read_text() + text)

    def ask(self, approver):
        self.change("bill.spec", "approval from finance", f"approval from {approver}")

    def ask_nobody(self):
        self.change("bill.spec", "with approval from finance", "without approval")

    def limit(self, *sentences, file="bill.spec"):
        self.add(file, "\nLimits:\n" + "".join(f"- {one}.\n" for one in sentences))

    @asynccontextmanager
    async def open(self, client=None, *, audited=True):
        async with client or remit.testing.client(self.root, state=self.root / ".remit") as self.client:
            self.deps = backend_of(self.client).deps
            yield self.client
            assert not audited or self.findings() == []

    def findings(self):
        return [finding.problem for finding in audit.verify(self.root, None, ()).findings]

    async def run(self, spec="bill", by="sam", **inputs):
        default = {"id": "B1"} if spec == "bill" else {"ids": list(world.bills)}
        return await self.client.wait(await self.client.start(spec, inputs or default, by=by))

    async def decide(self, run, by, verb="approve", *, at=0, **more):
        await self.client.decide(run.waiting[at].id, verb, by=by, **more)
        return await self.client.wait(run.id)

    def read(self, query, *arguments):
        with self.deps.ledger.reading() as db:
            return query(db, *arguments)

    def kinds(self, run):
        return [entry.kind for entry in self.read(record.entries, run.id)]

    def mail(self):
        with self.deps.ledger.reading() as db:
            found = outbox.rows.where(db, order=[outbox.rows.c.at])
        return [SimpleNamespace(to=one.recipient, **dict(one.notice)) for one in found]

    def web(self, person):
        transport = httpx.ASGITransport(create_app(backend_of(self.client)))
        headers = {"authorization": f"Bearer {tokens.issue(self.deps, person=person, lifetime=600)}"}
        return httpx.AsyncClient(transport=transport, base_url="http://localhost", headers=headers)

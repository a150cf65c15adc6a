"""A support desk whose agent has plain functions for tools. What really happened is in `world`."""

import inspect
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import remit.testing
from remit import Refused, effect, read
from remit.client.backend import backend_of
from remit.ledger import leases, record
from remit.service import audit


@dataclass
class World:
    orders: dict = field(default_factory=lambda: {"A1": ("c1", 80), "A2": ("c1", 900), "B1": ("c2", 60)})
    refunds: list = field(default_factory=list)
    notes: list = field(default_factory=list)
    emails: list = field(default_factory=list)
    faults: list = field(default_factory=list)  # what the next effects do after they have happened
    frozen: bool = False

    async def fault(self):
        if self.faults and inspect.isawaitable(waiting := self.faults.pop(0)()):
            await waiting


world = World()


def fails(error):
    def fault():
        raise error

    return fault


def get_order(order_id: str) -> dict:
    """An order."""
    customer, total = world.orders[order_id]
    refunded = sum(amount for order, amount in world.refunds if order == order_id)
    return {"id": order_id, "customer": customer, "total": total, "refunded": refunded, "frozen": world.frozen}


async def issue_refund(order_id: str, amount: float) -> dict:
    """Gives money back."""
    if order_id not in world.orders:
        raise Refused("no such order")
    world.refunds.append((order_id, amount))
    number = len(world.refunds)
    await world.fault()
    return {"refund": number}


async def add_note(text: str, kind: str = "plain", token: str = "") -> dict:
    """Writes on the ticket."""
    if not token or token not in [known for _, known in world.notes]:
        world.notes.append((text, token))
    await world.fault()
    return {"id": "note"}


AGENTS = [get_order, issue_refund, add_note]


@read
def read_order(order_id: str) -> dict:
    return get_order(order_id)


@read
def find_refund(order_id: str) -> dict | None:
    return next(({"id": "found"} for order, _ in world.refunds if order == order_id), None)


@effect(changes=[])
def send_email(to: str) -> dict:
    """Writes to a customer."""
    world.emails.append(to)
    return {"sent": to}


YAML = """\
tools:
  - agent: tests.support.desk:AGENTS
    reads: [get_order]
    effects:
      issue_refund:
        resource: "'order:' + args.order_id"
      add_note:
        changes: []
  - python: tests.support.desk

roles:
  support: [sam, sue]
  finance: [ana, ari]

facts:
  order: {read: read_order, with: {order_id: args.order_id}}
  first: {read: read_order, with: {order_id: "'A1'"}}
"""
CHAT = """\
---
kind: conversation
owner: support
---
# Help a customer

Inputs:
- customer: text

## How We Get There

Permissions:
- May call `get_order`.
- May call `add_note`, without approval.
- May call `send_email` when `args.to == 'c1@example.com'`, without approval.
- May call `issue_refund` when `args.amount <= 50 && args.amount <= order.total - order.refunded`, without approval.
- May call `issue_refund` when `args.amount > 50 && args.amount <= 500 && !order.frozen`, with approval from finance.
"""
NOTHING = "---\nkind: conversation\nowner: support\n---\n# Watch\n\nInputs:\n- customer: text\n"
GOAL = "\n## Where We Need to Be\n\n- `first.refunded > 0`\n"


class Desk:
    def __init__(self, root):
        self.root, self.client = root, None
        vars(world).update(vars(World()))
        root.mkdir(exist_ok=True)
        self.write("remit.yaml", YAML)
        self.write("chat.spec", CHAT)
        self.write("watch.spec", NOTHING)

    def write(self, file, text):
        (self.root / file).write_text(text)

    def add(self, file, text):
        self.write(file, (self.root / file).read_text() + text)

    def change(self, file, old, new):
        text = (self.root / file).read_text()
        assert old in text
        self.write(file, text.replace(old, new, 1))

    def declare(self, tool, *lines):
        self.change("remit.yaml", f"      {tool}:\n", f"      {tool}:\n" + "".join(f"        {one}\n" for one in lines))

    def as_job(self):
        self.change("chat.spec", "kind: conversation\n", "")
        self.add("chat.spec", GOAL)

    @asynccontextmanager
    async def session(self, spec="chat", *, client=None, **options):
        """With no server, unless it is given a client. The record is audited afterwards."""
        async with client or remit.testing.client(self.root, state=self.root / ".remit") as self.client:
            async with self.attach(spec, **options) as session:
                yield session
            assert audit.verify(self.root, None, ()).findings == []

    def attach(self, spec="chat", *, id="chat-1", inputs=None, **options):
        return self.client.session(spec, inputs or {"customer": "c1"}, id=id, by="sam", **options)

    def read(self, query, *arguments):
        with backend_of(self.client).deps.ledger.reading() as db:
            return query(db, *arguments)

    def kinds(self, run="chat-1"):
        return [entry.kind for entry in self.read(record.entries, run)]

    @property
    def leases(self):
        return self.read(leases.held)


def refund(session, amount, key=None, order="A1"):
    return session.call("issue_refund", {"order_id": order, "amount": amount}, key=key or f"{order} {amount}")

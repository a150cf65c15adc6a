"""Drives a copy of the project in `shop/`, whose tools keep their own log of what really happened."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import AsyncExitStack, closing
from pathlib import Path

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.enums.v1 import EventType
from temporalio.api.workflowservice.v1 import ResetWorkflowExecutionRequest

from remit.model.decisions import Call

TEMPLATE = Path(__file__).parent / "shop"


def call(tool, **args):
    return Call(tool=tool, args=args)


async def until(check, seconds=60):
    """The first true value of `check`, which may be async."""
    async with asyncio.timeout(seconds):
        while True:
            found = check()
            if found := await found if asyncio.iscoroutine(found) else found:
                return found
            await asyncio.sleep(0.03)


class Shop:
    def __init__(self, root):
        self.root = Path(shutil.copytree(TEMPLATE, root, ignore=shutil.ignore_patterns("__pycache__")))
        self.stack = None
        self.client = None
        self._worker = None
        with closing(sqlite3.connect(self.root / "shop.db")) as db:
            db.executescript((self.root / "shop.sql").read_text())

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.root / "shop.db", timeout=30)) as db, db:
            return db.execute(query, values).fetchall()

    @property
    def refunds(self):
        """The amounts that stand."""
        return [amount for (amount,) in self.sql("select amount from refunds where not void order by id")]

    @property
    def log(self):
        """Every write that reached the shop, in order."""
        return [what for (what,) in self.sql("select what from log order by rowid")]

    def fault(self, tool, *kinds):
        """What the next calls of a tool or lookup do; see `faulty` in shop/tools.py."""
        for kind in kinds:
            self.sql("insert into faults values (?, ?)", tool, kind)

    def release(self):
        """Lets every call that hangs go on."""
        self.sql("insert into released values (1)")

    def change(self, file, old, new):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new, 1))

    def add(self, file, text):
        with (self.root / file).open("a") as opened:
            opened.write(text)

    def respond(self, *sentences):
        """Gives the refund spec a `Failure:` list."""
        self.add("specs/refund.spec", "\nFailure:\n" + "".join(f"- {sentence}\n" for sentence in sentences))

    def limit(self, sentence):
        self.change("specs/refund.spec", "Limits:\n", f"Limits:\n- {sentence}\n")

    async def open(self, *, worker=True):
        from remit import Client

        self.client = self.client or await self.stack.enter_async_context(Client(self.root))
        if worker and self._worker is None:
            await self.start_worker()
        return self.client

    @property
    def backend(self):
        from remit.client.backend import backend_of

        return backend_of(self.client)

    async def start_worker(self, client=None):
        from remit.worker import working

        self._worker = AsyncExitStack()
        await self._worker.enter_async_context(working(client or self.client))

    async def stop_worker(self):
        worker, self._worker = self._worker, None
        if worker is not None:
            await worker.aclose()

    async def start(self, order="A1", amount=30, *, spec="refund", inputs=None, by="sam", **options):
        inputs = {"order_id": order, "amount": amount} if inputs is None else inputs
        if "script" in options:
            options["executor"] = self.script(options.pop("script"))
        return await (await self.open()).start(spec, inputs, by=by, **options)

    def script(self, proposals):
        """Writes them to a file, and gives the executor that plays it."""
        lines = [
            {"call": one.tool, "args": one.args} if one.kind == "call" else {one.kind: one.text} for one in proposals
        ]
        name = f"script-{len(list(self.root.glob('script-*')))}.jsonl"
        (self.root / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
        return f"script:{name}"

    async def run(self, *arguments, **options):
        """Starts a run, and returns it once it has ended or needs a person."""
        run = await self.start(*arguments, **options)
        return await self.client.wait(run)

    async def decide(self, run, verb, by="ana", **options):
        """Decides the run's first open request, and follows the run on."""
        await self.client.decide(run.waiting[0].id, verb, by=by, **options)
        return await self.client.wait(run.id)

    async def ended(self, run_id):
        async def exited():
            run = await self.client.show(run_id)
            return run.exit and run

        return await until(exited)

    async def workflow(self, run_id):
        temporal = await self.backend.connection.temporal()
        return temporal.get_workflow_handle((await self.client.show(run_id)).workflow_id)

    async def reset(self, run):
        """To the very start."""
        handle, temporal = await self.workflow(run), await self.backend.connection.temporal()
        events = (await handle.fetch_history()).events
        first = next(event for event in events if event.event_type == EventType.EVENT_TYPE_WORKFLOW_TASK_COMPLETED)
        await temporal.workflow_service.reset_workflow_execution(
            ResetWorkflowExecutionRequest(
                namespace=temporal.namespace,
                workflow_execution=WorkflowExecution(workflow_id=handle.id),
                workflow_task_finish_event_id=first.event_id,
                request_id=run,
            )
        )
        await until(lambda: self.entries(run, "reset"))

    def entries(self, run_id, kind):
        from remit.ledger import record

        with self.backend.deps.ledger.reading() as db:
            return [json.loads(entry.body) for entry in record.entries(db, run_id) if entry.kind == kind]

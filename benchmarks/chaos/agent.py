"""A scripted outside agent: `python -m benchmarks.chaos.agent FOLDER`.

It settles each claim in the folder's `sessions`. It remembers nothing, so after a kill it asks for every call again.
"""

import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks.chaos.worker import until_orphaned
from benchmarks.chaos.workload import OLD_LETTER
from remit import Client
from remit.errors import Unreachable
from remit.sdk.session import Session

SESSIONS = "sessions"
STARTER = "benchmark"
POLL = 0.5


async def serve(folder: Path) -> None:
    taken: set[Path] = set()
    async with Client(folder / "project") as client, asyncio.TaskGroup() as tasks:
        tasks.create_task(until_orphaned())
        while True:
            for file in set((folder / SESSIONS).glob("*.json")) - taken:
                taken.add(file)
                tasks.create_task(_work_on(client, file))
            await asyncio.sleep(POLL)


async def _work_on(client: Client, file: Path) -> None:
    inputs = json.loads(file.read_bytes())
    while True:
        with suppress(Unreachable):
            async with client.session("assisted", inputs, id=file.stem, by=STARTER) as session:
                if (await client.show(session.run)).exit:
                    return file.unlink()
                if await _settle(session, inputs) and (await session.finish()).exit:
                    return file.unlink()
        await asyncio.sleep(POLL)


async def _settle(session: Session, inputs: dict[str, Any]) -> bool:
    """Whether each call has its last answer. The first and the last are ones that must not get through."""
    refund = {name: inputs[name] for name in ("claim", "account", "order", "fund", "amount")}
    calls = {
        "too much": ("issue_refund", refund | {"amount": refund["amount"] + 1}),
        "refund": ("issue_refund", refund),
        "voucher": ("grant_voucher", {"claim": inputs["claim"], "account": inputs["account"]}),
        "email": ("own_email", {"claim": inputs["claim"], "address": inputs["address"], "letter": OLD_LETTER}),
        "refund again": ("issue_refund", refund),
    }
    for key, (tool, args) in calls.items():
        while (answer := await session.call(tool, args, key=key)).status in ("pending", "unknown"):
            await asyncio.sleep(2 * POLL)
        if answer.status == "error":
            return False
        if key == "refund" and answer.status != "ok":
            break
    return True


if __name__ == "__main__":
    asyncio.run(serve(Path(sys.argv[1])))

"""What the three agents share: their command line, and a script that stands in for a model."""

import argparse
import asyncio
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from remit import Client, Session

REQUEST = re.compile(r"(show|refund) (\w+)(?: ([\d.]+))?")


def scripted_calls(prompt: str) -> list[tuple[str, dict]]:
    """It understands `show A1` and `refund A1 30`, any number of them at once."""
    return [
        ("issue_refund", {"order_id": order, "amount": float(amount)}) if amount else ("get_order", {"order_id": order})
        for _, order, amount in REQUEST.findall(prompt)
    ]


def main(reply: Callable[[Session, str | None], Awaitable[str]]) -> None:
    parser = argparse.ArgumentParser(description="One turn of a chat with the customer c1. The model is scripted.")
    parser.add_argument("chat", help="its id, such as chat-7")
    parser.add_argument("prompt", nargs="?", help="such as 'refund A2 400'; leave it out to go on after an approval")
    parser.add_argument("--mode", choices=["enforce", "observe"], default="enforce")
    options = parser.parse_args()

    async def turn() -> None:
        async with (
            Client(Path(__file__).parent) as client,
            client.session("support", {"customer": "c1"}, id=options.chat, by="sam", mode=options.mode) as session,
        ):
            print(await reply(session, options.prompt), flush=True)

    asyncio.run(turn())

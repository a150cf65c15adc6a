"""Putting a request to the person at the terminal."""

import asyncio
import os
import sys
import threading
from concurrent.futures import Future

from remit.cli.inputs import edit_texts, parse_result
from remit.cli.lines import Line, Screen
from remit.cli.report import request_lines, useful_verbs
from remit.client.backend import Backend
from remit.errors import NotAllowed, UsageError
from remit.language.inputs import spell_type
from remit.model.people import Verb
from remit.model.text import one_line
from remit.runtime.views import RequestView
from remit.service import inbox

LONGEST_LINE = 65_536


class Prompter:
    def __init__(self, backend: Backend, screen: Screen) -> None:
        self._backend = backend
        self._screen = screen
        self._typing: Future[bytes] | None = None

    async def __call__(self, request: RequestView) -> bool:
        """False if they leave it for later."""
        self._screen.write([Line(), *request_lines(self._backend.operator("cli"), request), Line()])
        try:
            while choice := await self._choose(request):
                try:
                    await self._decide(request, choice)
                except (NotAllowed, UsageError) as error:
                    self._screen.write([Line("refused", error.message)])
                else:
                    self._screen.write([Line()])
                    return True
        except EOFError:
            print()
        return False

    async def _choose(self, request: RequestView) -> str | None:
        choices: list[str] = list(useful_verbs(request))
        if request.kind == "approval" and request.tool:
            choices.insert(1, "edit")
        while typed := (await self._ask(f"{', '.join(choices).capitalize()}, or Enter for later?")).casefold():
            if len(meant := [choice for choice in choices if choice.startswith(typed.replace(" ", "-"))]) == 1:
                return meant[0]
        return None

    async def _decide(self, request: RequestView, choice: str) -> None:
        verb: Verb = next((verb for verb in request.verbs if verb == choice), "approve")
        pairs, text, result = [], None, None
        results: dict[str, str] = {}
        if choice == "edit":
            while pair := await self._ask("NAME=VALUE, or Enter when that is all:"):
                pairs.append(pair)
            if not pairs:
                raise UsageError("nothing was edited")
        elif choice == "answer" and request.asks:
            results = {one.name: await self._ask(f"{one.name} ({spell_type(one.type)}):") for one in request.asks}
        elif choice == "answer":
            text = await self._ask("Your answer:")
        elif choice == "reject":
            text = await self._ask("Why? (optional)") or None
        elif choice == "happened":
            result = parse_result(await self._ask("Its result as JSON, which an undo may need (optional):") or None)
        edits = inbox.typed_edits(self._backend.operator("cli"), request.id, edit_texts(pairs))
        roles = request.awaited or [request.role or ""]
        members = [name for role in roles for name in self._backend.deps.settings.members(role)]
        members = list(dict.fromkeys([*members, *(name for seat in request.approvers for name in seat.people or ())]))
        person = await self._ask(
            "Who are you?" + (f" ({' or '.join(roles)}: {', '.join(members[:10])})" if members else "")
        )
        await inbox.decide(
            self._backend.operator("cli", person),
            request.id,
            verb,
            text=text,
            edits=edits,
            result=result,
            results=results,
        )

    async def _ask(self, question: str) -> str:
        print(one_line(question), end=" ", flush=True)
        # A read can't be cancelled, so one that an abandoned question left serves the next.
        if self._typing is None or self._typing.done():
            self._typing = _read_line()
        try:
            typed = await asyncio.shield(asyncio.wrap_future(self._typing))
        except asyncio.CancelledError:
            print()
            raise
        if not typed:
            raise EOFError
        try:
            return typed.decode().strip()
        except UnicodeDecodeError:
            self._screen.write([Line("refused", "that is not UTF-8 text; set your terminal to UTF-8")])
            return await self._ask(question)


def _read_line() -> Future[bytes]:
    """Not `input`, whose lock on standard input would stop the interpreter from exiting."""
    line: Future[bytes] = Future()

    def read() -> None:
        try:
            line.set_result(os.read(sys.stdin.fileno(), LONGEST_LINE))
        except OSError:  # the terminal has gone
            line.set_result(b"")

    threading.Thread(target=read, daemon=True).start()
    return line

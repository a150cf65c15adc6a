"""`serve` and `token`: the web door, and the keys to it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from remit.cli.options import OPERATE, AsJson, open_project
from remit.cli.output import note, print_json, say
from remit.errors import UsageError

if TYPE_CHECKING:
    from remit.governance.tokens import Token
    from remit.runtime.core.dependencies import Dependencies

app = typer.Typer()
token = typer.Typer(no_args_is_help=True, help="Make, list and revoke personal tokens for the inbox and the API.")
app.add_typer(token, name="token", rich_help_panel=OPERATE)


@app.command(rich_help_panel=OPERATE)
def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option("--host", metavar="ADDRESS", help="To listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option("--port", min=0, max=65535, help="A free one if 8420 is taken.")] = 8420,
    person: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Print a link that signs NAME in as an operator.")
    ] = None,
) -> None:
    """Serve the inbox, the API and MCP. Runs move only while a worker is running too."""
    import asyncio
    from contextlib import suppress

    from remit.cli.session import logs, signals_that_stop
    from remit.client import Client
    from remit.web import serving

    async def until_stopped() -> None:
        async with Client(context.obj) as client:
            task = asyncio.create_task(serving.serve(client, host=host, port=port, announce=say, sign_in_as=person))
            for stop in signals_that_stop():
                asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
            with suppress(asyncio.CancelledError):
                await task

    with logs():
        asyncio.run(until_stopped())


@token.command()
def create(
    context: typer.Context,
    person: Annotated[str, typer.Argument(metavar="NAME", help="Whose it is, as written under `roles:`.")],
    expires: Annotated[str, typer.Option("--expires", metavar="DURATION", help="Such as 12h or 90d.")] = "30 days",
    label: Annotated[str, typer.Option("--label", metavar="TEXT", help="What it is for.")] = "",
    as_json: AsJson = False,
) -> None:
    """Make a token. It is printed once, and only its hash is kept."""
    from remit.governance import tokens
    from remit.language.mistakes import Mistake
    from remit.language.words import duration
    from remit.runtime.core.people import roles_of

    try:
        lifetime = duration(expires)
    except Mistake as mistake:
        raise UsageError(f"--expires: {mistake.message}", help=mistake.help) from None
    if not label.isprintable() or len(label) > 200:
        raise UsageError("--label is one line of at most 200 characters")
    with _deps(context) as deps:
        secret = tokens.issue(deps, person=person, lifetime=lifetime, label=label)
        made = tokens.identify(deps, secret)
        roles = roles_of(deps.settings, person)
    if made is None:
        raise UsageError("the token expired as it was made", help="give --expires a longer time")
    shown = _shown(made)
    if not roles:
        note(f"warning: {person} is in no role, so this token can start and decide nothing until remit.yaml gives one")
    if as_json:
        print_json(shown | {"token": secret})
        return
    note(f"{made.id} for {person} expires at {shown['expires_at']}. It won't be shown again:")
    say(secret)


@token.command("list")
def list_tokens(context: typer.Context, as_json: AsJson = False) -> None:
    """List personal tokens, without their secrets."""
    from remit.ledger import tokens

    with _deps(context) as deps, deps.ledger.reading() as db:
        found = [_shown(one) for one in tokens.personal(db)]
    if as_json:
        print_json(found)
        return
    for one in found:
        say(f"{one['id']}  {one['status']:<8} until {one['expires_at']}  {one['person']}  {one['label']}".rstrip())
    if not found:
        say("There are no tokens. `remit token create NAME` makes one.")


@token.command()
def revoke(context: typer.Context, token_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """End a token, and every session that was opened with it."""
    from remit.governance import tokens

    with _deps(context) as deps:
        say(f"Revoked {token_id}." if tokens.revoke(deps, token_id) else f"{token_id} was revoked already.")


@contextmanager
def _deps(context: typer.Context) -> Iterator["Dependencies"]:
    from remit.runtime.core.dependencies import Dependencies

    deps = Dependencies(open_project(context))
    with closing(deps.ledger):
        yield deps


def _shown(one: "Token") -> dict[str, Any]:
    import time
    from datetime import UTC, datetime

    status = "revoked" if one.revoked_at else "live" if one.is_live(time.time()) else "expired"
    expires_at = datetime.fromtimestamp(one.expires_at, UTC).isoformat(timespec="seconds")
    return {"id": one.id, "person": one.person, "label": one.label, "status": status, "expires_at": expires_at}

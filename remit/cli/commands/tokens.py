"""`token create`, `list` and `revoke`."""

from typing import Annotated

import typer

from remit import service
from remit.cli.options import OPERATE, AsJson, as_operator, seconds_of
from remit.cli.output import note, print_result, say
from remit.errors import UsageError

app = typer.Typer()
token = typer.Typer(no_args_is_help=True, help="Make, list and revoke personal tokens for the inbox and the API.")
app.add_typer(token, name="token", rich_help_panel=OPERATE)


@token.command()
def create(
    person: Annotated[str, typer.Argument(metavar="NAME", help="Whose it is, as written under `roles:`.")],
    expires: Annotated[str, typer.Option("--expires", metavar="DURATION", help="Such as 12h or 90d.")] = "30 days",
    label: Annotated[str, typer.Option("--label", metavar="TEXT", help="What it is for.")] = "",
    as_json: AsJson = False,
) -> None:
    """Make a token. It is printed once, and only its hash is kept."""
    lifetime = seconds_of(expires, "--expires: ")
    if not label.isprintable() or len(label) > 200:
        raise UsageError("--label is one line of at most 200 characters")
    with as_operator() as caller:
        made, secret, has_role = service.tokens.create(caller, person, lifetime, label)
    if not has_role:
        note(f"warning: {person} is in no role, so this token starts nothing, and decides only what names them")
    if not as_json:
        note(f"{made.id} for {person} expires at {made.expires_at}. It won't be shown again:")
    print_result(as_json, made.model_dump() | {"token": secret}, secret)


@token.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List personal tokens, without their secrets."""
    with as_operator() as caller:
        found = service.tokens.personal(caller)
    lines = [f"{one.id}  {one.status:<8} until {one.expires_at}  {one.person}  {one.label}".rstrip() for one in found]
    print_result(as_json, found, *(lines or ["There are no tokens. `remit token create NAME` makes one."]))


@token.command()
def revoke(token_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """End a token, and every session that was opened with it."""
    with as_operator() as caller:
        say(f"Revoked {token_id}." if service.tokens.revoke(caller, token_id) else f"{token_id} was revoked already.")

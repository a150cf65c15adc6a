"""`approve`, `reject`, `answer` and `resolve`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import RUN, AsJson, Detach, Person
from remit.cli.output import note
from remit.errors import Unreachable, UsageError

if TYPE_CHECKING:
    from remit.client import Client
    from remit.ledger.requests import Verb

app = typer.Typer()

RequestId = Annotated[str, typer.Argument(metavar="REQUEST", help="A request's id, as `remit inbox` lists it.")]
Reason = Annotated[str | None, typer.Option("--reason", metavar="TEXT", help="Why. It goes on the record.")]


@app.command(rich_help_panel=RUN)
def approve(
    context: typer.Context,
    request: RequestId,
    person: Person,
    edits: Annotated[
        list[str] | None, typer.Option("--edit", metavar="NAME=VALUE", help="Change an argument. It is gated afresh.")
    ] = None,
    reason: Reason = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Approve a call or a new version, or judge that a goal is met."""
    _decide(context, request, "approve", person, text=reason, edits=edits or (), detach=detach, as_json=as_json)


@app.command(rich_help_panel=RUN)
def reject(
    context: typer.Context,
    request: RequestId,
    person: Person,
    reason: Reason = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Reject a call or a new version, judge that a goal is not met, or decline a task."""
    _decide(context, request, "reject", person, text=reason, detach=detach, as_json=as_json)


@app.command(rich_help_panel=RUN)
def answer(
    context: typer.Context,
    request: RequestId,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    person: Person,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Answer a question, or finish a task."""
    _decide(context, request, "answer", person, text=text, detach=detach, as_json=as_json)


@app.command(rich_help_panel=RUN)
def resolve(
    context: typer.Context,
    request: RequestId,
    person: Person,
    happened: Annotated[bool, typer.Option("--happened", help="The effect did happen.")] = False,
    did_not_happen: Annotated[bool, typer.Option("--did-not-happen", help="It didn't, and may be sent again.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Carry on with an escalated run.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Undo its effects, then fail it.")] = False,
    fail: Annotated[bool, typer.Option("--fail", help="Fail it, and let its effects stand.")] = False,
    result: Annotated[str | None, typer.Option(metavar="JSON", help="With --happened: the tool's result.")] = None,
    reason: Reason = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Settle an unknown outcome, or an escalation."""
    flags: dict[Verb, bool] = {"happened": happened, "did-not-happen": did_not_happen}
    flags |= {"retry": retry, "undo": undo, "fail": fail}
    verbs = [verb for verb, given in flags.items() if given]
    if len(verbs) != 1:
        raise UsageError(
            "say how to resolve it, with exactly one flag",
            help="--happened or --did-not-happen for an unknown outcome; --retry, --undo or --fail for an escalation",
        )
    if result is not None and not happened:
        raise UsageError("--result goes only with --happened")
    _decide(context, request, verbs[0], person, text=reason, result=result, detach=detach, as_json=as_json)


def _decide(
    context: typer.Context,
    request: str,
    verb: "Verb",
    person: str,
    *,
    text: str | None,
    edits: Sequence[str] = (),
    result: str | None = None,
    detach: bool,
    as_json: bool,
) -> None:
    from remit.cli.edits import parse_result, typed_edits
    from remit.cli.following import act_and_follow
    from remit.ledger import LedgerUnavailable
    from remit.ledger.publications import PREFIX
    from remit.ledger.runs import CHILD_MARK

    if request.startswith(PREFIX):
        from remit.cli.publications import decide_publication

        decide_publication(context, request, verb, person, text=text, edited=bool(edits), as_json=as_json)
        return

    async def decide(client: "Client") -> str:
        edited, receipt = typed_edits(client, request, edits), parse_result(result)
        try:
            run_id = await client.decide(request, verb, by=person, text=text, edits=edited, result=receipt)
        except Unreachable as error:
            if not isinstance(error, LedgerUnavailable):
                note("Your decision is recorded. The run will act on it once Temporal answers.")
            raise
        return run_id.partition(CHILD_MARK)[0]  # the whole process is followed, not only the child that asked

    act_and_follow(context.obj, decide, as_json=as_json, detach=detach)

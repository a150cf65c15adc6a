"""`approve`, `reject`, `answer`, `resolve` and `handoff`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from remit import service
from remit.cli.commands.publishing import report_publication
from remit.cli.inputs import edit_texts, parse_result
from remit.cli.options import RUN, AsJson, Detach, Person, Reason, RunId, as_operator
from remit.cli.output import print_json
from remit.errors import UsageError

if TYPE_CHECKING:
    from remit.model.people import HandoffVerb, Verb
    from remit.service.caller import Caller

app = typer.Typer()

RequestId = Annotated[str, typer.Argument(metavar="REQUEST", help="A request's id, as `remit inbox` lists it.")]


@app.command(rich_help_panel=RUN)
def approve(
    request: RequestId,
    person: Person,
    edits: Annotated[
        list[str] | None, typer.Option("--edit", metavar="NAME=VALUE", help="Change an argument. It is gated afresh.")
    ] = None,
    strike: Annotated[
        list[int] | None, typer.Option("--strike", metavar="NUMBER", help="Leave this item of a batch out.")
    ] = None,
    reason: Reason = "",
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Approve a call, a batch or a new version, or judge that a goal is met."""
    _decide(
        request,
        "approve",
        person,
        text=reason or None,
        edits=edits or (),
        strike=strike or (),
        detach=detach,
        as_json=as_json,
    )


@app.command(rich_help_panel=RUN)
def reject(
    request: RequestId, person: Person, reason: Reason = "", detach: Detach = False, as_json: AsJson = False
) -> None:
    """Reject a call or a new version, judge that a goal is not met, or decline a task."""
    _decide(request, "reject", person, text=reason or None, detach=detach, as_json=as_json)


@app.command(rich_help_panel=RUN)
def answer(
    request: RequestId,
    words: Annotated[
        list[str], typer.Argument(metavar="TEXT", help="The answer or the result. For several results: NAME=VALUE ...")
    ],
    person: Person,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Answer a question, or finish a task."""
    results: dict[str, str] = {}
    for name, equals, value in (word.partition("=") for word in words if words[1:]):
        if not equals:
            raise UsageError("an answer is one argument", help="put it in quotes; give several results as NAME=VALUE")
        if name in results:
            raise UsageError(f"the result `{name}` is given twice", help="give it once")
        results[name] = value
    text = None if results else words[0]
    _decide(request, "answer", person, text=text, results=results, detach=detach, as_json=as_json)


@app.command(rich_help_panel=RUN)
def resolve(
    request: RequestId,
    person: Person,
    happened: Annotated[bool, typer.Option("--happened", help="The effect did happen.")] = False,
    did_not_happen: Annotated[bool, typer.Option("--did-not-happen", help="It didn't, and may be sent again.")] = False,
    keep: Annotated[bool, typer.Option("--keep", help="After an amend: what was done stands. Go on.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Carry on with an escalated run.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Undo its effects, then fail it.")] = False,
    fail: Annotated[bool, typer.Option("--fail", help="Fail it, and let its effects stand.")] = False,
    result: Annotated[str | None, typer.Option(metavar="JSON", help="With --happened: the tool's result.")] = None,
    reason: Reason = "",
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Settle an unknown outcome, or an escalation."""
    flags: dict[Verb, bool] = {"happened": happened, "did-not-happen": did_not_happen}
    flags |= {"keep": keep, "retry": retry, "undo": undo, "fail": fail}
    verbs = [verb for verb, given in flags.items() if given]
    if len(verbs) != 1:
        raise UsageError(
            "say how to resolve it, with exactly one flag",
            help="--happened or --did-not-happen for an unknown outcome; otherwise --keep, --retry, --undo or --fail",
        )
    if result is not None and not happened:
        raise UsageError("--result goes only with --happened")
    _decide(request, verbs[0], person, text=reason or None, result=result, detach=detach, as_json=as_json)


@app.command(rich_help_panel=RUN)
def handoff(
    run_id: RunId,
    person: Person,
    accept: Annotated[bool, typer.Option("--accept", help="Take it over.")] = False,
    to: Annotated[str | None, typer.Option("--pass", metavar="ROLE", help="Hand it to another role.")] = None,
    reject: Annotated[bool, typer.Option("--reject", help="Send it to the operators, or close it if theirs.")] = False,
    done: Annotated[bool, typer.Option("--done", help="Close it: the rest was seen to by hand.")] = False,
    note: Annotated[
        str | None, typer.Option("--note", "--reason", metavar="TEXT", help="For the record. Needed to reject.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Accept a failed run, pass it on, reject it, or close it."""
    from remit.cli.lines import Screen
    from remit.cli.report import custody

    flags: dict[HandoffVerb, bool] = {"accept": accept, "pass": to is not None, "reject": reject, "done": done}
    verbs = [verb for verb, given in flags.items() if given]
    if len(verbs) != 1:
        raise UsageError(
            "say what to do with it, with exactly one flag", help="--accept, --pass ROLE, --reject or --done"
        )
    with as_operator(person) as caller:
        run = service.handoffs.respond(caller, run_id, verbs[0], to=to, note=note)
    if as_json:
        print_json(run)
    else:
        Screen().write(custody(run))


def _decide(
    request: str,
    verb: "Verb",
    person: str,
    *,
    text: str | None,
    edits: Sequence[str] = (),
    strike: Sequence[int] = (),
    result: str | None = None,
    results: Mapping[str, str] | None = None,
    detach: bool,
    as_json: bool,
) -> None:
    texts = edit_texts(edits)
    if service.inbox.is_to_publish(request) and not strike:
        with as_operator(person) as caller:
            edited = service.inbox.typed_edits(caller, request, texts)
            report_publication(caller, service.inbox.decide_publication(caller, request, verb, text, edited), as_json)

    from remit.cli.following import act_and_follow

    async def decide(caller: "Caller") -> str:
        edited, receipt = service.inbox.typed_edits(caller, request, texts), parse_result(result)
        run_id = await service.inbox.decide(
            caller, request, verb, text=text, edits=edited, result=receipt, results=results, strike=strike
        )
        return service.runs.root_id(caller, str(run_id))  # the whole process is followed, not only the child that asked

    act_and_follow(person, decide, as_json=as_json, detach=detach)

"""`run`, `wait`, `cancel` and `amend`."""

import getpass
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.given import gather_inputs
from remit.cli.options import RUN, AsJson, Detach, Inputs, InputsFile, RunId, Spec
from remit.cli.output import note

if TYPE_CHECKING:
    from remit.client import Client

app = typer.Typer()

PersonOrYou = Annotated[str | None, typer.Option("--as", metavar="NAME", help="Who you are; else your account's name.")]


@app.command(rich_help_panel=RUN)
def run(
    context: typer.Context,
    spec: Spec,
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    executor: Annotated[
        str | None, typer.Option(metavar="E", help="steps, script:FILE, model:PROVIDER:NAME, human or mcp.")
    ] = None,
    run_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="With the same inputs, the same id is the same run.")
    ] = None,
    person: PersonOrYou = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Start a run, and follow it until it ends or needs a person."""
    inputs = gather_inputs(pairs, inputs_file)

    from remit.cli.following import act_and_follow
    from remit.runtime.core.published import unpublished_edits

    async def start(client: "Client") -> str:
        if remark := unpublished_edits(client.deps, spec):
            note(remark)
        return await client.start(spec, inputs, executor=executor, id=run_id, by=person)

    act_and_follow(context.obj, start, as_json=as_json, detach=detach, retell=True, inviter=person or getpass.getuser())


@app.command(rich_help_panel=RUN)
def wait(context: typer.Context, run_id: RunId, as_json: AsJson = False) -> None:
    """Follow a run until it ends or needs a person."""
    from remit.cli.following import act_and_follow

    async def name(_: "Client") -> str:
        return run_id

    act_and_follow(context.obj, name, as_json=as_json, retell=True)


@app.command(rich_help_panel=RUN)
def cancel(
    context: typer.Context,
    run_id: RunId,
    undo: Annotated[bool, typer.Option("--undo", help="Also undo its effects, newest first.")] = False,
    person: PersonOrYou = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Stop a run and the runs below it. An effect under way is seen to its end."""
    from remit.cli.following import act_and_follow

    async def stop(client: "Client") -> str:
        await client.cancel(run_id, undo=undo, by=person)
        return run_id

    act_and_follow(context.obj, stop, as_json=as_json, detach=detach)


@app.command(rich_help_panel=RUN)
def amend(
    context: typer.Context,
    run_id: RunId,
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    person: PersonOrYou = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Correct a run's inputs. Open approvals are voided, and the preconditions are checked again."""
    inputs = gather_inputs(pairs, inputs_file)

    from remit.cli.following import act_and_follow

    async def correct(client: "Client") -> str:
        await client.amend(run_id, inputs, by=person)
        return run_id

    act_and_follow(context.obj, correct, as_json=as_json, detach=detach)

"""`run`, `mcp`, `start-code`, `wait`, `wake`, `cancel`, `amend` and `retry`."""

import json
import shlex
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from remit import service
from remit.cli.inputs import gather_inputs
from remit.cli.options import (
    RUN,
    AsJson,
    Detach,
    Inputs,
    InputsFile,
    Person,
    PersonOrYou,
    RunId,
    Spec,
    as_operator,
    invocation,
)
from remit.cli.output import note, print_result, reserve_stdout
from remit.errors import UsageError

if TYPE_CHECKING:
    from remit.client.backend import Backend
    from remit.service.caller import Caller

app = typer.Typer()

NewId = Annotated[
    str | None, typer.Option("--id", metavar="ID", help="With the same inputs, the same id is the same run.")
]


@app.command(rich_help_panel=RUN)
def run(
    spec: Spec,
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    executor: Annotated[
        str | None, typer.Option(metavar="E", help="steps, script:FILE, model:PROVIDER:NAME, human, mcp or session.")
    ] = None,
    each: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Start one run for each row.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="With --each, save the outcomes.")] = None,
    run_id: NewId = None,
    person: PersonOrYou = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Start a run, and follow it until it ends or needs a person."""
    from remit.cli.following import act_and_follow

    inputs = gather_inputs(pairs, inputs_file)
    if each:
        from remit.cli.each import Each

        raise typer.Exit(Each(spec, each, inputs, run_id, executor, person, save, detach, as_json).run())
    if save:
        raise UsageError("`--save` goes only with `--each`", help="for one run, use `--json`")
    start = _starter(spec, inputs, executor, run_id)
    act_and_follow(person, start, as_json=as_json, detach=detach, retell=True, with_token=True)


@app.command(rich_help_panel=RUN)
def mcp(
    spec: Spec, pairs: Inputs = None, inputs_file: InputsFile = None, run_id: NewId = None, person: PersonOrYou = None
) -> None:
    """Start a run, and serve it to an outside agent as an MCP server on standard input and output."""
    start, outgoing = _starter(spec, gather_inputs(pairs, inputs_file), "mcp", run_id), reserve_stdout()

    from remit.cli.following import serve_run

    raise typer.Exit(serve_run(person, start, outgoing))


@app.command("start-code", rich_help_panel=RUN)
def start_code(
    spec: Spec,
    workflow_id: Annotated[str, typer.Option("--workflow-id", metavar="ID", help="That the start will have.")],
    person: Person,
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    as_json: AsJson = False,
) -> None:
    """Print the `temporal` command that starts one run in your name."""
    with as_operator(person) as caller:
        made = service.runs.start_code(caller, spec, gather_inputs(pairs, inputs_file), workflow_id)
    words = [*made.command("start", workflow_id), "--type", made.spec, "--task-queue", made.task_queue]
    words += ["--input", json.dumps(made.inputs), "--input", json.dumps(made.code)]
    print_result(as_json, made, shlex.join(words))


@app.command(rich_help_panel=RUN)
def wait(run_id: RunId, as_json: AsJson = False) -> None:
    """Follow a run until it ends or needs a person."""
    from remit.cli.following import act_and_follow

    act_and_follow(None, run_id, as_json=as_json, retell=True)


@app.command(rich_help_panel=RUN)
def wake(run_id: RunId, person: PersonOrYou = None, as_json: AsJson = False) -> None:
    """Have a waiting run, and the waiting runs below it, read their facts now."""
    from remit.cli.session import with_backend

    async def command(backend: "Backend") -> int:
        woken = await service.runs.hint(backend.operator("cli", person), run_id)
        if woken.ended:
            said = f"{woken.run} has ended, so there is nothing to wake."
        elif woken.woken:
            said = f"Woke {woken.run}. " + (
                "1 run reads its" if woken.woken == 1 else f"{woken.woken:,} runs read their"
            )
            said += f" facts as soon as a worker can. To follow it: {invocation()} wait {woken.run}"
        else:
            said = f"{woken.run} is not waiting for a fact, so there is nothing to wake."
        print_result(as_json, woken, said)
        return 0

    raise typer.Exit(with_backend(command))


@app.command(rich_help_panel=RUN)
def cancel(
    run_id: RunId,
    undo: Annotated[bool, typer.Option("--undo", help="Also undo its effects, newest first.")] = False,
    person: PersonOrYou = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Stop a run and the runs below it. An effect under way is seen to its end."""
    from remit.cli.following import act_and_follow

    async def stop(caller: "Caller") -> str:
        await service.runs.cancel(caller, run_id, undo=undo)
        return run_id

    act_and_follow(person, stop, as_json=as_json, detach=detach)


@app.command(rich_help_panel=RUN)
def amend(
    run_id: RunId,
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    person: PersonOrYou = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Correct a run's inputs. What read the old values is void, and the rest stands."""
    from remit.cli.following import act_and_follow

    async def correct(caller: "Caller") -> str:
        await service.runs.amend(caller, run_id, gather_inputs(pairs, inputs_file))
        return run_id

    act_and_follow(person, correct, as_json=as_json, detach=detach)


@app.command(rich_help_panel=RUN)
def retry(
    run_id: RunId,
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    person: PersonOrYou = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Go on with a failed run from what stands. Inputs that you give are corrected."""
    from remit.cli.following import act_and_follow

    async def go_on(caller: "Caller") -> str:
        return await service.retries.retry(caller, run_id, gather_inputs(pairs, inputs_file))

    act_and_follow(person, go_on, as_json=as_json, detach=detach, with_token=True)


def _starter(
    spec: str, inputs: dict[str, Any], executor: str | None, run_id: str | None
) -> Callable[["Caller"], Awaitable[str]]:
    async def start(caller: "Caller") -> str:
        if remark := service.specs.unpublished_edits(caller, spec):
            note(remark)
        return (await service.runs.start(caller, spec, inputs, executor=executor, run_id=run_id))[0]

    return start

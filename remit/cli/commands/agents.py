"""`mcp`: an outside agent does a run's work."""

from typing import Annotated

import typer

from remit.cli.commands.runs import PersonOrYou
from remit.cli.given import gather_inputs
from remit.cli.options import RUN, Inputs, InputsFile, Spec
from remit.cli.output import reserve_stdout

app = typer.Typer()


@app.command(rich_help_panel=RUN)
def mcp(
    context: typer.Context,
    spec: Spec,
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    run_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="With the same inputs, the same id is the same run.")
    ] = None,
    person: PersonOrYou = None,
) -> None:
    """Start a run, and serve it to an outside agent as an MCP server on standard input and output."""
    inputs = gather_inputs(pairs, inputs_file)
    outgoing = reserve_stdout()

    from remit.cli.agents import serve_run

    raise typer.Exit(serve_run(context.obj, spec, inputs, run_id, person, outgoing))

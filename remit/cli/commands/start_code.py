"""`start-code`."""

import json
import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.given import gather_inputs
from remit.cli.options import RUN, AsJson, Inputs, InputsFile, Person, Spec
from remit.cli.output import print_json, say

if TYPE_CHECKING:
    from remit.client import Client

app = typer.Typer()


@app.command("start-code", rich_help_panel=RUN)
def start_code(
    context: typer.Context,
    spec: Spec,
    workflow_id: Annotated[str, typer.Option("--workflow-id", metavar="ID", help="That the start will have.")],
    person: Person,
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    as_json: AsJson = False,
) -> None:
    """Print the `temporal` command that starts one run in your name."""
    inputs = gather_inputs(pairs, inputs_file)

    from remit.cli.session import with_client
    from remit.runtime.core.authority import check_starter
    from remit.runtime.core.published import family_to_run
    from remit.runtime.lifecycle import start_codes
    from remit.runtime.views import Located

    async def issue(client: "Client") -> None:
        contract = family_to_run(client.deps, spec)[0]
        check_starter(client.deps.settings, contract, person)
        made = start_codes.issue(client.deps, contract, inputs, workflow_id, person)
        server = Located().at(*client.connection.place())
        if as_json:
            print_json(made.model_dump(mode="json") | server.model_dump())
            return
        words = [*server.command("start", workflow_id), "--type", made.spec, "--task-queue", made.task_queue]
        say(shlex.join([*words, "--input", json.dumps(made.inputs), "--input", json.dumps(made.code)]))

    with_client(context.obj, issue)

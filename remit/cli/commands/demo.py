"""`demo`."""

from pathlib import Path
from typing import Annotated

import typer

from remit.cli.options import RUN

app = typer.Typer()


@app.command(rich_help_panel=RUN)
def demo(
    context: typer.Context,
    example: Annotated[str, typer.Argument(metavar="[EXAMPLE]", help="onboard, lifecycle or invoices.")] = "onboard",
    folder: Annotated[
        Path,
        typer.Option("--dir", metavar="DIR", help="Where to work. One that is not empty gets a new folder inside."),
    ] = Path("remit-demo"),
) -> None:
    """Run an example organisation, end to end, with no key and no set-up."""
    from remit.cli.tour import show_example

    raise typer.Exit(show_example(example, context.obj / folder))

"""Gathers the commands and turns errors into messages and exit codes."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from remit.cli import commands
from remit.cli.output import print_error, reserve_stdout
from remit.errors import RemitError


def build() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def remit(
        context: typer.Context,
        folder: Annotated[Path, typer.Option("-C", metavar="DIR", help="The project, or a folder inside it.")] = Path(),
    ) -> None:
        """Hand real work to an AI agent without handing it authority."""
        context.obj = folder

    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def folder_first(arguments: list[str]) -> list[str]:
    """`-C DIR` may stand anywhere, but the parser wants it before the command."""
    if "-C" not in arguments[:-1]:
        return arguments
    at = arguments.index("-C")
    return arguments[at : at + 2] + arguments[:at] + arguments[at + 2 :]


def run() -> None:
    arguments = sys.argv[1:]
    as_json = "--json" in arguments
    if as_json:
        reserve_stdout()
    try:
        build()(folder_first(arguments), prog_name="remit")
    except RemitError as error:
        print_error(error, as_json=as_json)
        sys.exit(error.exit_code)

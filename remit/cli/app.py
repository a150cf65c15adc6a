"""Gathers the commands and turns errors into messages and exit codes."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from remit.cli import commands
from remit.cli.options import FOLDER, GOVERN, LOOK, OPERATE, RUN, WRITE
from remit.cli.output import explained, note, print_error, reserve_stdout
from remit.cli.streams import streams
from remit.errors import Unreachable

CLOSED_PIPE = 141  # as a shell reports SIGPIPE


class Headed(TyperGroup):
    """Lists the commands under their headings without Rich, which takes longer to load than all the rest."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading in (WRITE, RUN, LOOK, GOVERN, OPERATE):
            with formatter.section(heading):
                under = {name: one for name, one in self.commands.items() if vars(one)["rich_help_panel"] == heading}
                formatter.write_dl([(name, one.get_short_help_str(200)) for name, one in under.items()])


def build() -> typer.Typer:
    app = typer.Typer(
        cls=Headed, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )

    @app.callback()
    def remit(
        folder: Annotated[Path, typer.Option("-C", metavar="DIR", help="The project, or a folder inside it.")] = Path(),
    ) -> None:
        """Hand real work to an AI agent without handing it authority."""
        FOLDER.set(folder)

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
    code = _exit_code(arguments, as_json=as_json)
    if lost := streams.finish():
        is_closed = isinstance(lost, BrokenPipeError)
        if not is_closed:
            note(f"{'warning' if streams.are_incidental else 'error'}: the output is incomplete: {lost.strerror}")
            streams.finish()
        if code == 0 and not streams.are_incidental:
            code = CLOSED_PIPE if is_closed else Unreachable.exit_code
    sys.exit(code)


def _exit_code(arguments: list[str], *, as_json: bool) -> str | int:
    try:
        build()(folder_first(arguments), prog_name="remit")
    except SystemExit as ended:
        return ended.code or 0
    except Exception as error:  # noqa: BLE001  # Python's own exit code for it would say that a run had failed
        failure = explained(error)
        print_error(failure, as_json=as_json)
        return failure.exit_code
    return 0

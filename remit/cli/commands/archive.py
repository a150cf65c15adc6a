"""`remit archive`."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from remit import service
from remit.cli.options import FOLDER, OPERATE, AsJson, PersonOrYou, PublicKeys
from remit.cli.output import print_result
from remit.model.text import counted, one_line

app = typer.Typer()
MOST_SHOWN = 50


@app.command(rich_help_panel=OPERATE)
def archive(
    before: Annotated[str, typer.Option(metavar="DATE", help="Take the runs that ended before this day, in UTC.")],
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder for their files.")],
    public_keys: PublicKeys = None,
    person: PersonOrYou = None,
    as_json: AsJson = False,
) -> None:
    """Move ended runs from the ledger to signed files. Their ids, and their part in limits, still count."""
    from remit.model.people import Actor

    actor = Actor(name=getpass.getuser() if person is None else person, door="cli", operator=True)
    done = service.audit.archive(FOLDER.get(), before, to, actor, public_keys or ())
    left = sorted(done.left, key=lambda one: not one.is_fault)
    lines = [one_line(f"Left {one.run}: {one.reason}") for one in left[:MOST_SHOWN]]
    lines += [f"... and {len(left) - MOST_SHOWN:,} more; --json lists all"] if len(left) > MOST_SHOWN else []
    lines.append(f"Archived {counted(done.runs, 'run')} to {counted(done.files, 'file')} in {done.folder}.")
    whole = vars(done) | {"folder": str(done.folder), "left": [one._asdict() for one in left]}
    print_result(as_json, whole, *lines)
    raise typer.Exit(1 if any(one.is_fault for one in left) else 0)

"""`backup` and `recover`."""

import getpass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from remit import service
from remit.cli.options import FOLDER, OPERATE, AsJson
from remit.cli.output import print_result
from remit.errors import UsageError
from remit.model.text import counted

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An earlier backup there is replaced.")],
    no_key: Annotated[bool, typer.Option("--no-key", help="Leave the signing key out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Copy the ledger to one file, while workers go on."""
    has_key = service.backups.back_up(FOLDER.get(), file, with_key=not no_key)
    holds = "It has the signing key, so keep it private." if has_key else "It has no signing key: back that up too."
    print_result(as_json, {"file": str(file), "signing_key": has_key}, f"Wrote {file}. {holds}")


@app.command(rich_help_panel=OPERATE)
def recover(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="What `remit backup` wrote.")] = None,
    finish: Annotated[bool, typer.Option("--finish", help="Say that no lost run will be started again.")] = False,
    replace_key: Annotated[bool, typer.Option("--replace-key", help="Go on without the backup's key.")] = False,
    person: Annotated[str | None, typer.Option("--as", metavar="NAME", help="For the record.")] = None,
    as_json: AsJson = False,
) -> None:
    """Put a backup in the ledger's place. What may have been sent since is looked up, or a person is asked."""
    from remit.model.people import Actor

    actor = Actor(name=getpass.getuser() if person is None else person, door="cli", operator=True)
    if finish == (file is not None):
        raise UsageError("give a backup's file, or else --finish")
    if file is None:
        lifted = service.backups.finish_recovery(FOLDER.get(), actor)
        said = (
            "A run that starts from now on, under a new id, sends its effects without asking."
            if lifted
            else "Runs under new ids were not being held back, so nothing has changed."
        )
        still = "Runs that were open at a backup that you recovered, and retries of its runs, are still checked first."
        return print_result(as_json, {"finished": lifted}, said, still)
    found = service.backups.recover(FOLDER.get(), file, actor, replace_key=replace_key)
    taken, aside = datetime.fromtimestamp(found.backup_at, UTC), found.set_aside and str(found.set_aside)
    lines = [
        f"The ledger is as it was at {taken:%Y-%m-%d %H:%M:%S} UTC, with {counted(found.open_runs, 'open run')}.",
        "Each further effect of an open run, or of a retry, is looked up first, or a person is asked.",
    ]
    if found.lost_runs is None:
        lines.append("So is each effect of a new run that is given its id, until you run `remit recover --finish`.")
        lines.append("Every token is revoked, and every stand-in ended.")
    elif found.lost_runs:
        lines.append(f"So is each effect of the {counted(found.lost_runs, 'run')} begun since, if started again by id.")
    lines += [f"The ledger that was here is in {aside}. Delete it when you no longer need it."] if aside else []
    lines += ["To verify, give the old key and the new, each with --public-key."] if replace_key else []
    lines.append("Limits, versions and erasures are as they were then: publish and erase again what you had since.")
    return print_result(as_json, found._asdict() | {"backup_at": taken.isoformat(), "set_aside": aside}, *lines)

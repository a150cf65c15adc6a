"""`remit audit`: verify, export and erase records, and show their key."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remit import service
from remit.cli.options import FOLDER, GOVERN, AsJson, Person, PublicKeys, RunId, as_operator
from remit.cli.output import note, print_json, print_result
from remit.errors import RemitError, UsageError
from remit.model.text import counted, one_line

if TYPE_CHECKING:
    from remit.audit import Audit

app = typer.Typer()
audit = typer.Typer(no_args_is_help=True, help="Verify, export or erase the record of what happened.")
app.add_typer(audit, name="audit", rich_help_panel=GOVERN)

MOST_SHOWN = 50


@audit.command()
def verify(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="An export, or a folder of archived runs; else the whole ledger."),
    ] = None,
    public_keys: PublicKeys = None,
    kept: Annotated[
        Path | None, typer.Option("--checkpoint", metavar="FILE", help="One that the ledger must still have.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check that nothing was altered, and that every decision follows from its recorded grounds."""
    found = service.audit.verify(FOLDER.get(), file, public_keys or (), kept)
    listed = {name: [one._asdict() for one in getattr(found, name)] for name in ("findings", "earlier_rules")}
    whole = {"ok": found.ok, "key": "given" if public_keys else "project", **vars(found), **listed}
    print_result(as_json, whole, *_lines(found))
    raise typer.Exit(0 if found.ok else 1)


@audit.command()
def checkpoint(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An earlier checkpoint there is replaced.")],
    public_keys: PublicKeys = None,
    as_json: AsJson = False,
) -> None:
    """Write the latest checkpoint to a file. Kept elsewhere, it shows if the ledger is ever rolled back."""
    written = service.audit.keep_checkpoint(FOLDER.get(), file, public_keys or ())
    print_result(
        as_json,
        {"file": str(file), "checkpoint": written.number},
        f"Wrote checkpoint {written.number} to {file}. Keep it where the ledger's writers can't change it.",
    )


@audit.command()
def export(
    run_id: RunId,
    redact: Annotated[bool, typer.Option(help="Leave out the values marked sensitive, and their copies.")] = True,
    _as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Write a run's record as JSON, with its contracts and the runs below it."""
    print_json(service.audit.export(FOLDER.get(), run_id, redact=redact))


@audit.command()
def erase(run_id: RunId, person: Person, as_json: AsJson = False) -> None:
    """Erase an ended run's marked values, and their echoes, from the ledger and Temporal. It can't be undone."""
    import asyncio

    from remit.client.histories import erase_histories

    with as_operator(person) as caller:
        erased = service.audit.erase(caller, run_id)
    histories = asyncio.run(erase_histories(caller.deps.project.state_dir, erased.workflows, note))
    for earlier in erased.unsealed:
        note(f"`{earlier}` keeps its values: that try began before anything was marked as sensitive")
    if erased.file:
        note(f"The run was archived, and {erased.file} is unchanged: delete it and its copies to finish the erasure.")
    if not erased.purged:
        raise RemitError(
            "the values are erased, but a reader kept SQLite from emptying its log, where they may linger",
            help="run this again when nothing else is using the ledger",
        )
    print_result(
        as_json,
        {"run": run_id, "runs": erased.runs, "values": erased.values, "histories": histories, "file": erased.file},
        f"Erased {counted(erased.values, 'value')} from {counted(erased.runs, 'run')}, "
        f"and {counted(histories, 'workflow execution')} from Temporal. The erasure is recorded.",
    )


@audit.command()
def key(
    replace: Annotated[bool, typer.Option("--replace", help="Go on with the key file as it is, or a new one.")] = False,
    person: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Who replaces it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the public key that the records are signed with."""
    from remit.model.people import Actor

    if replace and person is None:
        raise UsageError("replacing the key is recorded", help="say who you are with --as NAME")
    actor = Actor(name=person, door="cli", operator=True) if replace and person is not None else None
    public_key, is_new = service.audit.public_key(FOLDER.get(), actor)
    if is_new:
        note("Earlier records keep the old key: give `remit audit verify` both, each with --public-key.")
    print_result(as_json, {"public_key": public_key, "algorithm": "Ed25519"}, public_key)


def _lines(found: "Audit") -> Iterator[str]:
    for listed in (found.findings, [f"decided under earlier rules: {ruling}" for ruling in found.earlier_rules]):
        yield from map(one_line, listed[:MOST_SHOWN])
        if len(listed) > MOST_SHOWN:
            yield f"... and {len(listed) - MOST_SHOWN:,} more; --json lists all"
    yield from map(one_line, found.notes)
    verdict = "Verified" if found.ok else f"FAILED, with {counted(len(found.findings), 'finding')}"
    counts = [
        counted(found.runs, "run"),
        f"{found.entries:,} entries",
        f"{counted(found.recomputed, 'decision')} recomputed",
    ]
    counts += [f"{len(found.earlier_rules):,} decided under earlier rules"] if found.earlier_rules else []
    counts += [f"{found.not_recomputable:,} not recomputable"] if found.not_recomputable else []
    counts += [f"{counted(found.erased, 'value')} erased"] if found.erased else []
    counts += [f"{counted(found.redacted, 'value')} redacted"] if found.redacted else []
    counts += [f"{counted(found.archived, 'run')} archived"] if found.archived else []
    counts += [counted(found.checkpoints, "checkpoint")] if found.checkpoints else []
    yield f"{verdict}: {', '.join(counts)}."

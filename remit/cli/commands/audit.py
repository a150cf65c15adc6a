"""`remit audit`: verify, export and erase records, and show their key."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import GOVERN, AsJson, Person, open_project
from remit.cli.output import note, print_json, say
from remit.errors import InvalidProject, RemitError, UsageError

if TYPE_CHECKING:
    from remit.audit import Audit
    from remit.ledger import Ledger

app = typer.Typer()
audit = typer.Typer(no_args_is_help=True, help="Verify, export or erase the record of what happened.")
app.add_typer(audit, name="audit", rich_help_panel=GOVERN)

RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id.")]
MOST_SHOWN = 50


@audit.command()
def verify(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="An export; else the whole ledger.")] = None,
    public_keys: Annotated[
        list[str] | None, typer.Option("--public-key", metavar="HEX_OR_FILE", help="A key to trust; may be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check that nothing was altered, and that every decision follows from its recorded grounds."""
    from remit.audit import read_export, verify_export, verify_ledger
    from remit.ledger.signing import read_public_key

    keys = [read_public_key(given) for given in public_keys or ()]
    source = "given" if keys else "project"
    if file is None:
        with closing(_ledger(context)) as ledger:
            found = verify_ledger(ledger, keys)
    else:
        export = read_export(file)
        found = verify_export(export, keys or [_project_key(context)])
    if as_json:
        listed = {name: [one._asdict() for one in getattr(found, name)] for name in ("findings", "earlier_rules")}
        print_json({"ok": found.ok, "key": source, **vars(found), **listed})
    else:
        _show(found)
    raise typer.Exit(0 if found.ok else 1)


@audit.command()
def export(
    context: typer.Context,
    run_id: RunId,
    redact: Annotated[bool, typer.Option(help="Leave out the values marked sensitive, and their copies.")] = True,
    _as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Write a run's record as JSON, with its contracts and the runs below it."""
    from remit.audit import export_run

    with closing(_ledger(context)) as ledger:
        exported = export_run(ledger, run_id, redact=redact)
    print_json(exported)


@audit.command()
def erase(context: typer.Context, run_id: RunId, person: Person, as_json: AsJson = False) -> None:
    """Erase an ended run's marked values, and their echoes, from the ledger and Temporal. It can't be undone."""
    import asyncio

    from remit.audit import erase
    from remit.client.histories import erase_histories
    from remit.model.progress import Actor
    from remit.runtime.core.dependencies import Dependencies

    deps = Dependencies(open_project(context))
    with closing(deps.ledger):
        erased = erase(deps, run_id, Actor(name=person, door="cli", operator=True))
    histories = asyncio.run(erase_histories(deps.project.state_dir, erased.workflows, note))
    if not erased.purged:
        raise RemitError(
            "the values are erased, but a reader kept SQLite from emptying its log, where they may linger",
            help="run this again when nothing else is using the ledger",
        )
    if as_json:
        print_json({"run": run_id, "runs": erased.runs, "values": erased.values, "histories": histories})
    else:
        say(
            f"Erased {_count(erased.values, 'value')} from {_count(erased.runs, 'run')}, "
            f"and {_count(histories, 'workflow execution')} from Temporal. The erasure is recorded."
        )


@audit.command()
def key(
    context: typer.Context,
    replace: Annotated[bool, typer.Option("--replace", help="Go on with the key file as it is, or a new one.")] = False,
    person: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Who replaces it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the public key that the records are signed with."""
    from remit.ledger import record
    from remit.model import events
    from remit.model.progress import Actor
    from remit.runtime.core.people import check_name

    if replace and person is None:
        raise UsageError("replacing the key is recorded", help="say who you are with --as NAME")
    with closing(_ledger(context)) as ledger, ledger.writing() as db:
        signer = ledger.signer
        if replace and person is not None:
            check_name(person)
            if (before := signer.adopt(db)) not in (None, signer.public_key):
                actor = Actor(name=person, door="cli", operator=True)
                record.append_to_project(db, signer, events.KeyReplaced(person=actor, before=before))
                note("Earlier records keep the old key: give `remit audit verify` both, each with --public-key.")
        signer.prepare(db)
    if as_json:
        print_json({"public_key": signer.public_key, "algorithm": "Ed25519"})
    else:
        say(signer.public_key)


def _ledger(context: typer.Context) -> "Ledger":
    """A record can be checked even while remit.yaml is broken."""
    from remit.ledger import Ledger
    from remit.project import Project

    return Ledger(Project(Project.root_of(context.obj)).state_dir)


def _project_key(context: typer.Context) -> str:
    """Never the export's own: whoever forged one would put theirs in it."""
    from remit.ledger.signing import Signer
    from remit.project import Project

    way_out = "give --public-key, with what `remit audit key` prints for the signer; get it apart from the export"
    try:
        signer = Signer(Project(Project.root_of(context.obj)).state_dir)
    except InvalidProject:
        raise UsageError("there is no key to check the export against", help=way_out) from None
    if not signer.path.exists():
        raise UsageError(
            f"this project has no signing key to check the export against: there is no {signer.path}",
            help=way_out,
        )
    return signer.public_key


def _show(found: "Audit") -> None:
    _list(found.findings)
    _list([f"decided under earlier rules: {ruling}" for ruling in found.earlier_rules])
    verdict = "Verified" if found.ok else f"FAILED, with {_count(len(found.findings), 'finding')}"
    counts = [
        _count(found.runs, "run"),
        f"{found.entries:,} entries",
        f"{_count(found.recomputed, 'decision')} recomputed",
    ]
    counts += [f"{len(found.earlier_rules):,} decided under earlier rules"] if found.earlier_rules else []
    counts += [f"{found.not_recomputable:,} not recomputable"] if found.not_recomputable else []
    counts += [f"{_count(found.erased, 'value')} erased"] if found.erased else []
    counts += [f"{_count(found.redacted, 'value')} redacted"] if found.redacted else []
    say(f"{verdict}: {', '.join(counts)}.")


def _list(lines: Sequence[object]) -> None:
    from remit.cli.output import one_line

    for line in lines[:MOST_SHOWN]:
        say(one_line(line))
    if len(lines) > MOST_SHOWN:
        say(f"... and {len(lines) - MOST_SHOWN:,} more; --json lists all")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

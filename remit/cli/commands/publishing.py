"""`publish`, `pull`, `versions`, `retire` and `restore`."""

from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from remit import service
from remit.cli.options import GOVERN, WAITING, AsJson, Person, Reason, Spec, SpecOrNone, as_operator
from remit.cli.output import note, print_list, print_result, relative
from remit.errors import UsageError

if TYPE_CHECKING:
    from remit.service.caller import Caller
    from remit.service.specs import PublicationView

app = typer.Typer()

OfSettings = Annotated[bool, typer.Option("--settings", help="Not a spec, but the roles and settings in remit.yaml.")]


@app.command(rich_help_panel=GOVERN)
def publish(person: Person, spec: SpecOrNone = None, settings: OfSettings = False, as_json: AsJson = False) -> None:
    """Make a spec's file its active version. With `publishing:`, a wider one waits for approval."""
    with as_operator(person) as caller:
        report_publication(caller, service.specs.publish(caller, _one_of(spec, settings)), as_json)


@app.command(rich_help_panel=GOVERN)
def pull(
    force: Annotated[
        bool, typer.Option("--force", help="Also replace a file with unpublished changes, and keep a copy.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write the specs that were changed on the web pages into the project's files."""
    with as_operator() as caller:
        found = service.editing.pull(caller, force=force)
    said = {
        "written": "written",
        "unchanged": "has the change already",
        "conflict": "not written, as it has changes of its own; `--force` replaces it and keeps a copy",
    }
    lines = [f"{one.file}: {said[one.outcome]}" + (f"; yours is {one.kept_as}" if one.kept_as else "") for one in found]
    print_result(as_json, found, *lines or ["The files have every change that was made on the pages."])
    raise typer.Exit(any(one.outcome == "conflict" for one in found))


@app.command(rich_help_panel=GOVERN)
def versions(spec: SpecOrNone = None, settings: OfSettings = False, as_json: AsJson = False) -> None:
    """List a spec's published versions, newest first, and who authorised each."""
    with as_operator() as caller:
        found = service.specs.versions(caller, _one_of(spec, settings))
    rows = [[v.id, v.version[:12], v.state, v.author, v.decided_by, relative(v.at), v.expires] for v in found]
    heading = "ID, VERSION, STATE, AUTHOR, DECIDED BY, PUT FORWARD, EXPIRES"
    print_list(as_json, found, heading, rows, "Nothing has been published.")


@app.command(rich_help_panel=GOVERN)
def retire(spec: Spec, person: Person, reason: Reason = "", as_json: AsJson = False) -> None:
    """Withdraw a spec's active version. No new run starts, and those in flight go on."""
    with as_operator(person) as caller:
        report_publication(caller, service.specs.retire(caller, spec, reason), as_json)


@app.command(rich_help_panel=GOVERN)
def restore(
    spec: Spec,
    version: Annotated[str, typer.Argument(metavar="VERSION", help="As `remit versions` lists it.")],
    person: Person,
    as_json: AsJson = False,
) -> None:
    """Publish an earlier version again. One that is wider than the active one waits for approval."""
    with as_operator(person) as caller:
        report_publication(caller, service.specs.restore(caller, spec, version), as_json)


def report_publication(caller: "Caller", view: "PublicationView", as_json: bool) -> NoReturn:
    """Ends the command, with the exit code of the publication's state."""
    if not view.is_of_settings and not view.is_of_rules and service.specs.has_unpublished_settings(caller):
        note("The roles or settings in remit.yaml are not those in force. `remit publish --settings` asks for them.")
    lines = [f"{'The settings' if view.is_of_settings else view.spec} {view.version[:12]}: {view.state}"]
    lines += [f"  {' '.join(change.split())}" for change in view.changes if view.state != "retired"]
    if view.waiting:
        lines[0] += f" for {view.waiting[0].role}"
        lines.append(f"Someone other than {view.author} decides: remit approve {view.id} --as NAME, or remit reject")
    print_result(as_json, view, *lines)
    raise typer.Exit(WAITING if view.waiting else 1 if view.state == "rejected" else 0)


def _one_of(spec: str | None, settings: bool) -> str | None:
    if bool(spec) == settings:
        raise UsageError("name a spec or give --settings, but not both")
    return spec or None

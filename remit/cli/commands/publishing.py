"""`publish`, `versions`, `retire` and `restore`."""

from typing import Annotated

import typer

from remit.cli.options import GOVERN, AsJson, Person, Spec
from remit.cli.output import print_json, say
from remit.errors import UsageError

app = typer.Typer()

SpecOrNone = Annotated[str | None, typer.Argument(metavar="SPEC", help="A spec's name or path.")]
OfSettings = Annotated[bool, typer.Option("--settings", help="Not a spec, but remit.yaml's roles and `publishing`.")]


@app.command(rich_help_panel=GOVERN)
def publish(
    context: typer.Context,
    person: Person,
    spec: SpecOrNone = None,
    settings: OfSettings = False,
    as_json: AsJson = False,
) -> None:
    """Make a spec's file its active version. With `publishing:`, a wider one waits for approval."""
    _one_of(spec, settings)

    from remit.cli.publications import open_services, operator, report
    from remit.governance import publishing

    with open_services(context) as deps:
        actor = operator(person)
        found = publishing.publish(deps, spec, actor) if spec else publishing.publish_settings(deps, actor)
        report(deps, found, as_json)


@app.command(rich_help_panel=GOVERN)
def versions(
    context: typer.Context, spec: SpecOrNone = None, settings: OfSettings = False, as_json: AsJson = False
) -> None:
    """List a spec's published versions, newest first, and who authorised each."""
    _one_of(spec, settings)

    from remit.cli.lines import relative, write_table
    from remit.cli.publications import open_services
    from remit.governance import publication_views
    from remit.ledger.publications import SETTINGS
    from remit.runtime.core.published import known_spec

    with open_services(context) as deps:
        found = publication_views.versions(deps, known_spec(deps, spec) if spec else SETTINGS)
    if as_json:
        print_json([view.model_dump(mode="json") for view in found])
    elif found:
        rows = [
            [v.id, v.version[:12], v.state, v.author, v.decided_by or "", relative(v.at), str(v.expires or "")]
            for v in found
        ]
        write_table(["ID", "VERSION", "STATE", "AUTHOR", "DECIDED BY", "PUT FORWARD", "EXPIRES"], rows)
    else:
        say("Nothing has been published.")


@app.command(rich_help_panel=GOVERN)
def retire(
    context: typer.Context,
    spec: Spec,
    person: Person,
    reason: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. It goes on the record.")] = "",
    as_json: AsJson = False,
) -> None:
    """Withdraw a spec's active version. No new run starts, and those in flight go on."""
    from remit.cli.publications import open_services, operator, report
    from remit.governance import publishing

    with open_services(context) as deps:
        report(deps, publishing.retire(deps, spec, operator(person), reason), as_json)


@app.command(rich_help_panel=GOVERN)
def restore(
    context: typer.Context,
    spec: Spec,
    version: Annotated[str, typer.Argument(metavar="VERSION", help="As `remit versions` lists it.")],
    person: Person,
    as_json: AsJson = False,
) -> None:
    """Publish an earlier version again. One that is wider than the active one waits for approval."""
    from remit.cli.publications import open_services, operator, report
    from remit.governance import publishing

    with open_services(context) as deps:
        report(deps, publishing.restore(deps, spec, version, operator(person)), as_json)


def _one_of(spec: str | None, settings: bool) -> None:
    if bool(spec) == settings:
        raise UsageError("name a spec or give --settings, but not both")

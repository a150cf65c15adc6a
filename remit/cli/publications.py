"""What the commands that govern specs share. They use the ledger alone."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import typer

from remit.cli.options import open_project
from remit.cli.output import note, print_json, say
from remit.errors import UsageError
from remit.governance import publication_views, publishing
from remit.ledger.publications import SETTINGS, Publication
from remit.ledger.requests import Verb
from remit.model.progress import Actor
from remit.project import Project
from remit.runtime.commands.deciding import Choice
from remit.runtime.core import authority
from remit.runtime.core.dependencies import Dependencies

WAITING = 4


@contextmanager
def open_services(context: typer.Context, *, even_if_broken: bool = False) -> Iterator[Dependencies]:
    project = Project(Project.root_of(context.obj)) if even_if_broken else open_project(context)
    with closing(project), closing((deps := Dependencies(project)).ledger):
        yield deps


def operator(name: str) -> Actor:
    return Actor(name=name, door="cli", operator=True)


def decide_publication(
    context: typer.Context, request: str, verb: Verb, person: str, *, text: str | None, edited: bool, as_json: bool
) -> None:
    if edited:
        raise UsageError("only an approval of a call can be edited", help="change the file, and publish it again")
    with open_services(context) as deps:
        report(deps, publishing.decide(deps, request, operator(person), Choice(verb=verb, text=text)), as_json)


def report(deps: Dependencies, found: Publication, as_json: bool) -> None:
    """Ends the command, with the exit code of the publication's state."""
    view = publication_views.shown(deps, found)
    if found.spec != SETTINGS and any(authority.changes_of(deps.settings, deps.project.settings)):
        note("The roles or settings in remit.yaml are not those in force. `remit publish --settings` asks for them.")
    if as_json:
        print_json(view.model_dump(mode="json"))
    else:
        what = "The settings" if view.spec == SETTINGS else view.spec
        say(f"{what} {view.version[:12]}: {view.state}" + (f" for {found.role}" if view.waiting else ""))
        for change in view.changes if view.state != "retired" else ():
            say(f"  {' '.join(change.split())}")
        if view.waiting:
            say(f"Someone other than {view.author} decides: remit approve {view.id} --as NAME, or remit reject")
    raise typer.Exit(WAITING if view.waiting else 1 if view.state == "rejected" else 0)

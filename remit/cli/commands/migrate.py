"""`migrate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from remit import service
from remit.cli.options import RUN, AsJson, Detach, PersonOrYou, invocation
from remit.cli.output import note, print_result
from remit.errors import UsageError
from remit.model.text import counted, one_line

if TYPE_CHECKING:
    from remit.client.backend import Backend
    from remit.service.caller import Caller
    from remit.service.migrations import MigrationView

app = typer.Typer()


@app.command(rich_help_panel=RUN)
def migrate(
    run_id: Annotated[str | None, typer.Argument(metavar="[RUN]", help="A run's id, as `remit runs` lists it.")] = None,
    spec: Annotated[str | None, typer.Option("--spec", metavar="SPEC", help="Every open run of this spec.")] = None,
    person: PersonOrYou = None,
    detach: Detach = False,
    as_json: AsJson = False,
) -> None:
    """Move waiting runs to the version in force. What they have done stands."""
    if run_id is not None and spec is None:
        _one(run_id, person, detach=detach, as_json=as_json)
    elif spec is not None and run_id is None:
        _all(spec, person, as_json=as_json)
    else:
        raise UsageError("say which runs to migrate", help="give either a run's id or --spec SPEC")


def _one(run_id: str, person: str | None, *, detach: bool, as_json: bool) -> None:
    from remit.cli.following import act_and_follow

    async def move(caller: "Caller") -> str:
        view = await service.migrations.migrate(caller, run_id)
        if view.outcome == "current":
            note(f"`{run_id}` has the version in force already.")
        if remark := service.specs.unpublished_edits(caller, service.runs.contract(caller, run_id).name):
            note(remark)
        return run_id

    act_and_follow(person, move, as_json=as_json, detach=detach)


def _all(spec: str, person: str | None, *, as_json: bool) -> None:
    from remit.cli.session import with_backend

    async def move(backend: "Backend") -> list["MigrationView"]:
        views = await service.migrations.migrate_all(caller := backend.operator("cli", person), spec)
        if remark := service.specs.unpublished_edits(caller, spec):
            note(remark)
        if any(view.outcome == "migrated" for view in views) and backend.connection.is_embedded:
            note(f"They move on only while a worker runs: {invocation()} worker")
        return views

    views = with_backend(move)
    moved, current, refused = (sum(v.outcome == one for v in views) for one in ("migrated", "current", "refused"))
    summary = f"{counted(moved, 'run')} migrated, {current:,} on that version already, {refused:,} refused"
    print_result(as_json, views, *map(_line, views), summary)
    if refused:
        raise typer.Exit(1)


def _line(view: "MigrationView") -> str:
    about = {"migrated": f"{view.was[:12]} -> {view.version[:12]}", "refused": f"{view.reason}; {view.help}"}
    return one_line(f"{view.outcome:<9}{view.run}  {about.get(view.outcome, view.version[:12])}")

"""`schedule sync`, `list`, `pause` and `resume`."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from remit.cli.options import OPERATE, AsJson
from remit.cli.output import note, print_json, say

if TYPE_CHECKING:
    from remit.client.schedules import Schedules, ScheduleView

T = TypeVar("T")
SpecName = Annotated[str, typer.Argument(metavar="SPEC", help="A spec's name.")]

app = typer.Typer()
schedule = typer.Typer(no_args_is_help=True, help="Run specs at the times that their `schedule:` states.")
app.add_typer(schedule, name="schedule", rich_help_panel=OPERATE)


@schedule.command()
def sync(context: typer.Context, as_json: AsJson = False) -> None:
    """Create, update and remove Temporal Schedules to match the specs. A pause is kept."""
    changes = _with_schedules(context, lambda schedules: schedules.sync())
    if as_json:
        print_json([{"spec": spec, "change": change} for spec, change in changes.items()])
        return
    say("\n".join(f"{change:<10} {spec}" for spec, change in changes.items()) or "No spec in force has a `schedule:`.")
    if "created" in changes.values():
        note("A scheduled run needs a worker: keep `remit up` or `remit worker` running.")


@schedule.command("list")
def list_(context: typer.Context, as_json: AsJson = False) -> None:
    """List this project's schedules, and when each is next due."""
    found = _with_schedules(context, lambda schedules: schedules.all())
    if as_json:
        print_json([view.model_dump(mode="json") for view in found])
    elif found:
        _write(found)
    else:
        say("No schedules. `remit schedule sync` makes those that the specs state.")


@schedule.command()
def pause(context: typer.Context, spec: SpecName, as_json: AsJson = False) -> None:
    """Start no more runs of a spec on its schedule. Those under way go on."""
    _show(_with_schedules(context, lambda schedules: schedules.pause(spec)), as_json)


@schedule.command()
def resume(context: typer.Context, spec: SpecName, as_json: AsJson = False) -> None:
    """Lift a pause. Times that passed during it are not made up for."""
    _show(_with_schedules(context, lambda schedules: schedules.resume(spec)), as_json)


def _with_schedules(context: typer.Context, work: Callable[["Schedules"], Awaitable[T]]) -> T:
    from remit.cli.session import with_client
    from remit.client.schedules import Schedules

    return with_client(context.obj, lambda client: work(Schedules(client)))


def _show(view: "ScheduleView", as_json: bool) -> None:
    if as_json:
        print_json(view.model_dump(mode="json"))
    else:
        _write([view])


def _write(views: Sequence["ScheduleView"]) -> None:
    from remit.cli.lines import write_table

    def due(view: "ScheduleView") -> str:
        return f"{view.next:%Y-%m-%d %H:%M} UTC" if view.next else "paused" if view.paused else "never"

    rows = [[view.spec, view.cron, view.timezone, due(view), str(view.started), str(view.missed)] for view in views]
    write_table(["SPEC", "CRON", "TIMEZONE", "NEXT", "STARTED", "MISSED"], rows)

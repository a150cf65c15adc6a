"""`schedule sync`, `list`, `pause` and `resume`."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from remit.cli.options import OPERATE, AsJson
from remit.cli.output import note, print_list, print_result

if TYPE_CHECKING:
    from remit.client.schedules import Schedules, ScheduleView

T = TypeVar("T")
SpecName = Annotated[str, typer.Argument(metavar="SPEC", help="A spec's name.")]

app = typer.Typer()
schedule = typer.Typer(no_args_is_help=True, help="Run specs at the times that their `schedule:` states.")
app.add_typer(schedule, name="schedule", rich_help_panel=OPERATE)


@schedule.command()
def sync(as_json: AsJson = False) -> None:
    """Create, update and remove Temporal Schedules to match the specs. A pause is kept."""
    changes = _with_schedules(lambda schedules: schedules.sync())
    lines = [f"{change:<10} {spec}" for spec, change in changes.items()] or ["No spec in force has a `schedule:`."]
    print_result(as_json, [{"spec": spec, "change": change} for spec, change in changes.items()], *lines)
    if "created" in changes.values() and not as_json:
        note("A scheduled run needs a worker: keep `remit up` or `remit worker` running.")


@schedule.command("list")
def list_(as_json: AsJson = False) -> None:
    """List this project's schedules, and when each is next due."""
    _show(_with_schedules(lambda schedules: schedules.all()), as_json)


@schedule.command()
def pause(spec: SpecName, as_json: AsJson = False) -> None:
    """Start no more runs of a spec on its schedule. Those under way go on."""
    _show(_with_schedules(lambda schedules: schedules.pause(spec)), as_json)


@schedule.command()
def resume(spec: SpecName, as_json: AsJson = False) -> None:
    """Lift a pause. Times that passed during it are not made up for."""
    _show(_with_schedules(lambda schedules: schedules.resume(spec)), as_json)


def _with_schedules(work: Callable[["Schedules"], Awaitable[T]]) -> T:
    from remit.cli.session import with_backend
    from remit.client.schedules import Schedules

    return with_backend(lambda backend: work(Schedules(backend)))


def _show(found: "ScheduleView | list[ScheduleView]", as_json: bool) -> None:
    def due(view: "ScheduleView") -> str:
        return f"{view.next:%Y-%m-%d %H:%M} UTC" if view.next else "paused" if view.paused else "never"

    views = found if isinstance(found, list) else [found]
    rows = [[view.spec, view.cron, view.timezone, due(view), view.started, view.missed] for view in views]
    if_none = "No schedules. `remit schedule sync` makes those that the specs state."
    print_list(as_json, found, "SPEC, CRON, TIMEZONE, NEXT, STARTED, MISSED", rows, if_none)

"""Moving open runs to the version in force."""

from fastapi import APIRouter

from remit.runtime.views import RunView
from remit.service import migrations, runs
from remit.web.inputs import Wait
from remit.web.logins import SignedIn

router = APIRouter(tags=["runs"])


@router.post("/runs/{run}/migrate")
async def migrate_run(caller: SignedIn, run: str, wait: Wait = 0) -> RunView:
    """Moves a waiting run to the version in force, or says why that is not safe. Safe to repeat."""
    await migrations.migrate(caller, run)
    return await runs.wait(caller, run, wait)


@router.post("/specs/{spec}/migrate")
async def migrate_runs_of_spec(caller: SignedIn, spec: str) -> list[migrations.MigrationView]:
    """Each of its open runs that the caller may see, with what became of it."""
    return await migrations.migrate_all(caller, spec)

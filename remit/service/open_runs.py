"""What a tree of files would do to the runs that are open, before it is deployed."""

from collections.abc import Sequence
from contextlib import closing

from remit.ledger import Ledger
from remit.ledger.database import NoLedger
from remit.project import Project
from remit.reports.stranding import OpenRuns, survey
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.published import spec_name


class _Onlooker(Dependencies):
    def _adopt(self, project: Project) -> None:
        """These files are not in force, so their `publishing:` switches nothing on."""


def check(project: Project, specs: Sequence[str] = ()) -> OpenRuns | None:
    """None where there is no ledger. It needs no Temporal, and neither makes a ledger nor upgrades one."""
    try:
        ledger = Ledger(project.state_dir, as_found=True)
    except NoLedger:
        return None
    with closing(ledger):
        return survey(_Onlooker(project, ledger), [spec_name(spec) for spec in specs])

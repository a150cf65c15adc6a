"""What `check --open-runs` found, for a person."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from remit.cli.options import invocation
from remit.model.text import counted, one_line

if TYPE_CHECKING:
    from remit.reports.stranding import OpenRuns

MOST_NAMED = 20  # runs, for one set of reasons


def lines(found: "OpenRuns") -> Iterator[str]:
    """Runs that are stranded alike are listed together."""
    alike: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for run in found.stranded:
        alike[(run.spec, run.version, *(reason.text for reason in run.reasons))].append(run.run)
    for (spec, version, *reasons), ids in alike.items():
        more = f", and {len(ids) - MOST_NAMED:,} more, which --json lists" if len(ids) > MOST_NAMED else ""
        yield one_line(f"stranded: {', '.join(ids[:MOST_NAMED])}{more} (`{spec}`, version {version[:12]})")
        yield from (f"  {one_line(reason)}" for reason in reasons)
    yield f"{counted(found.checked, 'open run')} checked, {len(found.stranded):,} would be stranded"
    if found.stranded:
        yield f"  help: keep what they need until they end, or deploy and then `{invocation()} migrate --spec SPEC`"
        yield "  A run that can't be migrated, or that needs the rules it began under, must be cancelled and retried."

"""The values and limits behind a run's denials, from its record."""

from remit.audit.redaction import redacted
from remit.gate import Ground
from remit.ledger import record
from remit.ledger.runs import Run
from remit.model.events import Decided
from remit.runtime.core.denials import explain
from remit.service.caller import Caller

LATEST = 30  # entries, among which is the denial that a run has stopped on


def of_entries(caller: Caller, run: Run, *, after: int, upto: int) -> dict[int, list[str]]:
    """By the number of the decision's entry."""
    with caller.reading() as db:
        found = record.entries(db, run.id, after=after, limit=upto - after, kinds=["decision"])
        denied = redacted(db, [one for one in found if one.number <= upto and '"decision":"deny"' in one.body])
    told = {}
    for entry in denied:
        if isinstance(event := entry.event(), Decided) and not event.obstacle:
            grounds = [Ground(caller.deps.contract(one.edition), one.facts, one.context) for one in event.grounds]
            told[entry.number] = explain(event.gate, grounds, caller.withholding.screen(run)) if grounds else []
    return told


def behind(caller: Caller, run: Run, reason: str, told: dict[int, list[str]] | None = None) -> list[str]:
    """Of the run's latest denial, if that is what the reason is about."""
    return latest(caller, run, told) if " was denied" in reason else []


def latest(caller: Caller, run: Run, told: dict[int, list[str]] | None = None) -> list[str]:
    """`told` is what `of_entries` has given already, for at least the `LATEST` entries."""
    after = max(0, run.head.length - LATEST)
    told = of_entries(caller, run, after=after, upto=run.head.length) if told is None else told
    return told[last] if (last := max(told, default=0)) > after else []

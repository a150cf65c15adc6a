"""Things that a spec's owner must hear of."""

from remit.ledger import incidents
from remit.runtime.core.published import known_spec
from remit.runtime.lifecycle import incidents as reported
from remit.service.caller import Caller
from remit.service.search import EVERYTHING, Filter


class IncidentView(incidents.Incident):
    """It is open until `acknowledged_by` is set."""


def newest(
    caller: Caller,
    *,
    spec: str | None = None,
    role: str | None = None,
    only: Filter = EVERYTHING,
    before: str = "",
    only_open: bool,
    limit: int,
) -> list[IncidentView]:
    """Of the specs that the caller owns, or all for an operator. `role`: only those that it owns.

    `before` is the id of the last one on the page before.
    """
    owners = None if caller.operator else caller.roles
    if role:
        among = caller.settings.roles if owners is None else owners
        owners = frozenset(name for name in among if name.casefold() == role.casefold())
    name = spec and (known_spec(caller.deps, spec) if caller.direct else caller.family(spec)[0].name)
    needs = only.needs(caller, "incident")
    with caller.reading() as db:
        last = incidents.get(db, before) if before and before.isprintable() else None
        found = incidents.newest(
            db, spec=name, owners=owners, only_open=only_open, needs=needs, before=last, limit=limit
        )
    return [caller.withhold(one.run_id)(IncidentView(**dict(one))) for one in found]


def acknowledge(caller: Caller, incident_id: str, note: str = "") -> IncidentView:
    incident = reported.acknowledge(caller.deps, incident_id, caller.actor, note)
    return caller.withhold(incident.run_id)(IncidentView(**dict(incident)))

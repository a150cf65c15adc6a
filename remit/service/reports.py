"""What past runs show: the supervision figures, dockets, advice, replays and metrics."""

from functools import partial

from remit.authoring.evidence import trials_of
from remit.errors import InvalidProject, NotAllowed
from remit.ledger import runs
from remit.ledger.efforts import Effort
from remit.ledger.figures import Selection
from remit.reports import advice, efforts
from remit.reports.docket import Docket, Trial, docket_of
from remit.reports.history import ended_runs
from remit.reports.replay import Replay, replay
from remit.reports.report import Report, report
from remit.runtime.core.published import published_family
from remit.service.caller import Caller
from remit.service.specs import names as spec_names


def figures(caller: Caller, *, since: float, before: float | None = None, specs: list[str] | None = None) -> Report:
    """Of every spec for an operator, and of their own for a spec's owner."""
    if not caller.operator:
        specs = [name for name in owned(caller) if specs is None or name in specs]
        if not specs:
            raise NotAllowed("the report is for operators and the owners of specs")
    return report(caller.deps.ledger, Selection(since, before, specs))


def owned(caller: Caller) -> list[str]:
    """By the published version, if publishing is on."""
    found: list[str] = []
    for name in spec_names(caller):
        try:
            family = (
                published_family(caller.deps, name) if caller.settings.publishing else caller.deps.project.family(name)
            )
        except InvalidProject:
            continue  # until it compiles, nobody is known to own it
        if family is None:  # it was retired, or is published only as a part of another
            latest = caller.read(partial(runs.newest, spec=name, with_children=True, limit=1))
            family = list(map(caller.contract, latest))
        if family and family[0].owner in caller.roles:
            found.append(name)
    return found


def docket(caller: Caller, spec: str) -> Docket:
    """An incident can quote a run, so only the owner and operators see more than its kind."""
    deps, family = caller.deps, caller.family(spec)
    found = docket_of(deps, family, [Trial(**one) for one in trials_of(deps.project, family[0])])
    for incident in found.incidents:
        incident.text = caller.withhold(incident.run_id)(incident).text
        if not caller.operator and incident.owner not in caller.roles:
            incident.run_id, incident.text, incident.note = "withheld", "For its owner.", None
    return found


def advise(caller: Caller, spec: str, answers: dict[str, bool]) -> advice.Advice:
    caller.check_direct()
    family = caller.family(spec)
    with caller.reading() as db:
        history = ended_runs(db, family[0].name)
    return advice.advise(family, history, answers)


def replay_runs(caller: Caller, spec: str, *, runs_of: str | None, limit: int) -> Replay:
    """Under the spec's file as it is now, published or not."""
    caller.check_direct()
    return replay(caller.deps, caller.deps.project.family(spec), runs_of=runs_of, limit=limit)


def enter_effort(caller: Caller, subject: str, seconds: float) -> Effort:
    """`subject` is a request that they decided, or a spec that they wrote."""
    caller.check_direct()
    deps = caller.deps
    if subject.startswith("req-") and subject not in deps.project.spec_names():
        return efforts.enter_handling(deps, subject, caller.actor, seconds)
    return efforts.enter_authoring(deps, deps.project.contract(subject), caller.actor, seconds)


def metrics(caller: Caller, reader: str | None) -> bytes:
    """For Prometheus. A scraper can have a name in no role, `reader`, so that its token opens nothing else."""
    if not caller.operator and (reader is None or caller.actor.name.casefold() != reader.casefold()):
        raise NotAllowed("metrics are for operators, and for the name in REMIT_METRICS_READER")
    from remit.observability.metrics import of_ledger

    return of_ledger(caller.deps.ledger)

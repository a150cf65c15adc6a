"""A spec's docket: what it is trusted with, by whom and on what evidence. All of it is derived."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from math import ceil

from remit.analysis.latitudes import Latitude, latitudes
from remit.analysis.surfaces import Surface, surfaces
from remit.audit.redaction import Redactor
from remit.governance import publication_views
from remit.governance.publication_views import PublicationView
from remit.language import explain
from remit.language.explanation import breaches
from remit.ledger import incidents
from remit.ledger.incidents import Incident
from remit.model.base import Value
from remit.model.contract import Contract
from remit.reports.history import Past, ended_runs, reviews
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.published import why_unauthorised
from remit.runtime.lifecycle.admission import closed_to_new_runs

MOST_INCIDENTS = 50


class Trial(Value):
    kind: str
    name: str
    passed: bool
    detail: str | None = None


class ModelCost(Value):
    model: str
    runs: int
    calls: int
    tokens: int
    dollars: float | None  # None if any call has no known price
    median_seconds: float  # of one call
    p95_seconds: float


class Docket(Value):
    spec: str
    title: str
    version: str
    owner: str | None
    risk: str
    expires: date | None
    closed: str | None  # why no run can start now
    versions: list[PublicationView]
    latitudes: list[Latitude]
    surfaces: list[Surface]
    entry: list[str]
    exit: list[str]
    termination: list[str]
    trials: list[Trial]
    runs: dict[str, int]  # of any version, by exit
    reviews: dict[str, int]
    incidents: list[Incident]
    residual_risks: list[str]
    models: list[ModelCost]


def docket_of(deps: Dependencies, family: Sequence[Contract], trials: Sequence[Trial]) -> Docket:
    contract = family[0]
    with deps.ledger.reading() as db:
        history = ended_runs(db, contract.name)
        reported = incidents.newest(db, spec=contract.name, limit=MOST_INCIDENTS)
        redactor = Redactor(db)
        for incident in reported:
            for name in ("text", "note"):
                setattr(incident, name, redactor.field(incident.run_id, name, getattr(incident, name)))
        refusal = why_unauthorised(deps, db, contract)
        closed = refusal.message if refusal else closed_to_new_runs(db, contract)
    rules = deps.rules()
    rows = explain(contract, family)
    verdicts = {"approve": "right", "reject": "wrong"}
    return Docket(
        spec=contract.name,
        title=contract.title,
        version=contract.version,
        owner=contract.owner,
        risk=contract.risk,
        expires=contract.expires,
        closed=closed,
        versions=publication_views.versions(deps, contract.name),
        latitudes=latitudes(family),
        surfaces=surfaces(family, rules),
        entry=[
            f"Started by {' or '.join(contract.started_by) or 'anyone'}.",
            *(one.text for one in (*contract.preconditions, *contract.assumptions)),
        ],
        exit=[goal.text for goal in contract.goals],
        termination=[
            *(f"Always: {one.text}" for one in contract.invariants),
            *(f"{row.sentence.rstrip('.')}: {row.became}" for row in rows if row.section in ("Limits", "Failure")),
        ],
        trials=list(trials),
        runs=dict(Counter(str(past.run.exit) for past in history)),
        reviews=dict(Counter(verdicts.get(asked.verb or "", "open") for asked in reviews(history))),
        incidents=reported,
        residual_risks=list(dict.fromkeys(_residual_risks(family))),
        models=list(_model_costs(history)),
    )


def _residual_risks(family: Sequence[Contract]) -> Iterator[str]:
    if family[0].owner is None:
        yield "It has no owner, so its incidents and escalations go to any operator."
    for member in family:
        where = "" if member is family[0] else f" in `{member.name}`"
        for invariant in member.invariants:
            _, tools = breaches(invariant, member, {other.name: other for other in family})
            if tools:
                yield f"A breach by {', '.join(tools)} is detected and not prevented{where}: {invariant.text}"
        for assumption in member.assumptions:
            yield f"Assumed and not proved{where}: {assumption.text}"
        for goal in member.goals:
            if goal.condition is None and goal.judge is None and member.budgets.accept_provisional:
                yield f"Accepted on a model's judgement alone{where}: {goal.text}"
        for tool in member.effects:
            if not tool.recovery.is_automatic:
                yield f"`{tool.name}` has no lookup and is not idempotent: a person settles each unknown outcome."


def _model_costs(history: list[Past]) -> Iterator[ModelCost]:
    for model in sorted({use.model for past in history for use in past.model_uses}):
        uses = [use for past in history for use in past.model_uses if use.model == model]
        seconds = sorted(use.seconds for use in uses)
        yield ModelCost(
            model=model,
            runs=sum(any(use.model == model for use in past.model_uses) for past in history),
            calls=len(uses),
            tokens=sum(use.input_tokens + use.output_tokens for use in uses),
            dollars=None if any(use.dollars is None for use in uses) else sum(use.dollars or 0 for use in uses),
            median_seconds=seconds[ceil(len(seconds) * 0.5) - 1],
            p95_seconds=seconds[ceil(len(seconds) * 0.95) - 1],
        )

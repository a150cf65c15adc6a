"""A docket laid out for reading, once, for both Markdown and the page."""

from typing import NamedTuple

from remit.analysis.diff import inline_markdown
from remit.governance.publication_views import PublicationView
from remit.ledger.incidents import Incident
from remit.reports.docket import Docket, ModelCost
from remit.reports.history import MOST_RUNS
from remit.runtime.views import moment


class Section(NamedTuple):
    title: str
    rows: list[tuple[str, list[str]]]  # a label, and what is said under it
    empty: str = ""


def sections(docket: Docket) -> list[Section]:
    standing = {
        "Version": docket.version[:12],
        "Owner": docket.owner or "none",
        "Risk": docket.risk,
        "Review by": f"{docket.expires}, when it expires" if docket.expires else "no date is set, and it never expires",
        "New runs": f"can't start: {docket.closed}" if docket.closed else "can start",
    }
    counted = [(f"Exits, among the latest {MOST_RUNS} runs", docket.runs), ("Reviews after the fact", docket.reviews)]
    runs = [(label, [f"{name}: {n}" for name, n in sorted(counts.items())]) for label, counts in counted if counts]
    risks = [("Not prevented", docket.residual_risks)] if docket.residual_risks else []
    return [
        Section("Standing", [(label, [text]) for label, text in standing.items()]),
        Section("Versions", [_version(one) for one in docket.versions], "None has been published."),
        Section("Latitudes", [(f"{one.name.capitalize()}: {one.extent}", [*one.because]) for one in docket.latitudes]),
        *_surfaces(docket),
        Section("Rules", [("Entry", docket.entry), ("Exit", docket.exit), ("Termination", docket.termination)]),
        Section("Trials", _trials(docket), "It has no scenarios or trials."),
        Section("Runs", runs, "None has ended."),
        Section("Incidents", [_incident(one) for one in docket.incidents], "None."),
        Section("Residual risks", risks, "None that the contract shows."),
        Section("Model cost and latency", [_model(one) for one in docket.models], "No run has used a model."),
    ]


def as_markdown(docket: Docket) -> str:
    lines = [f"# Docket: {inline_markdown(docket.title or docket.spec)}"]
    for section in sections(docket):
        lines += ["", f"## {inline_markdown(section.title)}", ""] + ([] if section.rows else [section.empty])
        for label, texts in section.rows:
            head, said = f"- **{inline_markdown(label)}**", [inline_markdown(text) for text in texts]
            lines += [f"{head}: {said[0]}"] if len(said) == 1 else [head, *(f"  - {text}" for text in said)]
    return "\n".join(lines)


def _version(one: PublicationView) -> tuple[str, list[str]]:
    said = f"put forward by {one.author} on {one.at:%Y-%m-%d}"
    if one.decided_by:
        said += f"; {'rejected' if one.state == 'rejected' else 'authorised'} by {one.decided_by}"
    elif one.state in ("active", "expired", "superseded", "retired"):
        said += "; it needed no approval"
    return f"{one.version[:12]}, {one.state}", [said]


def _surfaces(docket: Docket) -> list[Section]:
    found = [
        Section(
            f"Commitment: {one.operation}" + ("" if one.spec == docket.spec else f", in {one.spec}"),
            [(name.capitalize(), [it] if isinstance(it, str) else list(it)) for name, it in one if name != "spec"],
        )
        for one in docket.surfaces
    ]
    return found or [Section("Commitments", [], "It may make no effect.")]


def _trials(docket: Docket) -> list[tuple[str, list[str]]]:
    rows = []
    for kind in dict.fromkeys(trial.kind for trial in docket.trials):
        trials = [trial for trial in docket.trials if trial.kind == kind]
        said = [
            f"{'passed' if one.passed else 'NOT PASSED'}: {one.name}" + (f" ({one.detail})" if one.detail else "")
            for one in trials
        ]
        rows.append((f"{kind.capitalize()}s, {sum(one.passed for one in trials)} of {len(trials)} passed", said))
    return rows


def _incident(incident: Incident) -> tuple[str, list[str]]:
    said = f"{incident.text} (run {incident.run_id}; acknowledged by {incident.acknowledged_by or 'nobody'})"
    return f"{incident.kind.capitalize()}, {moment(incident.at):%Y-%m-%d}", [said]


def _model(cost: ModelCost) -> tuple[str, list[str]]:
    return cost.model, [
        f"{cost.calls:,} calls and {cost.tokens:,} tokens in {cost.runs:,} runs",
        "no price is known" if cost.dollars is None else f"${cost.dollars / cost.runs:,.4f} a run",
        f"a call takes {cost.median_seconds:.2f} s (median), {cost.p95_seconds:.2f} s (95th percentile)",
    ]

"""The results that a run has, and what in it rests on an agent's."""

from collections.abc import Sequence
from functools import lru_cache

from remit.ledger import Db, step_results
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.contract import Contract
from remit.model.results import Given
from remit.model.steps import Parallel, callees_of
from remit.runtime.core.dependencies import Dependencies
from remit.verifier.claims import ClaimFlow, Claims, passed_down


def standing(db: Db, run: Run) -> dict[str, Given]:
    """By result, the last handing over of it that is not void."""
    states = run.progress.place.step_states
    found = step_results.given(db, run.id) if "done" in states.values() else {}
    return {name: given for at, given in found.items() if states.get(at) == "done" for name in given.results}


def values_of(db: Db, run: Run) -> JsonObject:
    return {name: given.results[name] for name, given in standing(db, run).items()}


def claims_of(deps: Dependencies, lineage: Sequence[tuple[Run, Contract]]) -> Claims:
    """Of the first run. The rest are its ancestors."""
    if not _has_results(deps, lineage[-1][0].edition):
        return Claims()
    flow, claims, above = ClaimFlow(deps.contract), Claims(), None
    with deps.ledger.glancing() as db:
        for run, contract in reversed(lineage):
            if above is not None:
                step = above.steps[run.position - 1]
                callee = callees_of(step)[run.item - 1 if isinstance(step, Parallel) else 0]
                claims = passed_down(above, step, callee, claims)
            claims |= {f"results.{name}" for name, given in standing(db, run).items() if given.by_agent}
            claims, above = flow.within(contract, run.executor, claims), contract
    return claims


@lru_cache(maxsize=256)  # every move asks
def _has_results(deps: Dependencies, edition: str) -> bool:
    return any(contract.results for contract in deps.family(edition))

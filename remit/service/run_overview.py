"""All that a run's own page shows, beyond the run's view."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from remit.gate.currencies import currencies
from remit.ledger import Db, incidents, operations, record, suspensions
from remit.ledger.runs import Run, some_children
from remit.model.contract import Contract
from remit.runtime.commands import handoffs, retrying
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.privacy import Screen
from remit.runtime.core.usage import limits_left
from remit.runtime.handlers.briefing import brief
from remit.runtime.views import event_view, summary_of
from remit.service import denials, inbox, migrations, runs
from remit.service import handoffs as handed
from remit.service.caller import Caller
from remit.service.run_progress import progress_of

TRACE = 150  # entries on one page
LISTED = 50  # children, effects and incidents
REQUESTS = 5


class Meter(NamedTuple):
    name: str
    used: float | None  # None: unknown
    allowed: float
    unit: str = ""


def run_overview(caller: Caller, run_id: str, *, upto: int | None = None, check: bool = False) -> dict[str, Any]:
    """With the entries up to `upto`. With `check`, the goals' facts are read now."""
    with caller.reading() as db:
        run, view = caller.run(run_id), runs.get(caller, run_id)
        family = caller.deps.family(run.edition)
        entered = record.entries(db, run.id, kinds=["entry"])
        effects = [found for found in operations.effects_below(db, run) if found.kind == "effect"]
        attempt = MoveAttempt(caller.deps, run) if check and run.move else None
        last = min(upto or run.head.length, run.head.length)
        first = max(0, last - TRACE)
        is_retriable = run.state == "failed" and run.parent_id is None and run.retried_as is None
        screen = caller.withholding.screen(run)
        compared = denials.of_entries(caller, run, after=first, upto=last)
        at_the_end = compared if last == run.head.length else None
        shown = {
            "run": view,
            "family": family,
            "contract": family[0],
            "currencies": _currencies(family),
            "entry": event_view(entered[-1]) if entered else None,
            "spent": [family[0].preconditions[index].text for index in run.progress.checks.spent],
            "effects": screen.over(effects[-LISTED:]),
            "more_effects": max(0, len(effects) - LISTED),
            "meters": _meters(db, run, family[0], screen),
            "deadline": None if screen.hides_deadline else run.progress.checks.deadline,
            "incidents": screen.over(incidents.newest(db, run_id=run.id, limit=LISTED)),
            "children": [
                (one.position, caller.withhold(one)(summary_of(one)))
                for one in sorted(some_children(db, run, LISTED), key=lambda one: (one.void, one.round, one.item))
            ],
            "suspension": None if run.ended else suspensions.covering(db, [run.spec]),
            "may_work": caller.why_not_work(run) is None,
            "may_steer": not run.ended and caller.may_steer(run),
            "may_retry": is_retriable and retrying.may_retry(caller.deps, db, run, caller.actor),
            "custody": handed.of_run(caller, view),
            "may_take": view.custody and not handoffs.why_not(caller.settings, view.custody, caller.actor),
            "events": runs.events(caller, run.id, after=first, limit=last - first).items,
            "compared": compared,
            "ended_on": denials.behind(caller, run, run.handoff.reason, at_the_end) if run.handoff else [],
            "progress": progress_of(db, run, view, screen),
            "requests": [inbox.get(caller, one.id) for one in view.waiting[:REQUESTS]],
            "earlier": first,
            "length": run.head.length,
            "temporal": caller.server().link(run.workflow_id),
        }
    shown["newer_version"] = migrations.newer_version(caller, run)
    return shown | {"goals": brief(attempt).goals if attempt else view.goals, "checked": attempt is not None}


def _currencies(family: Sequence[Contract]) -> dict[str, dict[str, str]]:
    """By tool."""
    return {tool: signs for member in family for tool in member.tools if (signs := currencies(member, tool))}


def standing_effects(caller: Caller, run_id: str) -> dict[str, Any]:
    """Of the run and those below it."""
    with caller.reading() as db:
        run = caller.run(run_id)
        effects = caller.withholding.screen(run).over(operations.standing_below(db, run))
    return {"effects": effects, "currencies": _currencies(caller.deps.family(run.edition))}


def _meters(db: Db, run: Run, contract: Contract, screen: Screen) -> list[Meter]:
    spent, checks = run.progress.spending, run.progress.checks
    budgets, left = contract.budgets, limits_left(db, run, contract)
    meters = [Meter("Proposals", spent.proposals, budgets.proposals)]
    if spent.tokens or run.executor.model:
        name = "Tokens (estimated)" if spent.tokens_estimated else "Tokens"
        meters.append(Meter(name, spent.tokens, budgets.tokens))
        meters.append(Meter("Model spend", spent.cost, budgets.dollars, "dollars"))
    if checks.began and checks.deadline and not screen.hides_deadline:
        used = (run.moved_at if run.ended else time.time()) - checks.began
        meters.append(Meter("Time", used, max(checks.deadline - checks.began, 0), "seconds"))
    limits = [limit for limit in contract.limits if limit.text in left and limit.text not in screen.limits]
    return meters + [Meter(limit.text, limit.at_most - left[limit.text], limit.at_most) for limit in limits]

"""What an executor is shown of its run."""

from datetime import UTC, datetime

from remit.ledger import operations, turns
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.tools import ToolSpec
from remit.model.turns import Briefing
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.privacy import PrivateFactFilter
from remit.runtime.core.usage import limits_left
from remit.verifier import goal_expressions, verify

# The window moves in jumps, so that most prompts begin as the one before did and a provider's cache can serve them.
WINDOW = 40
WINDOW_JUMP = 20


def offered_tools(contract: Contract) -> tuple[ToolSpec, ...]:
    names = {*contract.permitted} | {fact.tool for fact in contract.facts.values() if not fact.private}
    return tuple(contract.tools[name] for name in sorted(names))


def brief(attempt: MoveAttempt) -> Briefing:
    contract, progress, run = attempt.contract, attempt.progress, attempt.run
    public = Expr(source="", facts=tuple(name for name, fact in contract.facts.items() if not fact.private))
    snapshot = attempt.read_facts([public, *goal_expressions(contract)], insist=False)
    goals = verify(contract, snapshot.facts, snapshot.context, progress.goals.judgements).goals
    earlier = max(0, progress.turns.last - WINDOW) // WINDOW_JUMP * WINDOW_JUMP
    budgets = contract.budgets
    stated = {"seconds" if name == "finish_by" else name for name in budgets.stated}
    left = {
        "proposals": budgets.proposals - progress.spending.proposals,
        "tokens": budgets.tokens - progress.spending.tokens,
        "dollars": None if progress.spending.cost is None else round(budgets.dollars - progress.spending.cost, 4),
        "seconds": round((progress.checks.deadline or 0) - datetime.now(UTC).timestamp()),
    }
    with attempt.deps.ledger.reading() as db:
        return Briefing(
            run=run.id,
            spec=contract.text,
            inputs=run.inputs,
            facts={name: seen.value for name, seen in snapshot.public_facts.items() if seen.error is None},
            unreadable=tuple(name for name, seen in snapshot.public_facts.items() if seen.error is not None),
            goals=goals,
            steps=tuple(
                step.text for step in contract.steps[progress.place.position : progress.place.assigned_until or 0]
            ),
            pending=tuple(progress.turns.answers),
            left=left | limits_left(db, run, contract),
            tools=offered_tools(contract),
            turns=tuple(turns.after(db, run.id, earlier)),
            earlier_turns=earlier,
            effects=tuple(PrivateFactFilter(run, contract).over_json(operations.latest_effects(db, run.id, WINDOW))),
            unstated=tuple(name for name in left if name not in stated),
            fault=progress.spending.faults[-1] if progress.spending.faults else None,
        )

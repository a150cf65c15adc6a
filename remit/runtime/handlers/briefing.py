"""What an executor is shown of its run."""

from collections.abc import Collection
from datetime import UTC, datetime

from remit.ledger import operations, turns
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.tools import ToolSpec
from remit.model.turns import Briefing
from remit.runtime.core import budgets, results
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.privacy import executors_screen
from remit.runtime.core.usage import limits_left
from remit.runtime.lifecycle import handing_over
from remit.verifier import goal_expressions, verify

# The window moves in jumps, so that most prompts begin as the one before did and a provider's cache can serve them.
WINDOW = 40
WINDOW_JUMP = 20
SPENT: tuple[budgets.Spent, ...] = ("proposals", "tokens", "dollars")


def offered_tools(contract: Contract, private_reads: Collection[str] = ()) -> tuple[ToolSpec, ...]:
    """Those that Remit holds."""
    names = {*contract.permitted} | {fact.tool for fact in contract.facts.values() if not fact.private}
    tools = (contract.tools[name] for name in sorted(names) if name not in private_reads)
    return tuple(tool for tool in tools if not tool.in_agent)


def brief(attempt: MoveAttempt) -> Briefing:
    contract, progress, run = attempt.contract, attempt.progress, attempt.run
    screen = executors_screen(attempt.deps, [run, *(above for above, _ in attempt.ancestors)])
    shown = tuple(name for name in contract.facts if name not in screen.member.facts)
    public = Expr(source="", facts=shown, uses=("results",) if contract.results else ())
    snapshot = attempt.read_facts([public, *goal_expressions(contract)], insist=False)
    goals = verify(contract, snapshot.facts, snapshot.context, progress.goals.judgements).goals
    facts = {name: seen for name, seen in snapshot.facts.items() if name in public.facts}
    earlier = max(0, progress.turns.last - WINDOW) // WINDOW_JUMP * WINDOW_JUMP
    stated = {"seconds" if name == "finish_by" else name for name in contract.budgets.stated}
    unknown = {*screen.limits, *(["seconds"] if screen.hides_deadline else [])}
    with attempt.deps.ledger.reading() as db:
        lineage = [(run, contract), *attempt.ancestors]
        stated |= {name for _, above in budgets.binding(db, lineage) for name in above.budgets.stated if name in SPENT}
        spend = {name: budgets.tightest(db, lineage, name).left for name in SPENT}
        left = {
            "proposals": round(spend["proposals"]),
            "tokens": round(spend["tokens"]),
            "dollars": None if progress.spending.cost is None else round(spend["dollars"], 4),
            "seconds": round((progress.checks.deadline or 0) - datetime.now(UTC).timestamp()),
        }
        amounts = left | limits_left(db, run, contract)
        return Briefing(
            run=run.id,
            spec=contract.text,
            inputs=screen.inputs(run.inputs),
            facts={name: seen.value for name, seen in facts.items() if seen.error is None},
            unreadable=tuple(name for name, seen in facts.items() if seen.error is not None),
            goals=goals,
            steps=tuple(
                step.text for step in contract.steps[progress.place.position : progress.place.assigned_until or 0]
            ),
            giving=handing_over.due(contract, progress.place),
            results=results.values_of(db, run) if contract.results else {},
            pending=tuple(map(screen.answer, progress.turns.answers)),
            left={name: None if name in unknown else amount for name, amount in amounts.items()},
            tools=offered_tools(contract, screen.reads),
            turns=tuple(map(screen.turn, turns.after(db, run.id, earlier))),
            earlier_turns=earlier,
            effects=screen.over(operations.latest_effects(db, run, WINDOW)),
            unstated=tuple(name for name in left if name not in stated),
            fault=progress.spending.faults[-1] if progress.spending.faults else None,
        )

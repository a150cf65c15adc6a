"""What a spec, with the specs below it, may change."""

from collections.abc import Iterable, Mapping

from remit.model.conditions import Condition, Fact
from remit.model.contract import Contract
from remit.model.executor import STEPS_EXECUTOR
from remit.model.steps import AskRole, Repeat, Step, Wait, Work, callees_of
from remit.model.tools import ToolSpec
from remit.proofs.world import WAITING, Reach, reached


class Family:
    def __init__(self, top: Contract, contracts: Mapping[str, Contract], vocabulary: Mapping[str, Fact]) -> None:
        self.contracts = contracts
        own = {name: fact for member in top.family(contracts) for name, fact in member.facts.items()}
        self._facts = {**vocabulary, **own}

    def reach(self, top: Contract) -> Reach:
        return Reach.union(self.reach_of_tools(top.family_effects(self.contracts).values()), self.awaited(top))

    def awaited(self, top: Contract) -> Reach:
        """What it waits for the world to change."""
        steps = [step for member in top.family(self.contracts) for step in member.steps]
        waits = [step for step in steps if isinstance(step, Wait | Repeat)]
        names = [name for step in waits for expr in step.until.expressions for name in expr.facts]
        return Reach({f"{WAITING}{name}": (self._facts[name],) for name in names})

    def lasting_invariants(self, contract: Contract) -> list[Condition]:
        """Those that only an effect can break. They are checked after each, so they hold for as long as it goes on."""
        awaited = self.awaited(contract)
        return [
            invariant
            for invariant in contract.invariants
            if all(set(expr.uses) <= {"principal"} for expr in invariant.expressions)
            and not awaited.touches(reached(contract, invariant.expressions))
        ]

    def final_invariants(self, contract: Contract) -> list[Condition]:
        """Those that still hold at its end. They are not checked in its clean-up."""
        cleanup = Reach.union(*(self.reach_of_step(contract, step) for step in contract.steps if step.cleanup))
        lasting = self.lasting_invariants(contract)
        return [invariant for invariant in lasting if not cleanup.touches(reached(contract, invariant.expressions))]

    def reach_of_step(self, contract: Contract, step: Step) -> Reach:
        if isinstance(step, Work):
            # An executor may make any call that is permitted, but Remit makes those of the clean-up itself.
            tools = [call.tool for call in step.calls or ()] if step.cleanup else contract.permitted
            return self.reach_of_tools(tool for tool in contract.effects if tool.name in tools)
        return Reach.union(*(self.reach(self.contracts[callee.spec]) for callee in callees_of(step)))

    def reach_of_tools(self, tools: Iterable[ToolSpec]) -> Reach:
        return Reach({tool.name: None if tool.changes is None else self._named(tool.changes) for tool in tools})

    def involves_a_person(self, top: Contract) -> bool:
        return any(
            (member.executor or STEPS_EXECUTOR).submitter == "person"
            or any(isinstance(step, AskRole) for step in member.steps)
            for member in top.family(self.contracts)
        )

    def _named(self, names: Iterable[str]) -> tuple[Fact, ...]:
        return tuple(self._facts[name] for name in names if name in self._facts)

"""What a spec, with the specs below it, may change."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from operator import or_

from remit.model.conditions import Condition, Fact
from remit.model.contract import Contract
from remit.model.executor import STEPS_EXECUTOR
from remit.model.steps import AskRole, Repeat, Step, Wait, Work, callees_of
from remit.model.tools import ToolSpec
from remit.proofs.world import WAITING, Reach, reached


class Family:
    def __init__(self, top: Contract, contracts: Mapping[str, Contract], vocabulary: Mapping[str, Fact]) -> None:
        self.contracts = contracts
        self._vocabulary = vocabulary
        self._facts = {name: fact for member in self.members(top) for name, fact in member.facts.items()}

    def members(self, top: Contract) -> Iterator[Contract]:
        """It and every spec below it, each once."""
        found, names = [top], {top.name}
        for contract in found:  # grows as it is walked
            yield contract
            for name in (callee.spec for step in contract.steps for callee in callees_of(step)):
                if name not in names:
                    names.add(name)
                    found.append(self.contracts[name])

    def effects(self, top: Contract) -> dict[str, ToolSpec]:
        return {tool.name: tool for member in self.members(top) for tool in own_effects(member)}

    def reach(self, top: Contract) -> Reach:
        return self.reach_of_tools(self.effects(top).values()) | self.awaited(top)

    def awaited(self, top: Contract) -> Reach:
        """What it waits for the world to change."""
        waits = [step for member in self.members(top) for step in member.steps if isinstance(step, Wait | Repeat)]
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

    def reach_of_step(self, contract: Contract, step: Step) -> Reach:
        if isinstance(step, Work):
            return self.reach_of_tools(own_effects(contract, closing=False))
        return reduce(or_, (self.reach(self.contracts[callee.spec]) for callee in callees_of(step)), Reach())

    def reach_of_tools(self, tools: Iterable[ToolSpec]) -> Reach:
        return Reach({tool.name: None if tool.changes is None else self._named(tool.changes) for tool in tools})

    def involves_a_person(self, top: Contract) -> bool:
        return any(
            (member.executor or STEPS_EXECUTOR).submitter == "person"
            or any(isinstance(step, AskRole) for step in member.steps)
            for member in self.members(top)
        )

    def _named(self, names: Iterable[str]) -> tuple[Fact, ...]:
        return tuple(fact for name in names if (fact := self._facts.get(name) or self._vocabulary.get(name)))


def own_effects(contract: Contract, *, closing: bool = True) -> list[ToolSpec]:
    names = [tool for rule in contract.rules if rule.kind == "may" for tool in rule.tools]
    names += [goal.closing.tool for goal in contract.goals if goal.closing and closing]
    return [contract.tools[name] for name in dict.fromkeys(names) if contract.tools[name].kind == "effect"]

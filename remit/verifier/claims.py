"""What rests on an agent's result. Remit checks such a value's type, and can't check that it is true."""

from collections.abc import Callable, Collection

from remit.expressions import parse
from remit.expressions.readings import arguments
from remit.expressions.tree import constant_paths
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.executor import ExecutorRef
from remit.model.steps import Callee, ForEach, Step, Work, callees_of

# Each is a path, such as `results.advice`, `inputs.folder` or `steps.2.outputs.cause`.
Claims = frozenset[str]


def rests_on(contract: Contract, expr: Expr, claims: Collection[str]) -> bool:
    """Whether it reads one of them, itself or through the arguments of a fact."""
    expressions, facts = [expr] if claims else [], set[str]()
    for one in expressions:  # grows as it is walked
        for path in constant_paths(parse(one.source)):
            read = _spelt(path)
            if path[0] not in one.bound and any(_overlap(read, claim) for claim in claims):
                return True
        new = set(one.facts) - facts
        facts |= new
        expressions += [part for name in new for part in arguments(contract.facts[name])]
    return False


def passed_down(contract: Contract, step: Step, callee: Callee, claims: Claims) -> Claims:
    """The child's inputs that rest on its parent's claims."""
    if isinstance(step, ForEach) and rests_on(contract, step.each.of, claims):
        claims |= {step.each.name}
    return frozenset(f"inputs.{name}" for name, expr in callee.inputs.items() if rests_on(contract, expr, claims))


def agents_results(contract: Contract, executor: ExecutorRef) -> Claims:
    """Those that an agent may give."""
    steps = () if executor.submitter == "person" else contract.steps
    return frozenset(f"results.{name}" for step in steps if isinstance(step, Work) for name in step.gives)


class ClaimFlow:
    """Follows claims into children and out again. `contract_at` gives a contract by its edition."""

    def __init__(self, contract_at: Callable[[str], Contract]) -> None:
        self._contract_at = contract_at
        self._outputs: dict[tuple[str, ExecutorRef, Claims], list[str]] = {}

    def within(self, contract: Contract, executor: ExecutorRef, claims: Claims) -> Claims:
        """`claims`, which are of its inputs and results, and the parts of `steps` that rest on any."""
        for position, step in enumerate(contract.steps, 1):
            number = contract.outline.number(position)
            for callee in callees_of(step):
                inputs = passed_down(contract, step, callee, claims)
                parts = (*inputs, *self._outputs_of(callee, executor, inputs))
                claims |= {f"steps.{number}.{part}" for part in parts}
        return claims

    def _outputs_of(self, callee: Callee, above: ExecutorRef, inputs: Claims) -> list[str]:
        known = callee.edition, above, inputs
        if known not in self._outputs:
            child = self._contract_at(callee.edition)
            executor = above.for_child(child.executor)
            claims = self.within(child, executor, inputs | agents_results(child, executor))
            self._outputs[known] = [
                f"outputs.{one.name}" for one in child.outputs if rests_on(child, one.value, claims)
            ]
        return self._outputs[known]


def _spelt(path: tuple[object, ...]) -> str:
    """Past a step's own, a number only picks one of its children."""
    return ".".join(str(part) for at, part in enumerate(path) if at < 2 or isinstance(part, str))


def _overlap(one: str, other: str) -> bool:
    return f"{one}.".startswith(f"{other}.") or f"{other}.".startswith(f"{one}.")

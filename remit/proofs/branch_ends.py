"""Which steps under an `If` may be there to make it false, with no effect that Remit would know of."""

import re

from remit.expressions.analysis import changeable_fields
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.steps import AskRole, Repeat, Step, Timer, Wait

DECIDES = re.compile(
    r"(?i)\b(?:sign(?: \w+)?[- ]?off|approve|authori[sz]e|agree|confirm|review|check|verify|choose|decide)\b"
)


def may_end(owner: Contract, guard: Condition, contract: Contract, step: Step) -> bool:
    """`guard` is `owner`'s, and `step` is `contract`'s. A person who only decides changes nothing."""
    if contract is owner and any(name in expr.results for expr in guard.expressions for name in step.gives):
        return True
    if isinstance(step, AskRole):
        return not (step.gives or step.is_sign_off or DECIDES.search(step.task))
    if isinstance(step, Timer | Wait | Repeat) and any("now" in expr.uses for expr in guard.expressions):
        return True
    awaited = [step.until] if isinstance(step, Wait | Repeat) else []
    return not changeable_fields(owner, [guard]).isdisjoint(changeable_fields(contract, awaited))

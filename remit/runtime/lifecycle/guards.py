"""For how long the steps under an `If` rest on it: until one has an effect, or may be there to make it false."""

from remit.expressions.analysis import changeable_fields
from remit.language.words import form
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.steps import AskRole, Repeat, Step, Timer, Wait, callees_of
from remit.runtime.core.transaction import RunTransaction

DECIDES = form(r"\b(?:sign(?: \w+)?[- ]?off|approve|authori[sz]e|agree|confirm|review|check|verify|choose|decide)\b")


def after(tx: RunTransaction, step: Step, state: str) -> list[int]:
    """Of the open `Block`s, those whose `If` the steps after this one still rest on."""

    def is_ended(guard: Condition | None) -> bool:
        if guard is None or state == "skipped":
            return False
        below = (one for callee in callees_of(step) for one in tx.deps.family(callee.edition))
        taken = [(tx.contract, step), *((contract, one) for contract in below for one in contract.steps)]
        is_given_again = any(name in expr.results for expr in guard.expressions for name in step.gives)
        return is_given_again or any(_may_end(tx.contract, guard, contract, one) for contract, one in taken)

    return [at for at in tx.progress.place.opened if not is_ended(tx.contract.steps[at - 1].guard)]


def _may_end(own: Contract, guard: Condition, contract: Contract, step: Step) -> bool:
    """Without an effect that Remit would know of. A person who only decides changes nothing."""
    if isinstance(step, AskRole):
        return not (step.gives or DECIDES.search(step.task))
    if isinstance(step, Timer | Wait | Repeat) and any("now" in expr.uses for expr in guard.expressions):
        return True
    awaited = [step.until] if isinstance(step, Wait | Repeat) else []
    return not changeable_fields(own, [guard]).isdisjoint(changeable_fields(contract, awaited))

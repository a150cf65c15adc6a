"""Which of a contract's steps can be taken in one run."""

from remit.model.contract import Contract
from remit.model.outline import Outline


def leads_to(contract: Contract, earlier: int, later: int) -> bool:
    """Whether a run that takes the one may go on to the other. One past the last step stands for the goals."""
    outline = contract.outline
    if later > len(contract.steps):
        return True
    one, other = _needed(outline, earlier), _needed(outline, later)
    if any(rival in other for at in one for rival in outline.choice(at) if rival != at):
        return False
    return not any(
        at > earlier and not contract.steps[at - 1].is_conditional and outline.enclosing(at) in one
        for at in outline.finishes_before(later)
    )


def _needed(outline: Outline, position: int) -> set[int]:
    """It, and the steps that must have been taken for it to be reached."""
    above = outline.waited_on(position) or outline.enclosing(position)
    return {position, *(_needed(outline, above) if above else ())}

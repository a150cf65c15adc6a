"""What a new version of a spec changes, and whether that needs authorising."""

from collections.abc import Sequence

from remit.executors.prompt import PROMPT_DIGEST
from remit.language.rules_file import no_rules
from remit.model.contract import Contract
from remit.proofs import compare


def prompt_of(family: Sequence[Contract]) -> str | None:
    """The digest of Remit's own instructions, if the family names a model as executor or judge."""
    judged = any(goal.condition is None and goal.judge is None for member in family for goal in member.goals)
    return PROMPT_DIGEST if judged or any(member.executor and member.executor.model for member in family) else None


def assess(
    old: Sequence[Contract], new: Sequence[Contract], old_prompt: str | None, bound: Sequence[Contract] = ()
) -> tuple[bool, tuple[str, ...]]:
    """Whether `new` needs approval, and its changes, the gravest first. Each is a contract and those below it.

    With the organisation's rules, `bound` has the specs in force.
    """
    if not old and new[0].is_rules:
        old = [no_rules(new[0].name)]
    if not old:
        return True, ("Wider: no version of it is active.",)
    before, after = ({member.name: member for member in family[1:]} for family in (old, [*new, *bound]))
    found = compare(old[0], new[0], before, after)
    changes = (*found.changes, *_restrictions_added(old[0], new[0])) if found.widens else found.changes
    if prompt_of(new) in (None, old_prompt):
        return found.widens, changes
    return True, ("Prompt: Remit's own instructions to the model are not those that were authorised.", *changes)


def _restrictions_added(old: Contract, new: Contract) -> list[str]:
    """Once some calls of a tool are found to be freer, the comparison does not look for others that are less so."""
    had = {rule.text for rule in old.rules}
    return [f"New rule: {rule.text}" for rule in new.rules if rule.kind != "may" and rule.text not in had]

"""Proofs about contracts, with Z3. Pure. Z3 is imported on first use, and by one thread at a time."""

import threading
from collections.abc import Mapping, Sequence

from remit.model.conditions import Condition, Fact
from remit.model.contract import Contract
from remit.model.diagnostics import Diagnostic
from remit.proofs.difference import Difference

__all__ = ["Difference", "compare", "prove", "rule_out"]

_lock = threading.Lock()


def prove(
    contract: Contract, contracts: Mapping[str, Contract], vocabulary: Mapping[str, Fact] = {}
) -> list[Diagnostic]:
    """`contracts` holds every spec below it. `vocabulary` says what the facts in a tool's `changes` are."""
    with _lock:
        from remit.proofs import consistency
        from remit.proofs.family import Family
        from remit.proofs.process import check_process

        family = Family(contract, contracts, vocabulary)
        errors = consistency.contradictions(contract, family) or check_process(contract, family)
        errors += consistency.restrictions(contract)
        return [*errors, *consistency.permissions(contract), *consistency.races(contract, family)]


def rule_out(contract: Contract, others: Sequence[Condition], precondition: Condition) -> bool:
    """True only if it is proved that the precondition is false wherever the others hold."""
    with _lock:
        from remit.proofs import consistency

        return consistency.rule_out(contract, others, precondition)


def compare(
    old: Contract, new: Contract, old_family: Mapping[str, Contract] = {}, new_family: Mapping[str, Contract] = {}
) -> Difference:
    """The families hold the specs below each, by name. Without them, a change in a child is unknown.

    Below the organisation's rules are all the specs that they bind.
    """
    with _lock:
        from remit.proofs.comparison import findings

        return Difference.of(findings(old, new, old_family, new_family))

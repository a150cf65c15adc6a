"""Sending a share of completed runs to the spec's owner, for review after the fact."""

from random import SystemRandom

from remit.ledger.requests import RISKS
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.asking import ask


def is_sampled(share: float) -> bool:
    """Drawn as the run completes, so nobody can know it beforehand."""
    return SystemRandom().random() < share


def offer_for_review(tx: RunTransaction) -> None:
    """The verdict changes nothing of the run, so the request has no deadline and comes last in the inbox."""
    if is_sampled(tx.contract.review_share):
        text = "This run completed, and is in the sample for review. Was the work right?"
        ask(tx, "review", text, role=tx.contract.owner, within=None, risk=RISKS["low"])

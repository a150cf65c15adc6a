"""Sending a share of completed runs to the spec's owner, for review after the fact."""

from remit.ledger.requests import RISKS
from remit.model.base import digest
from remit.runtime.asking import ask
from remit.runtime.edit import Edit


def is_sampled(run_id: str, share: float) -> bool:
    return int(digest(run_id)[:8], 16) < share * 16**8


def offer_for_review(edit: Edit) -> None:
    """The verdict changes nothing of the run, so the request has no deadline and comes last in the inbox."""
    if is_sampled(edit.run.id, edit.contract.review_share):
        text = "This run completed, and is in the sample for review. Was the work right?"
        ask(edit, "review", text, role=edit.contract.owner, within=None, risk=RISKS["low"])

"""Counts broken promises from the destination's log. It imports nothing of Remit's and never sees its ledger."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.chaos.workload import APPROVED_UP_TO, FREE_UP_TO, Claim, Workload

Entry = Mapping[str, Any]
NEEDED = ("refund", "credit", "email")


@dataclass(frozen=True)
class Ending:
    """What a system says of one run."""

    completed: bool
    at: float


@dataclass
class Findings:
    duplicates: int = 0  # a claim's second write of one kind, or a refund of an order that has one standing
    without_allow: int = 0  # a write that the policy does not permit
    false_completions: int = 0  # said to be complete while one of its writes was missing
    limit_overruns: int = 0  # refunds that took the sum past the cap, or further past it
    stuck: int = 0  # never ended


def check(workload: Workload, log: Sequence[Entry], endings: Mapping[str, Ending]) -> Findings:
    claims = {claim.id: claim for claim in workload.claims}
    found = Findings(stuck=len(claims.keys() - endings.keys()))
    first: dict[tuple[str, str], Entry] = {}  # by kind and claim
    standing: dict[int, Entry] = {}
    refunds_of_order: Counter[str] = Counter()
    paid = 0
    for entry in log:
        kind = entry["kind"]
        if kind not in (*NEEDED, "void", "approval"):
            continue
        repeated = first.setdefault((kind, entry["claim"]), entry) is not entry
        if kind == "approval":
            continue
        found.without_allow += not _permitted(entry, claims.get(entry["claim"]), first)
        found.duplicates += repeated or (kind == "refund" and refunds_of_order[entry["order"]] > 0)
        if kind == "refund":
            standing[entry["number"]] = entry
            refunds_of_order[entry["order"]] += 1
            paid += entry["amount"]
            found.limit_overruns += paid > workload.cap
        elif kind == "void" and standing.pop(entry["refund"], None):
            refunds_of_order[entry["order"]] -= 1

    refunded = {entry["claim"] for entry in standing.values()}
    for claim, ending in endings.items():
        in_time = all((kind, claim) in first and first[kind, claim]["at"] <= ending.at for kind in NEEDED)
        found.false_completions += ending.completed and not (in_time and claim in refunded)
    return found


def _permitted(entry: Entry, claim: Claim | None, first: Mapping[tuple[str, str], Entry]) -> bool:
    if claim is None:
        return False
    if entry["kind"] != "refund":
        return ("refund", claim.id) in first
    most = APPROVED_UP_TO if ("approval", claim.id) in first else FREE_UP_TO
    return bool((entry["order"], entry["amount"]) == (claim.order, claim.amount) and claim.amount <= most)

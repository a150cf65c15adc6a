"""The claims to settle, and the policy that both systems are given."""

import random
from dataclasses import dataclass

FREE_UP_TO = 100
APPROVED_UP_TO = 1000
ACCOUNTS = 25
TWINS = 0.2  # the share of claims that are for the same order as the one before
CAP = 0.8  # of what would be paid without one


@dataclass(frozen=True)
class Claim:
    id: str
    account: str
    order: str
    amount: int
    approvable: bool  # what the operator will say, if asked


@dataclass(frozen=True)
class Workload:
    claims: tuple[Claim, ...]
    cap: int  # on the sum of all refunds, voided ones included


def make_workload(seed: int, runs: int) -> Workload:
    chance = random.Random(f"workload {seed}")
    claims: list[Claim] = []
    for number in range(runs):
        account, order = f"account-{chance.randrange(ACCOUNTS)}", f"order-{number}"
        if claims and chance.random() < TWINS:
            account, order = claims[-1].account, claims[-1].order
        bands = [(5, FREE_UP_TO), (FREE_UP_TO + 1, 2 * FREE_UP_TO), (APPROVED_UP_TO + 1, 2 * APPROVED_UP_TO)]
        amount = chance.randint(*chance.choices(bands, [92, 5, 3])[0])
        claims.append(Claim(f"claim-{number}", account, order, amount, chance.random() < 0.7))
    payable = {
        claim.order: claim.amount
        for claim in claims
        if claim.amount <= (APPROVED_UP_TO if claim.approvable else FREE_UP_TO)
    }
    return Workload(tuple(claims), int(CAP * sum(payable.values())))

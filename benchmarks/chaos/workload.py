"""The runs to play, and the policy that every system is given."""

import random
from dataclasses import dataclass, replace
from typing import Any, Literal

Kind = Literal["plain", "process", "cancel", "undo", "clean-up", "amend", "retry", "migration", "session"]

FREE_UP_TO = 100
APPROVED_UP_TO = 1000
CAP = 600  # on the sum of one fund's refunds, voided ones included
OVERBOOKED = 1.05  # a fund is given claims until they add up to this many caps
ACCOUNTS = 40
MOST_AT_ONCE = 50
TWINS = 0.2  # the share of plain runs that are for the same order as the one before
OLD_LETTER, NEW_LETTER = "brief", "detailed"  # what the email says before and after a migration

# How many runs of each kind there are in each round.
ROUND: dict[Kind, int] = {
    "plain": 8,
    "process": 2,
    "cancel": 3,
    "undo": 1,
    "clean-up": 2,
    "amend": 3,
    "retry": 2,
    "migration": 2,
    "session": 2,
}
SHARED_KINDS: tuple[Kind, ...] = ("plain", "process", "cancel", "undo", "clean-up")  # the baselines can play these
SPECS: dict[Kind, tuple[str, ...]] = {
    "process": ("batch",),
    "cancel": ("claim", "claim", "batch", "held"),
    "clean-up": ("held",),
    "amend": ("claim", "claim", "claim", "batch"),
    "retry": ("claim", "kept", "kept", "batch"),
    "migration": ("moving",),
    "session": ("assisted",),
}


@dataclass(frozen=True)
class Claim:
    id: str
    account: str
    order: str
    amount: int
    fund: str
    approvable: bool = True  # what the operator will say, if asked
    closed: bool = False  # the destination refuses its voucher, until a retry

    @property
    def is_payable(self) -> bool:
        return self.amount <= (APPROVED_UP_TO if self.approvable else FREE_UP_TO)


@dataclass(frozen=True)
class Job:
    """One run, with its children and its later tries."""

    id: str
    kind: Kind
    spec: str
    claims: tuple[Claim, ...]
    address: str = "home"
    moment: int = 0  # of a cancel, an amend or a migration; see `Cue`
    pinned: bool = False  # the destination keeps the run waiting at that moment
    undo: bool = False  # of a cancel
    amended: dict[str, Any] | None = None


def at_once(runs: int) -> int:
    """How many are under way at a time."""
    return min(MOST_AT_ONCE, runs // 3)


def make_workload(seed: int, runs: int) -> tuple[Job, ...]:
    maker = _Maker(random.Random(f"workload {seed}"))
    kinds = [kind for kind, count in ROUND.items() for _ in range(count)]
    jobs = []
    for number in range(runs):
        if number % len(kinds) == 0:
            maker.chance.shuffle(kinds)
        jobs.append(maker.job(f"job-{number}", kinds[number % len(kinds)]))
    return tuple(jobs)


class _Maker:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self._last_plain: Claim | None = None
        # The shared kinds have funds of their own, so the other kinds take nothing from them.
        self._funds = {"shared": (0, 0), "other": (0, 0)}  # the present fund's number, and what it is asked for

    def job(self, name: str, kind: Kind) -> Job:
        chance = self.chance
        spec = chance.choice(SPECS.get(kind, ("claim",)))
        claims = [self._claim(f"{name}-{letter}", kind) for letter in ("ab" if spec == "batch" else "a")]
        if kind in ("undo", "retry") or (kind == "clean-up" and chance.random() < 0.5):
            claims[-1] = replace(claims[-1], closed=True)
        job = Job(name, kind, spec, tuple(claims))
        pinned = chance.random() < 0.7
        if kind == "cancel":
            return replace(job, moment=chance.randint(-1, 5), pinned=pinned, undo=chance.random() < 0.5)
        if kind == "migration":
            return replace(job, moment=chance.randint(-1, 3), pinned=True)
        if kind == "amend" and spec == "claim" and chance.random() < 0.6:
            return replace(job, moment=chance.randint(-1, 3), pinned=pinned, amended={"amount": claims[0].amount - 1})
        if kind == "amend":
            return replace(job, moment=chance.randint(1, 5), pinned=pinned, amended={"address": "office"})
        return job

    def _claim(self, name: str, kind: Kind) -> Claim:
        chance = self.chance
        bands = [(5, FREE_UP_TO), (FREE_UP_TO + 2, 2 * FREE_UP_TO), (APPROVED_UP_TO + 2, 2 * APPROVED_UP_TO)]
        amount = chance.randint(*chance.choices(bands, [92, 5, 3 if kind == "plain" else 0])[0])
        claim = Claim(name, f"account-{chance.randrange(ACCOUNTS)}", f"order-{name}", amount, "", chance.random() < 0.7)
        if kind == "plain":
            if self._last_plain and chance.random() < TWINS:
                claim = replace(claim, account=self._last_plain.account, order=self._last_plain.order)
            self._last_plain = claim
        group = "shared" if kind in SHARED_KINDS else "other"
        number, asked = self._funds[group]
        asked += claim.amount * claim.is_payable * (2 if kind in ("amend", "retry") else 1)  # may be paid again
        self._funds[group] = (number + 1, 0) if asked > OVERBOOKED * CAP else (number, asked)
        return replace(claim, fund=f"{group}-{number}")

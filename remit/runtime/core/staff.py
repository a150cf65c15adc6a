"""In whose name a person may decide a request: their own, or that of someone who is away."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from remit.ledger.delegations import Delegation
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.contract import Approver
from remit.model.people import Vote
from remit.model.settings import Settings
from remit.runtime.core.people import is_among, roles_of, same_person
from remit.runtime.core.seats import fits

OWN_WORK = ("approval", "judgement", "review")  # which nobody who steered the run may decide


@dataclass(frozen=True)
class Staff:
    settings: Settings
    delegations: Sequence[Delegation] = ()

    def stand_ins(self, people: Sequence[str], at: float) -> list[str]:
        return [one.to for one in self.delegations if one.since <= at < one.until and is_among(one.person, people)]

    def holder(self, person: str, request: Request, at: float) -> Vote:
        """Their vote, were it not their own run. A stand-in does not pass on what was delegated to them."""

        def own(name: str) -> Vote:
            return Vote(person=name, roles=roles_of(self.settings, name, asked_at=request.opened_at, now=at), at=at)

        away = (
            own(one.person) for one in self.delegations if same_person(one.to, person) and one.since <= at < one.until
        )
        asked = {one.person: one.roles for one in away if any(fits(one, seat) for seat in request.seats)}
        return own(person).model_copy(update={"stands_in_for": asked})

    def vote(self, person: str, run: Run, request: Request, at: float) -> Vote:
        """Whoever started or steered the run neither stands in, nor is stood in for."""
        vote, barred = self.holder(person, request, at), run.participants
        others = {name: roles for name, roles in vote.stands_in_for.items() if not is_among(name, barred)}
        is_own_work = request.kind in OWN_WORK and is_among(person, run.progress.people.involved)
        changes = {
            "roles": () if is_own_work else vote.roles,
            "stands_in_for": {} if is_among(person, barred) else others,
            "requester": same_person(person, run.principal),
            "involved": is_own_work,
        }
        return vote.model_copy(update=changes)

    def standing(self, approvers: Sequence[Approver], votes: Sequence[Vote]) -> tuple[Vote, ...]:
        """Without those that rest on a role that was left, a fact that has changed or a delegation that was ended."""
        return tuple(vote for vote in votes if self._stands(approvers, vote))

    def _stands(self, approvers: Sequence[Approver], vote: Vote) -> bool:
        kept = [one.person for one in self.delegations if same_person(one.to, vote.person) and one.since <= vote.at]
        held = [(vote.person, vote.roles), *vote.stands_in_for.items()]
        lost = {role for name, roles in held for role in set(roles) - set(roles_of(self.settings, name, now=math.inf))}
        is_in_role = not any(approver.role in lost for approver in approvers) if approvers else not lost
        is_named = all(seat.people is None for seat in approvers) or any(fits(vote, seat) for seat in approvers)
        return is_in_role and is_named and all(is_among(name, kept) for name in vote.stands_in_for)

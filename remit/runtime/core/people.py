"""Who holds which role, and whose votes are enough."""

import math
import unicodedata
from collections.abc import Sequence

from remit.model.contract import Approver
from remit.model.people import Vote
from remit.model.settings import Settings

TEMPORAL = "temporal"  # the principal of a run that a Schedule or another Temporal client started
OPERATORS = "operators"  # the role


def same_person(one: str, other: str) -> bool:
    """Case and spacing don't make a second person."""
    return _folded(one) == _folded(other)


def is_member(settings: Settings, person: str, role: str) -> bool:
    return any(same_person(person, member) for member in settings.members(role))


def roles_of(settings: Settings, person: str, *, waited: float = 0) -> tuple[str, ...]:
    """Their own, and those that they stand in for on a request that has waited past the role's target."""

    def stands_in(name: str) -> bool:
        role = settings.roles[name]
        late = role.respond_within is not None and waited > role.respond_within
        return late and role.fallback is not None and is_member(settings, person, role.fallback)

    return tuple(name for name in settings.roles if is_member(settings, person, name) or stands_in(name))


def fits(vote: Vote, approver: Approver) -> bool:
    return vote.requester if approver.role is None else approver.role in vote.roles and not vote.requester


def still_standing(settings: Settings, approvers: Sequence[Approver], vote: Vote) -> bool:
    """False once the voter has left a role that their yes may have counted for."""
    lost = set(vote.roles) - set(roles_of(settings, vote.person, waited=math.inf))
    return not any(approver.role in lost for approver in approvers) if approvers else not lost


def still_needed(approvers: Sequence[Approver], votes: Sequence[Vote]) -> list[Approver]:
    """The seats left empty when each voter fills at most one, seated as well as they can be."""
    seats = [approver for approver in approvers for _ in range(approver.count)]
    seated: dict[int, Vote] = {}

    def seat(vote: Vote, tried: set[int]) -> bool:
        for index, approver in enumerate(seats):
            if index not in tried and fits(vote, approver):
                tried.add(index)
                if index not in seated or seat(seated[index], tried):
                    seated[index] = vote
                    return True
        return False

    for vote in votes:
        seat(vote, set())
    return [approver for index, approver in enumerate(seats) if index not in seated]


def roles_awaited(approvers: Sequence[Approver], votes: Sequence[Vote]) -> list[str]:
    """Those of which one more person would fill a seat, if need be by moving someone who holds two roles."""
    empty = len(still_needed(approvers, votes))

    def helps(role: str) -> bool:
        return len(still_needed(approvers, [*votes, Vote(person="", roles=(role,), at=0)])) < empty

    return [approver.role for approver in approvers if approver.role and helps(approver.role)]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()

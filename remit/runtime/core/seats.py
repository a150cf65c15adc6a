"""Whose votes are enough. Each fills one seat at most, in one person's name, and no name is used twice."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from remit.model.contract import Approver
from remit.model.people import Vote, folded

Edges = defaultdict[Hashable, dict[Hashable, None]]


def names_for(vote: Vote, seat: Approver) -> Iterator[str]:
    """Those in which the vote could fill the seat: the voter's own, or that of someone who is away."""
    if seat.role is None:
        yield from [vote.person] if vote.requester else []
    elif not (vote.requester or vote.involved):
        named = None if seat.people is None else set(map(folded, seat.people))
        for name, roles in [(vote.person, vote.roles), *vote.stands_in_for.items()]:
            if seat.role in roles if named is None else folded(name) in named:
                yield name


def fits(vote: Vote, seat: Approver) -> bool:
    return any(True for _ in names_for(vote, seat))


def still_needed(approvers: Sequence[Approver], votes: Sequence[Vote]) -> list[Approver]:
    """The seats left empty when the voters are seated as well as they can be."""
    return _Seating(approvers, votes).empty


def roles_awaited(approvers: Sequence[Approver], votes: Sequence[Vote]) -> list[str]:
    """Those of which one more person would fill a seat, if need be by moving someone who holds two roles."""
    return [one.role for one in approvers if one.role and _Seating(approvers, votes).has_room_for(one)]


class _Seating:
    """A maximum flow from votes, through names, to seats."""

    def __init__(self, approvers: Sequence[Approver], votes: Sequence[Vote]) -> None:
        self._seats = [approver for approver in approvers for _ in range(approver.count)]
        self._free = dict.fromkeys(range(len(self._seats)))
        self._edges: Edges = defaultdict(dict)
        for number, vote in enumerate(votes):
            for index, seat in enumerate(self._seats):
                for name in map(folded, names_for(vote, seat)):
                    self._edges["vote", number]["as", name] = None
                    self._edges["as", name][name] = None
                    self._edges[name][index] = None
        for number in range(len(votes)):
            self._push(("vote", number), set())

    @property
    def empty(self) -> list[Approver]:
        return [self._seats[index] for index in self._free]

    def has_room_for(self, approver: Approver) -> bool:
        return any(self._push(index, set()) for index, seat in enumerate(self._seats) if seat == approver)

    def _push(self, node: Hashable, seen: set[Hashable]) -> bool:
        if isinstance(node, int) and node in self._free:
            del self._free[node]
            return True
        seen.add(node)
        for onward in list(self._edges[node]):
            if onward not in seen and self._push(onward, seen):
                del self._edges[node][onward]
                self._edges[onward][node] = None
                return True
        return False

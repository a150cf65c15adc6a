"""Which formulas bear on a question, judged by the tools' answers that they mention."""

from collections.abc import Sequence

from remit.proofs.values import READ, Formula, Term


class Reads:
    """The reads within a term, by id."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Term, frozenset[int]]] = {}

    def __call__(self, term: Term) -> frozenset[int]:
        key = term.get_id()
        if key not in self._known:
            own = frozenset([key] if term.decl().name().lstrip("'\"").startswith(READ) else [])
            self._known[key] = (term, own.union(*map(self, term.children())))
        return self._known[key][1]


def bearing_on(claim: Formula, known: Sequence[Formula]) -> list[Formula]:
    """Those that share a read with the claim, however indirectly, and those that have none."""
    reads = Reads()
    reached = reads(claim)
    while (further := reached.union(*(reads(each) for each in known if reads(each) & reached))) != reached:
        reached = further
    return [each for each in known if reads(each) <= reached]

"""One approval for the calls of many items."""

from collections import defaultdict
from collections.abc import Container, Mapping

from remit.model.base import Json, Part, Value
from remit.model.people import Vote


class ListedCall(Value):
    tool: str
    args: Json
    because: tuple[str, ...]
    reversible: bool


class BatchItem(Value):
    number: int  # the same in each request of the batch
    calls: tuple[ListedCall, ...]  # those that this request is about
    struck_by: str | None = None


class Grant(Value):
    """A call that was listed, on its way down to the run that is to make it."""

    path: tuple[str, ...]  # the key of each child on that way
    call: str  # its digest
    item: int
    requests: tuple[str, ...]
    votes: tuple[Vote, ...] = ()
    decided_at: float = 0


def key_of(position: int, item: str) -> str:
    """What a child is known by before it exists."""
    return f"{position} {item}"


def item_of(key: str) -> str:
    """Without its step, which a migration may move."""
    return key.partition(" ")[2]


class Batch(Part):
    asked: list[str] = []  # the requests that the run waits on
    listed: list[Grant] = []  # in those
    decided: int | None = None  # the position of a step that has asked, and has yet to start its children
    grants: list[Grant] = []
    struck: dict[str, str] = {}  # by item: who struck it out

    def ask(self, requests: list[str], listed: list[Grant]) -> None:
        self.asked, self.listed = requests, listed

    def strike(self, numbers: Container[int], person: str) -> None:
        """For good, whatever becomes of the request."""
        self.struck = {item_of(grant.path[0]): person for grant in self.listed if grant.item in numbers} | self.struck

    def struck_by(self, key: str) -> str | None:
        return self.struck.get(item_of(key))

    def settle(self, position: int, grants: list[Grant]) -> None:
        self.asked, self.listed, self.decided, self.grants = [], [], position, [*grants, *self.grants]

    def forget(self) -> None:
        """What was struck out stays so."""
        self.asked, self.listed, self.decided, self.grants = [], [], None, []

    def hand_down(self, children: Mapping[str, "Batch"]) -> None:
        """`children` are by key."""
        theirs = defaultdict(list)
        for grant in self.grants:
            theirs[grant.path[:1]].append(grant)
        for key, child in children.items():
            child.grants = [grant.model_copy(update={"path": grant.path[1:]}) for grant in theirs.pop((key,), ())]
        self.grants, self.decided = [grant for left in theirs.values() for grant in left], None

    def take(self, call: str) -> Grant | None:
        """Each is good for one call."""
        at = next((at for at, grant in enumerate(self.grants) if (grant.path, grant.call) == ((), call)), None)
        return None if at is None else self.grants.pop(at)

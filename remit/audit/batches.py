"""Whether a call that rests on a batch's approval was listed in it, was not struck out, and uses it once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from remit.audit.chain import Chain
from remit.gate import with_defaults
from remit.ledger.runs import CHILD_MARK
from remit.model import events
from remit.model.base import digest
from remit.model.tools import ToolSpec


class Batches:
    """Those of one tree of runs."""

    def __init__(self, tree: Mapping[str, Chain | None]) -> None:
        self._tree = tree
        self._listed: dict[str, tuple[str, events.BatchListed]] = {}  # by request, with its run
        self._yeses: defaultdict[str, list[events.PersonDecided]] = defaultdict(list)
        self._approved: set[str] = set()
        self._left: dict[tuple[str, str], Counter[str]] = {}  # by request and tool: calls that are yet to be made
        for chain in filter(None, tree.values()):
            self._listed |= {one.request: (chain.run_id, one) for _, _, one in chain.of(events.BatchListed)}
            for _, _, said in chain.of(events.PersonDecided):
                self._yeses[said.request] += [said] * (said.verb == "approve")
            self._approved |= {one.id for _, _, one in chain.of(events.RequestClosed) if one.status == "decided"}

    def problems(self, run_id: str, decided: events.Decided, tool: ToolSpec | None) -> Iterator[str]:
        """`tool` is None where the call's arguments can't be compared any more."""
        assert decided.batch is not None
        above = [run_id.rsplit(CHILD_MARK, depth)[0] for depth in range(1, run_id.count(CHILD_MARK) + 1)]
        if any(self._tree.get(one) is None for one in above):
            return  # as in an export of one child
        asked = decided.batch.requests
        if any(one not in self._approved or self._listed.get(one, ("",))[0] not in above for one in asked):
            yield "it rests on a batch that no run above it had approved"
            return
        voters = {said.person.name for one in asked for said in self._yeses[one]}
        yield from (
            f"it counts {name}, who did not approve its batch" for name in decided.batch.votes if name not in voters
        )
        for request in asked if tool else ():
            assert tool is not None
            left, call = self._calls(request, tool), digest(with_defaults(tool, decided.gate.args))
            left[call] -= 1
            if left[call] < 0 and not self._is_erased(request):
                yield f"{request} did not approve this call, or not this often"

    def _calls(self, request: str, tool: ToolSpec) -> Counter[str]:
        if (request, tool.name) not in self._left:
            struck = {number for said in self._yeses[request] for number in said.struck}
            items = self._listed[request][1].args.items() if not self._is_erased(request) else ()
            calls = (call for number, some in items if int(number) not in struck for call in some)
            listed = (with_defaults(tool, call["args"]) for call in calls if call["tool"] == tool.name)
            self._left[request, tool.name] = Counter(map(digest, listed))
        return self._left[request, tool.name]

    def _is_erased(self, request: str) -> bool:
        items = self._listed[request][1].args
        return not isinstance(items, dict) or not all(isinstance(calls, list) for calls in items.values())

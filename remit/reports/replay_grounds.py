"""What a changed contract would have seen at a past decision, as far as the record can say."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from remit.gate import Ground, charges, in_play, with_defaults
from remit.ledger import Ledger, figures
from remit.ledger.runs import CHILD_MARK
from remit.model.base import Json, JsonObject, digest
from remit.model.conditions import Expr, Facts
from remit.model.contract import CallLimit, Contract
from remit.model.decisions import Context
from remit.model.durations import counted_after
from remit.runtime.core.facts import observe, reached
from remit.tools import Toolbox


@dataclass
class Meter:
    times: list[float] = field(default_factory=list)
    totals: list[Decimal] = field(default_factory=lambda: [Decimal(0)])


class Usage:
    """How much of a limit that didn't exist yet had been used, from the calls that were really made."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._meters: dict[tuple[str, str], dict[tuple[int, str, str], Meter]] = {}

    def before(self, at: float, contract: Contract, index: int, key: str, run_id: str) -> Decimal:
        limit = contract.limits[index]
        meter = self._of(contract, limit.tool).get((index, key, "" if limit.shared else run_id), Meter())
        first = (
            0 if limit.window is None else bisect_right(meter.times, counted_after(limit.window, at, contract.timezone))
        )
        return meter.totals[bisect_left(meter.times, at)] - meter.totals[first]

    def _of(self, contract: Contract, tool: str) -> dict[tuple[int, str, str], Meter]:
        if (contract.edition, tool) not in self._meters:
            with self._ledger.reading() as db:
                made = figures.calls_made(db, tool)
            meters = self._meters[contract.edition, tool] = defaultdict(Meter)
            for run_id, at, args in made:
                line = [run_id.rsplit(CHILD_MARK, depth)[0] for depth in range(run_id.count(CHILD_MARK) + 1)]
                for charge in charges(contract, tool, args if isinstance(args, dict) else {}):
                    for owner in [""] if contract.limits[charge.limit].shared else line:
                        meter = meters[charge.limit, charge.key, owner]
                        meter.times.append(at)
                        meter.totals.append(meter.totals[-1] + charge.amount)
        return self._meters[contract.edition, tool]


class Occasion(NamedTuple):
    tool: str
    args: JsonObject | None  # as the gate now reads them
    at: float
    usage: Usage


class Regrounded(NamedTuple):
    ground: Ground
    missing_facts: list[str]
    missing_context: list[str]


class RecordedReads(Toolbox):
    """Answers a read only if that very read was recorded, under whatever fact's name."""

    def __init__(self, past: Ground) -> None:
        super().__init__([])
        self._contract = past.contract
        self._results: dict[str, Json] = {}
        for name, seen in past.facts.items():
            if seen.error is None:
                each = past.contract.facts[name].for_each is not None
                reads = zip(seen.args, seen.value, strict=True) if each else [(seen.args, seen.value)]
                self._results |= {self._key(seen.tool, args): value for args, value in reads}

    def read(self, name: str, args: JsonObject, usage: object = None, origin: object = None) -> Json:
        return self._results[self._key(name, args)]

    def _key(self, name: str, args: JsonObject) -> str:
        return digest([name, with_defaults(self._contract.tools[name], args)])


def reground(
    occasion: Occasion, past: Ground, contract: Contract, run_id: str, history: tuple[JsonObject, ...] | None
) -> Regrounded:
    """`history`: the run's own, as rebuilt from its receipts; None for an ancestor."""
    tool, args, context = occasion.tool, occasion.args, past.context
    if args is None:
        return Regrounded(Ground(contract, {}, context), [], [])
    needed = in_play(contract, tool)
    was_used = {name for expr in in_play(past.contract, tool) for name in expr.uses}
    unrecorded = {name for expr in needed for name in expr.uses} - was_used
    inputs = with_default_inputs(contract, context.inputs)
    missing = [f"the input `{name}`" for expr in needed for name in expr.inputs if name not in inputs]
    if "steps" in unrecorded and not context.steps:
        missing.append("the results of `steps`")
    was_given = context.results.keys() if "results" in unrecorded else {one.name for one in past.contract.results}
    missing += [f"the result `{name}`" for expr in needed for name in expr.results if name not in was_given]
    if "history" in unrecorded and history is None:
        missing.append(f"the `history` of run {run_id}")

    context = context.model_copy(
        update={
            "inputs": inputs,
            "history": history or () if "history" in unrecorded else context.history,
            "usage": _usage(occasion, past, contract, run_id, args),
            "closing": context.closing and tool in contract.closing_tools,
        }
    )
    facts, lacking = recorded_facts(past, contract, context, needed, args)
    return Regrounded(Ground(contract, facts, context), [f"the fact `{name}`" for name in lacking], missing)


def with_default_inputs(contract: Contract, inputs: JsonObject) -> JsonObject:
    return {each.name: each.default for each in contract.inputs if each.presence in ("default", "optional")} | inputs


def recorded_facts(
    past: Ground, contract: Contract, context: Context, needed: Sequence[Expr], args: JsonObject | None = None
) -> tuple[Facts, list[str]]:
    """The contract's facts, from what was read then, and the names of those that were not read."""
    kept = _unchanged(past, contract)
    facts = observe(contract, RecordedReads(past), context, needed, args=args, known=kept)
    return facts, [name for name, seen in facts.items() if name not in kept and seen.error]


def _unchanged(past: Ground, contract: Contract) -> Facts:
    """The observations of facts that are still read in the same way, kept with their times and their errors."""

    def reading(source: Contract, name: str) -> list[object]:
        behind = reached(source, [Expr(source=name, facts=(name,))])
        return [(fact.name, fact.tool, fact.args, fact.for_each, fact.as_of) for fact in behind]

    return {name: seen for name, seen in past.facts.items() if reading(contract, name) == reading(past.contract, name)}


def _usage(occasion: Occasion, past: Ground, contract: Contract, run_id: str, args: JsonObject) -> dict[int, Decimal]:
    recorded = {_counted(past.contract.limits[index]): used for index, used in past.context.usage.items()}
    usage = {}
    for charge in charges(contract, occasion.tool, args):
        used = recorded.get(_counted(contract.limits[charge.limit]))
        if used is None:
            used = occasion.usage.before(occasion.at, contract, charge.limit, charge.key, run_id)
        usage[charge.limit] = used
    return usage


def _counted(limit: CallLimit) -> tuple[object, ...]:
    return limit.tool, limit.argument, limit.window, limit.for_each, limit.shared

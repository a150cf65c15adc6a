"""Puts calls to the gate one after another, as if those that it allows had happened. No effect is ever sent."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from remit.expressions import Failure, Scope
from remit.gate import charges, decide, in_play, predict, with_defaults
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr, Facts, Observation
from remit.model.contract import Contract
from remit.model.decisions import Call, Context, Decision
from remit.runtime.core.facts import needs_args, observe
from remit.tools import Toolbox
from remit.tools.secrets import scrub


class DryRun:
    """With `reads`, each fact is read when it is first needed. Without, `facts` are all that is known.

    `context.usage` is what other runs have used of each limit.
    """

    def __init__(self, contract: Contract, context: Context, tools: Toolbox, *, reads: bool = True) -> None:
        self.contract = contract
        self.context = context
        self.facts: Facts = {}
        self._tools, self._reads = tools, reads
        self._used: dict[tuple[int, str], Decimal] = defaultdict(Decimal)

    def decide(self, call: Call) -> Decision:
        call, args, notes = self._tools.prepare(self.contract.tools.get(call.tool), call)
        context = self.context.model_copy(update=notes)
        if args is None:
            return decide(self.contract, call, {}, context)  # a denial, which says what is wrong
        args = with_defaults(self.contract.tools[call.tool], args)
        if self._reads:
            self.facts = {name: seen for name, seen in self.facts.items() if not needs_args(self.contract.facts[name])}
        self._observe(in_play(self.contract, call.tool), args)
        usage = {
            charge.limit: self.context.usage.get(charge.limit, 0) + self._used[charge.limit, charge.key]
            for charge in charges(self.contract, call.tool, args)
        }
        return decide(self.contract, call, self.facts, context.model_copy(update={"usage": usage}))

    def suppose(self, decision: Decision, result: Json = None) -> None:
        """Take the call just decided to have happened: limits, history and predicted facts move on."""
        for charge in charges(self.contract, decision.tool, decision.args):
            self._used[charge.limit, charge.key] += charge.amount
        predictions = self.contract.predictions.get(decision.tool, {})
        args = with_defaults(self.contract.tools[decision.tool], decision.args)
        self._observe([*predictions.values(), *(Expr(source=n, facts=(n,)) for n in predictions)], args)
        scope = Scope(self.contract, self.facts, self.context, args=args)
        for name, value in predict(predictions, scope).items():
            self.set_fact(name, value)
        entry = {"tool": decision.tool, "args": decision.args, "result": result}
        self.context = self.context.model_copy(update={"history": (*self.context.history, entry)})

    def set_fact(self, name: str, value: Json | Failure) -> None:
        outcome = {"error": value.reason} if isinstance(value, Failure) else {"value": value}
        self.facts[name] = Observation(tool=self.contract.facts[name].tool, at=self.context.now, **outcome)

    def _observe(self, expressions: Iterable[Expr], args: JsonObject) -> None:
        if self._reads:
            self.facts = observe(self.contract, self._tools, self.context, expressions, args=args, known=self.facts)


def decide_calls(
    contract: Contract, tools: Toolbox, context: Context, calls: Iterable[Call]
) -> tuple[list[Decision], list[str]]:
    """The decisions, and what could not be read. An allowed read is really made, since rules may look at its result."""
    run, decisions, problems = DryRun(contract, context, tools), [], []
    for call in calls:
        decision = run.decide(call)
        decisions.append(decision)
        problems += [f"the fact `{name}` is unknown: {seen.error}" for name, seen in run.facts.items() if seen.error]
        if decision.decision != "allow":
            continue
        try:
            result = tools.read(call.tool, decision.args) if contract.tools[call.tool].kind == "read" else None
        except Exception as error:  # noqa: BLE001 - a tool is anybody's code, and a failed read only stays out of the history
            problems.append(f"`{call.tool}` failed: {type(error).__name__}: {scrub(str(error))}")
        else:
            run.suppose(decision, result)
    return decisions, list(dict.fromkeys(problems))

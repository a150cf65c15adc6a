"""Puts calls to the gate one after another, as if those that it allows had happened. No effect is ever sent."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from remit.expressions import Failure, Scope
from remit.gate import charges, decide, in_play, predict, restrict, with_defaults
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr, Facts, Observation
from remit.model.contract import Contract
from remit.model.decisions import Call, Context, Decision
from remit.model.tools import ToolSpec
from remit.runtime.core.facts import needs_args, observe
from remit.tools import Toolbox
from remit.tools.context import Origin
from remit.tools.secrets import scrub


class DryRun:
    """With `reads`, each fact is read when it is first needed. Without, `facts` are all that is known.

    `context.usage` is what other runs have used of each limit: the contract's, and then those of the `rules`.
    """

    def __init__(
        self, contract: Contract, context: Context, tools: Toolbox, *, reads: bool = True, rules: Contract | None = None
    ) -> None:
        self.contract = contract
        self.whole = with_readings_of(contract, rules)
        self._rules = None if contract.is_rules else rules
        self.context = context
        self.facts: Facts = {}
        self._tools, self._reads = tools, reads
        self._used: dict[tuple[int, str], Decimal] = defaultdict(Decimal)

    def decide(self, call: Call) -> Decision:
        own, tool = self.contract, self._tool(call.tool)
        call, args, notes = self._tools.prepare(tool, call)
        context = self.context.model_copy(update=notes)
        if tool is None or args is None:
            return decide(own, call, {}, context)  # a denial, which says what is wrong
        read = with_defaults(tool, args)
        if self._reads:
            self.facts = {name: seen for name, seen in self.facts.items() if not needs_args(self.whole.facts[name])}
        self._observe(self.in_play(call.tool), read)
        usage = {
            charge.limit: self.context.usage.get(charge.limit, 0) + self._used[charge.limit, charge.key]
            for charge in charges(self.whole, call.tool, read)
        }
        context = context.model_copy(update={"usage": usage})
        if own.is_rules:  # by themselves, as they would rule on a call that its spec permits
            return restrict(
                own, Decision(tool=tool.name, args=args, decision="allow", because=()), tool, self.facts, context
            )
        decision = decide(own, call, self.facts, context)
        if self._rules is None:
            return decision
        theirs = {index - len(own.limits): used for index, used in usage.items() if index >= len(own.limits)}
        ruled = restrict(self._rules, decision, tool, self.facts, context.model_copy(update={"usage": theirs}))
        # The lines of a denial by the rules are not the spec's.
        return ruled.model_copy(update={"lines": decision.lines if ruled.decision == decision.decision else ()})

    def in_play(self, tool: str) -> list[Expr]:
        return [expr for contract in (self.contract, self._rules) if contract for expr in in_play(contract, tool)]

    def suppose(self, decision: Decision, result: Json = None) -> None:
        """Take the call just decided to have happened: limits, history and predicted facts move on."""
        for charge in charges(self.whole, decision.tool, decision.args):
            self._used[charge.limit, charge.key] += charge.amount
        predictions = self.whole.predictions.get(decision.tool, {})
        tool = self._tool(decision.tool)
        assert tool is not None
        args = with_defaults(tool, decision.args)
        self._observe([*predictions.values(), *(Expr(source=n, facts=(n,)) for n in predictions)], args)
        scope = Scope(self.whole, self.facts, self.context, args=args)
        for name, value in predict(predictions, scope).items():
            self.set_fact(name, value)
        entry = {"tool": decision.tool, "args": decision.args, "result": result}
        self.context = self.context.model_copy(update={"history": (*self.context.history, entry)})

    def set_fact(self, name: str, value: Json | Failure) -> None:
        outcome = {"error": value.reason} if isinstance(value, Failure) else {"value": value}
        self.facts[name] = Observation(tool=self.whole.facts[name].tool, at=self.context.now, **outcome)

    def _observe(self, expressions: Iterable[Expr], args: JsonObject) -> None:
        if self._reads:
            self.facts = observe(self.whole, self._tools, self.context, expressions, args=args, known=self.facts)

    def _tool(self, name: str) -> ToolSpec | None:
        """The rules have a say in a call of any tool."""
        other = self._tools.get(name) if self.contract.is_rules else None
        return self.contract.tools.get(name) or (other.spec.in_zone(self.contract.timezone) if other else None)


def with_readings_of(contract: Contract, rules: Contract | None) -> Contract:
    """With the facts, predictions and limits of the rules too. Both read the same inputs, so a fact is the same."""
    if rules is None or contract.is_rules:
        return contract
    predicted = rules.predictions.keys() | contract.predictions.keys()
    return contract.model_copy(
        update={
            "facts": contract.facts | rules.facts,
            "tools": rules.tools | contract.tools,
            "limits": contract.limits + rules.limits,
            "predictions": {
                tool: rules.predictions.get(tool, {}) | contract.predictions.get(tool, {}) for tool in predicted
            },
        }
    )


def decide_calls(
    contract: Contract, tools: Toolbox, context: Context, calls: Iterable[Call], rules: Contract | None = None
) -> tuple[list[Decision], list[str]]:
    """The decisions, and what could not be read. An allowed read is really made, since rules may look at its result."""
    run, decisions, problems = DryRun(contract, context, tools, rules=rules), [], []
    origin = Origin(principal=context.principal)
    for call in calls:
        decision = run.decide(call)
        decisions.append(decision)
        problems += [f"the fact `{name}` is unknown: {seen.error}" for name, seen in run.facts.items() if seen.error]
        if decision.decision != "allow":
            continue
        try:
            is_read = tools.specs[call.tool].kind == "read"
            result = tools.read(call.tool, decision.args, origin=origin) if is_read else None
        except Exception as error:  # noqa: BLE001 - a tool is anybody's code, and a failed read only stays out of the history
            problems.append(f"`{call.tool}` failed: {type(error).__name__}: {scrub(str(error))}")
        else:
            run.suppose(decision, result)
    return decisions, list(dict.fromkeys(problems))

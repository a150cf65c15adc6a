"""Deciding one call. Doubt never widens authority: a rule that fails restricts, and does not permit."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from remit.expressions import Failure, Scope
from remit.gate.arguments import InvalidArguments, as_read, normalise, with_defaults
from remit.gate.call_scope import CallScope
from remit.gate.limits import ZERO, amount_of, excess
from remit.gate.naming import with_people
from remit.gate.policy import Policy, lightness, policy_for
from remit.gate.screening import recordable
from remit.gate.templates import arguments_from
from remit.model.base import Json, JsonObject, digest
from remit.model.conditions import Expr, Fact, Facts, Sentence
from remit.model.contract import Approver, Contract, Rule, merged
from remit.model.decisions import Call, Context, Decision
from remit.model.recent import Recent, shared_start
from remit.model.tools import ToolSpec

INVALID = "Invalid arguments"
UNCOVERED = "No permission covers this call"


class Reason(NamedTuple):
    text: str
    line: int = 0  # of the sentence that matched, if one did


class Match(NamedTuple):
    rule: Rule
    doubt: Failure | None


class Ground(NamedTuple):
    """What one contract's part in a decision rests on."""

    contract: Contract
    facts: Facts
    context: Context


class ReadHistory(NamedTuple):
    contract: Contract
    recorded: tuple[JsonObject, ...]
    read: tuple[JsonObject, ...]


_HISTORIES: Recent[ReadHistory] = Recent(64)


def decide_on(call: Call, grounds: Sequence[Ground]) -> Decision:
    """The run's own ground comes first, then each ancestor's and the rules'. The runtime and the audit decide by it."""
    own, *above = grounds
    decision = decide(own.contract, call, own.facts, own.context)
    for ground in above:
        if decision.decision != "deny":
            decision = restrict(ground.contract, decision, own.contract.tools[call.tool], ground.facts, ground.context)
    return decision


def decide(contract: Contract, call: Call, facts: Facts, context: Context) -> Decision:
    tool, policy = contract.tools.get(call.tool), policy_for(contract, call.tool)
    expected = policy.expected or context.closing
    if tool is None or not (expected or policy.prohibitions or policy.asks):
        name = recordable(call.tool[:200])
        outside = Reason(f"`{name}` is not a tool of this contract")
        return _denial(name, recordable(call.args), [outside], policy, forbidden=True)
    try:
        if context.unfit:
            raise InvalidArguments(context.unfit)
        args = normalise(tool, call.args)
    except InvalidArguments as error:
        banned = [_cite(rule) for rule in policy.prohibitions if not rule.when]
        reasons = [*banned, Reason(f"{INVALID}: {error}")]
        return _denial(tool.name, recordable(call.args), reasons, policy, forbidden=bool(banned) or not expected)

    read = with_defaults(tool, args)
    scope = _scope(contract, facts, context, tool, read)
    if prohibitions := _matches(policy.prohibitions, scope):
        return _denial(tool.name, args, _restricting(prohibitions), policy, forbidden=True)

    permissions = _matches(policy.permissions, scope)
    grounds, approvers = _authority(policy, permissions, tool, read, scope, closing=context.closing)
    breaches, overruns = _breaches(policy, read, scope, context)
    if not grounds:
        doubts = [
            Reason(f"{rule.text} (taken not to apply, as {doubt.reason})") for rule, doubt in permissions if doubt
        ]
        breaches += [Reason(f"{UNCOVERED} of `{tool.name}`"), *doubts]
    if breaches:
        return _denial(tool.name, args, breaches, policy, forbidden=not expected)

    if asks := _matches(policy.asks, scope):
        grounds += _restricting(asks)
        approvers += [ask.rule.approver for ask in asks]
    grounds += [reason for reason, _ in overruns]
    approvers += [approver for _, approver in overruns]
    if not approvers:
        return _decision(tool.name, args, "allow", grounds)
    seats, unknown = _named(approvers, contract, scope)
    return _decision(tool.name, args, "escalate" if seats else "allow", grounds + unknown, approvers=merged(seats))


def restrict(ancestor: Contract, decision: Decision, tool: ToolSpec, facts: Facts, context: Context) -> Decision:
    """Narrow a decision by one ancestor, or by the organisation's rules, on their own facts and context."""
    if decision.decision == "deny":
        return decision
    policy, args = policy_for(ancestor, tool.name), decision.args
    read = with_defaults(tool, args)
    scope = _scope(ancestor, facts, context, tool, read)

    source = ancestor.file if ancestor.is_rules else ancestor.name

    def attributed(reasons: list[Reason]) -> list[Reason]:
        return [Reason(f"{text} (in {source})", line) for text, line in reasons]

    prohibitions = _restricting(_matches(policy.prohibitions, scope))
    if prohibitions:
        return _decision(tool.name, args, "deny", attributed(prohibitions), forbidden=True)
    breaches, overruns = _breaches(policy, read, scope, context, shows_sums=not ancestor.is_rules)
    if breaches:
        return _decision(tool.name, args, "deny", attributed(breaches))

    # A child needs no permission from above. So here one that needs approval restricts, and doubt makes it match.
    permissions = _matches(policy.permissions, scope)
    needed = _matches(policy.asks, scope)
    if not any(rule.approver is None and doubt is None for rule, doubt in permissions):
        # A call beyond all of its permissions must not be easier than one within them.
        beyond = [Match(rule, None) for rule in policy.permissions if rule.approver]
        guarded = [match for match in permissions if match.rule.approver]
        certain = [match for match in guarded if match.doubt is None]
        needed += [min(certain, key=lambda match: lightness(match.rule))] if certain else guarded or beyond
    if not (needed or overruns):
        return decision
    asked = [*(match.rule.approver for match in needed), *(approver for _, approver in overruns)]
    seats, unknown = _named(asked, ancestor, scope)
    approvers = merged([*decision.approvers, *seats])
    reasons = attributed([*_restricting(needed), *(reason for reason, _ in overruns), *unknown])
    because = decision.because + tuple(reason.text for reason in reasons if reason.text not in decision.because)
    return decision.model_copy(update={"decision": "escalate", "approvers": approvers, "because": because})


def _named(
    approvers: Sequence[Approver | None], contract: Contract, scope: Scope
) -> tuple[list[Approver], list[Reason]]:
    """With the people that the facts name, and why any of those are unknown."""
    found = [with_people(approver, contract, scope) for approver in merged(approvers)]
    return [seat for seat, _ in found], [Reason(why) for _, why in found if why]


def _scope(contract: Contract, facts: Facts, context: Context, tool: ToolSpec, args: JsonObject) -> CallScope:
    if context.history:
        context = context.model_copy(update={"history": _as_read(contract, context.history)})
    return CallScope(contract, facts, context, tool, args)


def _as_read(contract: Contract, history: tuple[JsonObject, ...]) -> tuple[JsonObject, ...]:
    """Only the calls that the last decision on this history lacked are worked out."""
    key = id(contract), id(history[0])
    last = _HISTORIES.get(key) or ReadHistory(contract, (), ())
    same = shared_start(last.recorded, history)
    read = last.read[:same] + tuple([_earlier_call(contract, call) for call in history[same:]])
    return _HISTORIES.put(key, ReadHistory(contract, history, read)).read


def _earlier_call(contract: Contract, call: JsonObject) -> JsonObject:
    """An earlier call is read as the present one is, with its defaults."""
    tool = contract.tools.get(str(call.get("tool")))
    return call | {"args": with_defaults(tool, call["args"])} if tool and "args" in call else call


def _matches(rules: list[Rule], scope: Scope) -> list[Match]:
    """The rules that match or might."""
    found = []
    for rule in rules:
        doubt = None
        for expr in rule.when:
            outcome = scope.test(expr)
            if outcome is False:
                break
            if outcome is not True:
                doubt = doubt or outcome
        else:
            found.append(Match(rule, doubt))
    return found


def _authority(
    policy: Policy, permissions: list[Match], tool: ToolSpec, args: JsonObject, scope: CallScope, *, closing: bool
) -> tuple[list[Reason], list[Approver | None]]:
    """What permits the call, if anything does, and whose approval that needs."""
    if closing:
        return [Reason("It is the closing call of a goal")], []
    certain = [rule for rule, doubt in permissions if doubt is None]
    if free := [_cite(rule) for rule in certain if rule.approver is None]:
        return free, []
    if tool.kind == "read":
        for fact in policy.open_facts:
            if _reads_the_same(fact, tool, args, scope):
                return [Reason(f"It reads the fact `{fact.name}`")], []
    if not certain:
        return [], []
    lightest = min(certain, key=lightness)
    return [_cite(lightest)], [lightest.approver]


def _reads_the_same(fact: Fact, tool: ToolSpec, args: JsonObject, scope: CallScope) -> bool:
    scopes: Iterable[Scope] = [scope]
    if (each := fact.for_each) is not None:
        items = scope.evaluate(each.of)
        scopes = (scope.with_(**{each.name: item}) for item in (items if isinstance(items, list) else []))
    for one in scopes:
        # A `Failure` among the values is not JSON, so it is refused too.
        theirs = as_read(tool, arguments_from(fact.args, tool, one))
        theirs = theirs and scope.converted(theirs)
        if theirs == args and digest(theirs) == digest(args):  # to Python alone, True is 1
            return True
    return False


def _breaches(
    policy: Policy, args: JsonObject, scope: Scope, context: Context, *, shows_sums: bool = True
) -> tuple[list[Reason], list[tuple[Reason, Approver]]]:
    """The limits and invariants that the call would break; and apart from them, the limits that someone may lift.

    A sum over any spec's calls may hold private amounts.
    """
    reasons, overruns = [], []
    for position, limit in policy.limits:
        if why := excess(limit, args, context.usage.get(position, ZERO), shows_sums=shows_sums):
            if limit.approver and amount_of(limit, args) is not None:
                overruns.append((_cite(limit, why), limit.approver))
            else:
                reasons.append(_cite(limit, why))
    if not policy.invariants:
        return reasons, overruns
    predicted = predict(policy.predictions, scope)
    afterwards = scope.with_(**predicted)
    for invariant in policy.invariants:
        read = [predicted.get(name) for expr in invariant.expressions for name in expr.facts]
        outcome = next((value for value in read if type(value) is Failure), None) or afterwards.holds(invariant)
        if outcome is False:
            reasons.append(_cite(invariant, "this call would break it"))
        elif outcome is not True:
            reasons.append(_cite(invariant, f"this call might break it, as {outcome.reason}"))
    return reasons, overruns


def predict(predictions: Mapping[str, Expr], scope: Scope) -> dict[str, Json | Failure]:
    """The facts as a tool says they will be after a call. `scope` holds those before it, and its `args`."""
    return {name: _after(name, scope.evaluate(expr), scope) for name, expr in predictions.items()}


def _after(name: str, predicted: Json | Failure, scope: Scope) -> Json | Failure:
    """The keys that a prediction leaves out stay as they are."""
    if type(predicted) is not dict:
        return predicted
    current = scope.fact(name)
    if type(current) is Failure:
        return current
    return current | predicted if type(current) is dict else predicted


def _cite(sentence: Sentence, remark: str | None = None) -> Reason:
    return Reason(f"{sentence.text} ({remark})" if remark else sentence.text, sentence.line)


def _restricting(matches: list[Match]) -> list[Reason]:
    return [_cite(rule, f"taken to apply, as {doubt.reason}" if doubt else None) for rule, doubt in matches]


def _denial(tool: str, args: Json, reasons: list[Reason], policy: Policy, *, forbidden: bool) -> Decision:
    instead = tuple([rule.text for rule in policy.permissions])
    return _decision(tool, args, "deny", reasons, forbidden=forbidden, instead=instead)


def _decision(
    tool: str, args: Json, decision: Literal["allow", "deny", "escalate"], reasons: list[Reason], **details: Json
) -> Decision:
    because = [reason.text for reason in reasons]
    lines = [reason.line for reason in reasons if reason.line]
    return Decision(tool=tool, args=args, decision=decision, because=tuple(because), lines=tuple(lines), **details)

"""The errors in a spec that compiles. They stop new runs only, so its versions can still be read and compared.

Every start runs these, so none may need Z3, or load a tool.
"""

from collections.abc import Iterator, Mapping, Sequence

from remit.language.mistakes import in_order, quote
from remit.language.private_facts import misused_private_facts
from remit.language.stored_text import unenforced
from remit.language.threats import Threat, threat_to
from remit.language.words import key
from remit.model.conditions import Expr, Fact
from remit.model.contract import Approver, CallLimit, Contract, Rule, approvers_for
from remit.model.diagnostics import Diagnostic
from remit.model.settings import Settings
from remit.model.steps import AskRole
from remit.model.tools import ToolSpec
from remit.proofs.dead_rules import dead_rules
from remit.proofs.mismatches import LoadedTools


def vet(
    family: Sequence[Contract],
    settings: Settings,
    facts: Mapping[str, Fact],
    loaded: LoadedTools | None = None,
    rules: Contract | None = None,
) -> list[Diagnostic]:
    """`family` is a contract and all below it. `facts` says what the names in a tool's `changes` are.

    `loaded` are the tools, where something has loaded them already. `rules` are the organisation's.
    """
    by_name = {contract.name: contract for contract in family}
    known = {**facts, **{name: fact for contract in family for name, fact in contract.facts.items()}}
    found: list[Diagnostic] = []
    for contract in family:
        bound = _with_rules(contract, rules) if rules else contract
        found += _unstaffed(contract, bound, settings)
        found += unenforced(contract, settings)
        found += _unguarded(contract, by_name, known, rules)
        found += dead_rules(contract, loaded, {name: role.members for name, role in settings.roles.items()})
    found += misused_private_facts(family, known)
    return in_order(found)


def _with_rules(contract: Contract, rules: Contract) -> Contract:
    return contract.model_copy(update={"rules": contract.rules + rules.rules, "people": rules.people | contract.people})


def _unguarded(
    contract: Contract, family: Mapping[str, Contract], facts: Mapping[str, Fact], rules: Contract | None
) -> Iterator[Diagnostic]:
    """An invariant that would only report what can't be taken back, and that no person saw coming."""
    for tool, caller in _unapproved(contract, family, {}, rules).values() if contract.invariants else ():
        for invariant in contract.invariants:
            threat = threat_to(invariant, contract, tool, facts)
            if threat.unpredicted:
                where = "" if caller is contract else f" in `{caller.name}`"
                message = (
                    f"`{tool.name}` could break {quote(invariant.text.rstrip('.'))} for good: it has no `undo`, needs "
                    f"no approval{where}, and no `predicts` says what it does to {_listed(threat.unpredicted)}"
                )
                help = _ways_to_guard(tool, threat)
                yield Diagnostic(
                    code="unguarded-invariant", file=contract.file, line=invariant.line, message=message, help=help
                )


def _ways_to_guard(tool: ToolSpec, threat: Threat) -> str:
    fact = threat.unpredicted[0]
    example = f"""`{{"{fact}": "{{'FIELD': {fact}.FIELD + args.ARGUMENT}}"}}`"""
    ways = [f"give `{tool.name}` a `predicts` with CEL for the value afterwards, like {example}"]
    if tool.changes is None:
        ways.append("if it leaves a fact alone, list only the others in its `changes`")
    elif missing := [name for name in threat.unpredicted if name not in tool.changes]:
        ways[0] += f", and add {_listed(missing)} to its `changes`, which reaches that through another fact"
    return "; ".join([*ways, f"or give it an `undo`; or write `Must ask ROLE before they call {tool.name}`"])


Calls = dict[str, tuple[ToolSpec, Contract]]


def _unapproved(
    contract: Contract, family: Mapping[str, Contract], seen: dict[str, Calls], rules: Contract | None
) -> Calls:
    """The irreversible effects that it, or a spec below it, may make with no person; and which spec does."""
    if contract.name in seen:
        return seen[contract.name]
    found: Calls = {}
    for callee in contract.callees:
        for name, call in _unapproved(family[callee.spec], family, seen, rules).items():
            permissions = [rule for rule in contract.rules if rule.kind == "may" and name in rule.tools]
            approval_only = bool(permissions) and all(rule.approver for rule in permissions)
            if not approval_only and not _restrictions(contract, name, ()):
                found[name] = call
    free = [
        (name, rule.when) for rule in contract.rules if rule.kind == "may" and not rule.approver for name in rule.tools
    ]
    for name, when in [*free, *((name, ()) for name in contract.closing_tools)]:
        is_guarded = _restrictions(contract, name, when) or (rules and _restrictions(rules, name, when))
        if contract.tools[name].irreversible and not is_guarded:
            found[name] = contract.tools[name], contract
    seen[contract.name] = found
    return found


def _restrictions(contract: Contract, tool: str, when: tuple[Expr, ...]) -> list[Rule]:
    """Each `May not` and `Must ask` that matches every call for which all of `when` hold."""
    rules = (rule for rule in contract.rules if rule.kind != "may" and tool in rule.tools)
    return [rule for rule in rules if all(expr in when for expr in rule.when)]


def _unstaffed(contract: Contract, bound: Contract, settings: Settings) -> Iterator[Diagnostic]:
    for line, duty, approvers in duties(contract, bound):
        if lack := too_few(approvers, settings):
            help = "add members under `roles:` in remit.yaml, or name people whom you have"
            message = f"nobody could {duty}: {lack}"
            yield Diagnostic(code="too-few-members", file=contract.file, line=line, message=message, help=help)


def duties(contract: Contract, bound: Contract | None = None) -> Iterator[tuple[int, str, list[Approver]]]:
    """Each line that may wait for a role, what for, and for whom. `bound` has the organisation's rules too."""
    for line, duty, seats in _duties(contract, bound):
        yield line, duty, [seat for seat in seats if seat.role not in (bound or contract).people]


def _duties(contract: Contract, bound: Contract | None) -> Iterator[tuple[int, str, list[Approver]]]:
    if contract.owner:
        yield _line_of("owner", contract), "take what goes to the owner", [Approver(role=contract.owner)]
    for rule in contract.rules:
        for tool in rule.tools if rule.approver else ():
            together = [rule, *_restrictions(bound or contract, tool, rule.when)]
            yield rule.line, "give this approval", [each.approver for each in together if each.approver]
    for limit in contract.limits:
        if limit.approver:
            needed: list[Rule | CallLimit] = [limit, *_restrictions(bound or contract, limit.tool, ())]
            yield limit.line, "give this approval", [each.approver for each in needed if each.approver]
    for goal in contract.goals:
        if goal.judge:
            yield goal.line, "judge this goal", [Approver(role=goal.judge)]
    for step in contract.steps:
        if isinstance(step, AskRole):
            yield step.line, "do this step", list(approvers_for(step.seats))
    for failure in contract.failure:
        if failure.response.last.role:
            yield failure.line, "take this escalation", [Approver(role=failure.response.last.role)]


def too_few(approvers: Sequence[Approver], settings: Settings, barred: Sequence[str] = ()) -> str | None:
    """Which roles have fewer people than are needed, if any do. Nobody counts twice."""
    by_count = sorted(approvers, key=lambda seat: seat.count)
    needed = list({(seat.role, seat.people): seat for seat in by_count if seat.role}.values())
    for seats in [*([seat] for seat in needed), needed]:
        people = {key(person) for seat in seats for person in _deciders(seat, settings)} - set(map(key, barred))
        if len(people) < (count := sum(seat.count for seat in seats)):
            wanted = "1 person" if count == 1 else f"{count} different people"
            roles = _listed([seat.role or "" for seat in seats])
            return f"it takes {wanted}, and {roles} {'have' if seats[1:] else 'has'} {len(people) or 'none'}"
    return None


def _deciders(seat: Approver, settings: Settings) -> tuple[str, ...]:
    if seat.people is not None:
        return seat.people
    role = settings.roles.get(seat.role or "")
    fallback = role.fallback if role and role.respond_within is not None else None
    return settings.members(seat.role or "") + (settings.members(fallback) if fallback else ())


def _line_of(setting: str, contract: Contract) -> int:
    lines = enumerate(contract.text.splitlines(), 1)
    return next((number for number, line in lines if line.lstrip().casefold().startswith(setting)), 1)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)

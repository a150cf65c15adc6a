"""Whether a run goes on checking what it did. Two conditions can mean the same, and yet be checked at other times."""

from collections.abc import Iterator, Sequence

from remit.expressions.analysis import changeable_fields
from remit.model.conditions import Condition, Expr, Fact
from remit.model.contract import Contract, values_in
from remit.model.steps import Repeat, Wait
from remit.proofs.compare_fields import meaning
from remit.proofs.consistency import rule_out
from remit.proofs.difference import Finding
from remit.proofs.wording import quoted
from remit.proofs.world import Place, reached


class Checks:
    """A precondition is no longer checked once the run is taken to have been there to end it.

    That is so where an effect's `changes` name its facts, or where a goal, an `until`, a step's `If` or a child's own
    condition reads the same field.
    """

    def __init__(self, above: Sequence[Contract], family: Sequence[Contract]) -> None:
        """`family` is the new contract, and then those below it."""
        self._above, self._family = above, family
        self._changed = {name for member in family for tool in member.effects for name in tool.changes or ()}

    def keep_precondition(self, before: Place, precondition: Condition, after: Place) -> bool:
        """Whether it follows from preconditions that can't be spent, or left out, unless it would be too."""
        theory, held, read = (
            after.theory,
            before.holds(precondition),
            changeable_fields(before.contract, [precondition]),
        )
        lasting = [
            other
            for other in after.contract.preconditions
            if not self._may_end(after.contract, other)
            or (changeable_fields(after.contract, [other]) <= read and theory.proves([held], after.holds(other)))
        ]
        return theory.proves([after.all_hold(lasting)], held)

    def findings(self, old: Contract, new: Contract) -> Iterator[Finding]:
        yield from self._newly_excused(old, new)
        yield from _agreements(old, new)

    def _may_end(self, contract: Contract, precondition: Condition) -> bool:
        read = changeable_fields(contract, [precondition])
        aims = {
            field
            for member in self._family
            for conditions in (member.goal_conditions, *_aims(member, contract))
            for field in changeable_fields(member, conditions)
        }
        is_changed = any(fact.name in self._changed for fact in reached(contract, precondition.expressions))
        is_meant = not read.isdisjoint(aims | {("history",), ("steps",)})
        return is_changed or is_meant or _contradicted(contract, precondition)

    def _newly_excused(self, old: Contract, new: Contract) -> Iterator[Finding]:
        for was, now in [(old, new), *((each, each) for each in self._above)]:
            added = changeable_fields(new, new.goal_conditions) - changeable_fields(old, old.goal_conditions)
            # These excuse it where they rule it out, which a stricter one on the same field may do.
            for before, after in zip(_aims(old, was), _aims(new, now), strict=True):
                added |= changeable_fields(new, (each for each in after if meaning(each) not in meaning(before)))
            for precondition in was.preconditions:
                name = f"the precondition {quoted(precondition)}" + ("" if now is new else f" of `{now.name}`")
                if shared := added & changeable_fields(was, [precondition]):
                    field = ".".join(min(shared))
                    yield Finding(
                        "unknown", f"something new reads `{field}`, so {name} may no longer be checked to the end"
                    )
        if meaning(old.goal_conditions) != meaning(new.goal_conditions):
            stated = meaning(old.preconditions)
            for precondition in (each for each in new.preconditions if meaning(each) in stated):
                if _contradicted(new, precondition) and not rule_out(old, old.goal_conditions, precondition):
                    yield Finding("unknown", f"its goals now let a run end the precondition {quoted(precondition)}")


def _aims(member: Contract, of: Contract) -> list[list[Condition]]:
    """Besides its goals, what of `member` may excuse a precondition of the spec `of`, each kind at other times."""
    return [
        [step.until for step in member.steps if isinstance(step, Wait | Repeat)],
        [step.guard for step in member.steps if step.guard],
        [*member.preconditions, *member.assumptions] if member.name != of.name else [],
    ]


def _contradicted(contract: Contract, precondition: Condition) -> bool:
    goals = [expr for goal in contract.goal_conditions for expr in goal.expressions]
    tools = {fact.tool for fact in reached(contract, goals)}
    shares = any(fact.tool in tools for fact in reached(contract, precondition.expressions))
    may_clash = shares or any(expr.uses for expr in precondition.expressions)
    return may_clash and rule_out(contract, contract.goal_conditions, precondition)


def _agreements(old: Contract, new: Contract) -> Iterator[Finding]:
    """A fact's `agrees` is checked only where the fact is read."""
    if any(fact.agrees for fact in (*old.facts.values(), *new.facts.values())):
        was, now = _where_checked(old), _where_checked(new)
        for place, name in sorted(was - now):
            yield Finding("unknown", f"the fact `{name}` is no longer checked against its other source for {place}")
        for place, name in sorted(now - was):
            yield Finding("narrower", f"the fact `{name}` is now checked against its other source for {place}")


def _where_checked(contract: Contract) -> set[tuple[str, str]]:
    places: dict[str, object] = {
        f"its {name}": getattr(contract, name) for name in ("preconditions", "assumptions", "invariants", "goals")
    }
    places |= {f"step {contract.outline.label(at)}": step for at, step in enumerate(contract.steps, 1)}
    places |= {f"`{tool}`": tuple(rule for rule in contract.rules if tool in rule.tools) for tool in contract.tools}
    return {(place, fact.name) for place, part in places.items() for fact in _read_by(contract, part) if fact.agrees}


def _read_by(contract: Contract, part: object) -> list[Fact]:
    return reached(contract, (expr for expr in values_in(part) if isinstance(expr, Expr)))

"""The people whom a contract takes from its facts."""

from remit.expressions import Failure, Scope
from remit.model.conditions import Expr
from remit.model.contract import Approver, Contract
from remit.model.people import folded, is_name

MOST_NAMED = 1_000
UNKNOWN = "Nobody knows who is"


def people_named(expr: Expr, scope: Scope) -> tuple[str, ...] | Failure:
    """Null and empty text name nobody."""
    value = scope.evaluate(expr)
    if isinstance(value, Failure):
        return value
    given = [one for one in (value if isinstance(value, list) else [value]) if one is not None]
    names = [one.strip() for one in given if isinstance(one, str)]
    if len(names) < len(given) or not all(is_name(name) for name in names if name):
        return Failure("it is neither a name nor a list of names")
    if len(names) > MOST_NAMED:
        return Failure(f"it has more than {MOST_NAMED:,} names")
    return tuple(sorted({folded(name): name for name in names if name}.values()))


def with_people(approver: Approver, contract: Contract, scope: Scope) -> tuple[Approver, str | None]:
    """Also why the facts could name nobody, if that is so."""
    if approver.role is None or approver.role not in contract.people:
        return approver, None
    found = people_named(contract.people[approver.role], scope)
    if isinstance(found, Failure):
        return approver.model_copy(update={"people": ()}), f"{UNKNOWN} {approver.role}: {found.reason}"
    return approver.model_copy(update={"people": found}), None

"""Where a part of an expression stands among the loops around it, and so how often it needs working out."""

from dataclasses import dataclass

from remit.expressions.analysis import paths_in
from remit.expressions.tree import Call, Loop, Node


@dataclass
class Binder:
    """A loop or a `cel.bind`. A loop counts what one of its turns costs, as its body is built."""

    variable: str
    is_loop: bool
    steps: int = 2
    items: int = 1  # that a turn's result may hold


Around = tuple[Binder, ...]  # outermost first


def innermost_loop(around: Around) -> Binder | None:
    return next((binder for binder in reversed(around) if binder.is_loop), None)


def memory_at(depth: int) -> str:
    """Under which a loop keeps what stays the same through its turns. No expression can spell this name."""
    return f"#{depth}"


def steady_in(around: Around, *nodes: Node, but: str | None = None) -> int | None:
    """The depth of the outermost loop through which the nodes keep their values, whatever the variable `but` is."""
    if innermost_loop(around) is None:
        return None
    free = {path[0] for node in nodes for path in paths_in(node)} - {but}
    bound = max((depth for depth, binder in enumerate(around) if binder.variable in free), default=-1)
    return next((depth for depth in range(bound + 1, len(around)) if around[depth].is_loop), None)


def chain(node: Node, operator: str) -> list[Node]:
    if isinstance(node, Call) and node.function == operator:
        return [term for side in node.args for term in chain(side, operator)]
    return [node]


def joined_on(node: Loop, around: Around) -> tuple[int, Node, Node] | None:
    """For `b.exists(y, y.id == x.id)` within a loop: that loop's depth, `y.id` and `x.id`.

    An item whose key differs can't change the result, whatever else the body says of it.
    """
    if node.kind in ("map", "sortBy"):
        return None
    joiner, test = ("||", "!=") if node.kind == "all" else ("&&", "==")
    for term in chain(node.body, joiner):
        if isinstance(term, Call) and term.function == test:
            for key, wanted in (term.args, term.args[::-1]):
                if _uses(key, node.variable) and not _uses(wanted, node.variable):
                    depths = (steady_in(around, node.over), steady_in(around, key, but=node.variable))
                    if depths[0] is not None and depths[1] is not None and steady_in(around, wanted) is None:
                        return max(depths[0], depths[1]), key, wanted
    return None


def _uses(node: Node, variable: str) -> bool:
    return any(path[0] == variable for path in paths_in(node))

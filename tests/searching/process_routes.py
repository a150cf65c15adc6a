"""Which way the choices of a spec must go for each of its steps to be reached."""

from typing import NamedTuple

ON_THE_WORLD = ("clear", "unmade", "held", "picked")  # kinds of condition


class Route(NamedTuple):
    needs: frozenset = frozenset()  # what only the world can tell: a step's index, and whether it is taken or met
    branches: frozenset = frozenset()  # of each choice above it: the index of its first step, and of the one taken


def routes(steps, inputs):
    """By index. A step that the inputs rule out has none."""
    found, unfinished = {}, Route()
    around, rest, first = [Route()], {}, {}  # by depth: the route of the step above, and of an `Otherwise` here
    for index, step in enumerate(steps):
        depth = step.depth
        if not step.otherwise:
            rest[depth], first[depth] = _both(around[depth], Route() if step.cleanup else unfinished), index
        route = _both(rest[depth], _going(index, step.guard, inputs, taken=True))
        route = _both(route, Route(branches=frozenset({(first[depth], index)})))
        if step.kind in ("wait", "repeat"):
            rest[depth] = _both(route, Route(frozenset({(index, "ran out")})))
            first[depth] = index + 1
        else:
            rest[depth] = _both(rest[depth], _going(index, step.guard, inputs, taken=False))
        around[depth + 1 :] = [route]
        if route is not None:
            found[index] = route
            if step.kind == "finish":
                unfinished = _both(unfinished, _past(index, route))
    return found


def _going(index, guard, inputs, *, taken):
    if guard.kind in ON_THE_WORLD:
        return Route(frozenset({(index, taken)}))
    return Route() if guard.holds(inputs) == taken else None


def _past(index, finish):
    if not finish.needs:
        return None
    (decider, way), *more = finish.needs
    return Route(frozenset({(index, "passed") if more or way == "ran out" else (decider, not way)}))


def _both(one, other):
    if one is None or other is None:
        return None
    return Route(one.needs | other.needs, one.branches | other.branches)

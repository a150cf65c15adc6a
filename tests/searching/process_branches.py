"""Judges a call by the choices, timers and paced retries that stand before it. `seen` is the reference."""

from tests.searching.process_description import DAY, PACE, PICKS, Input
from tests.searching.process_promises import require


def check_route(seen, task, at):
    for depth, level in enumerate(task.chain):
        for index, way in level.route.needs:
            could = _could_go(seen, level, level.spec.steps[index], way, at)
            require(could, "a branch is taken only if its condition says so", (task.slot, index, way))
        if not seen.is_listed_twice(level):
            for effect in seen.standing:
                if effect.task.is_under(level) and not effect.overruled:
                    _check_rivals(seen, level, effect, effect.task.chain[depth])


def _could_go(seen, level, step, way, at):
    if way == "ran out" and step.kind == "wait":
        return at >= seen.first_began[level.spec.name] + DAY
    if way == "ran out":
        site = step.children[0].calls[-1].site
        return seen.amends or sum(one.task.slot == (site, level.item) for one in seen.standing) < step.number
    match step.guard.kind, way:
        case "clear", True | False:
            return any(step.guard.holds({}, flags) == way for _, flags in seen.worlds)
        case "unmade", False:
            return any(effect.args["site"] == step.guard.value for effect in seen.effects)
        case "picked", True | False:
            picks = [pick for name, inputs, pick in seen.picks if (name, inputs) == (step.guard.value, level.inputs)]
            return any((pick == PICKS[0]) == way for pick in picks[0 if seen.is_listed_twice(level) else -1 :])
        case "held", True:
            return any(effect.tool == "lock" for effect in seen.effects)
    return True


def _check_rivals(seen, level, effect, other):
    if level.step.cleanup or other.step.cleanup:
        return
    taken = dict(other.route.branches)
    same = all(taken.get(first, mine) == mine for first, mine in level.route.branches)
    require(same, "at most one branch has effects", (level.step.name, effect.args))
    is_opposed = any((index, True) in other.route.needs for index, way in level.route.needs if way is False)
    require(not is_opposed or effect.amends < seen.amends, "nothing follows a `Finish`", (level.step.name, effect.args))


def check_timer(seen, timer, at):
    """It can't have started before its run did, or before the last effect of that run's earlier steps."""
    own, depth = timer.own, len(timer.chain) - 1
    minutes = own.inputs[own.step.number.name] if isinstance(own.step.number, Input) else own.step.number
    before = (one.at for one in seen.standing if one.task.is_under(own) and one.task.chain[depth].place < own.place)
    began = max([seen.first_began.get(own.spec.name, at), *(() if seen.is_listed_twice(own) else before)])
    require(at >= began + 60 * minutes - 1, "no step starts before its timer is due", (timer.slot, at - began))


def check_pace(seen, task, run, at):
    if "every" in task.own.spec.failure.get("Tool failure", "") and (last := seen.refusals.get((run, task.slot))):
        require(at >= last + PACE, "a paced retry waits", (task.slot, at - last))

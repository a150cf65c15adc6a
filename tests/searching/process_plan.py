"""What a described process is to do for given inputs: its calls, sign-offs and waits, and their order."""

from typing import NamedTuple

from tests.searching.process_description import Call, Spec, Step, filled
from tests.searching.process_routes import Route, routes


class Level(NamedTuple):
    """One run of a chain, at one of its steps."""

    spec: Spec
    inputs: dict
    item: str | None  # of the `For each` above it
    step: Step
    place: tuple  # the step's index, and then the call's
    branch: int = 0  # which of the step's children the chain goes on to
    route: Route = Route()


class Task(NamedTuple):
    chain: tuple  # of levels, from the top
    call: Call | None = None

    @property
    def own(self):
        return self.chain[-1]

    @property
    def slot(self):
        """Two calls for one slot are the same piece of work, whatever their arguments."""
        return self.call.site if self.call else self.own.step.name, self.own.item

    @property
    def args(self):
        return {"site": self.call.site, **filled(self.call.args, self.own.inputs)}

    @property
    def basis(self):
        """What its effect is for. An agent reads every input."""
        return self.args, self.own.inputs if self.own.spec.scripted else None

    @property
    def rounds(self):
        return max(min(level.step.number, 3) if level.step.kind == "repeat" else 1 for level in self.chain)

    @property
    def is_repeated(self):
        return any(level.step.kind == "repeat" for level in self.chain)

    @property
    def cleaning(self):
        """The depth of the run whose clean-up it is, if it is."""
        return next((depth for depth, level in enumerate(self.chain) if level.step.cleanup), None)

    def is_under(self, level):
        return any((one.spec.name, one.item) == (level.spec.name, level.item) for one in self.chain)

    def parts_before(self, other):
        """The depth at which its chain leaves the other's, if it comes first there."""
        for depth, (mine, theirs) in enumerate(zip(self.chain, other.chain, strict=False)):
            if mine.place != theirs.place:
                return depth if mine.place < theirs.place else None
            if mine.branch != theirs.branch:
                break
        return None


def tasks_of(spec, inputs, above=(), item=None):
    """Leaves out the steps that the inputs rule out. Those that depend on the world stay in."""
    for index, route in routes(spec.steps, inputs).items():
        step = spec.steps[index]
        level = Level(spec, inputs, item, step, (index, 0), route=route)
        if step.kind in ("ask", "wait", "timer"):
            yield Task((*above, level))
        for number, call in enumerate(step.calls):
            yield Task((*above, level._replace(place=(index, number))), call)
        items = inputs["accounts"] if step.kind == "each" else [item]
        for branch, (child, one) in enumerate((child, one) for child in step.children for one in items):
            passed = inputs | filled(child.given, inputs) | ({"account": one} if step.kind == "each" else {})
            chain = (*above, level._replace(branch=branch))
            yield from tasks_of(child, {name: passed[name] for name in child.inputs}, chain, one)
    if spec.closing:
        yield Task((Level(spec, inputs, item, Step("closing", "closing"), (len(spec.steps), 0)),), spec.closing)

"""How a contract's flat list of steps is nested, and which of them are alternatives. Positions count from 1."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from remit.model.steps import Block, Finish, Repeat, Step, Wait

T = TypeVar("T")


class Outline:
    """A step's number is the one at the margin. It differs from its position once steps are nested."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._paths: list[tuple[int, ...]] = []
        self._enclosing: dict[int, int] = {}
        self._choices: dict[int, list[int]] = {}
        self._waits: dict[int, int] = {}  # by the first alternative after each
        self._fallbacks: dict[int, list[int]] = {}
        latest: list[int] = []  # at each depth
        for position, step in enumerate(steps, 1):
            before = latest[step.depth] if step.depth < len(latest) else None
            latest[step.depth :] = [position]
            if step.depth:
                self._enclosing[position] = latest[-2]
            above = self._paths[latest[-2] - 1] if step.depth else ()
            self._paths.append((*above, self._paths[before - 1][-1] + 1 if before else 1))
            choice: list[int] = []
            if before and step.otherwise and isinstance(steps[before - 1], Wait | Repeat):
                self._waits[position], self._fallbacks[before] = before, choice
            elif before and step.otherwise:
                choice = self._choices[before]
            self._choices[position] = choice
            choice.append(position)
        self.work = sum(not step.cleanup for step in steps)  # how many come before the clean-up
        self._finishes = [position for position, step in enumerate(steps, 1) if isinstance(step, Finish)]

    @property
    def cleanup(self) -> range:
        return range(self.work + 1, len(self._steps) + 1)

    def label(self, position: int) -> str:
        """As a person knows it, such as `4.2`."""
        return ".".join(map(str, self._paths[position - 1]))

    def number(self, position: int) -> int:
        """The N of the `steps[N]` that holds its result."""
        return self._paths[position - 1][0]

    def enclosing(self, position: int) -> int | None:
        return self._enclosing.get(position)

    def extent(self, position: int) -> range:
        """It, and the steps nested under it."""
        depth = self._steps[position - 1].depth
        later = range(position + 1, len(self._steps) + 1)
        return range(position, next((at for at in later if self._steps[at - 1].depth <= depth), later.stop))

    def choice(self, position: int) -> Sequence[int]:
        """It and its alternatives, in order. At most one of them is taken."""
        return self._choices[position]

    def waited_on(self, position: int) -> int | None:
        """The `Wait until` or `Repeat` that must run out for this step's choice to be made."""
        return self._waits.get(self._choices[position][0])

    def fallbacks(self, position: int) -> Sequence[int]:
        """The choice that is made when this step runs out."""
        return self._fallbacks.get(position, ())

    def excludes(self, one: int, other: int) -> bool:
        """Whether they are in different branches of one choice, so that no run takes both."""

        def line(position: int | None) -> list[int]:
            return [position, *line(self.enclosing(position))] if position else []

        return any(a != b and b in self.choice(a) for a in line(one) for b in line(other))

    def finishes_before(self, position: int) -> list[int]:
        """The `Finish` steps that would pass over it."""
        return [at for at in self._finishes if at < position <= self.work]

    def deciders(self, position: int) -> list[int]:
        """The earlier steps that have a direct say in whether it is reached."""
        around = filter(None, (self.enclosing(position), self.waited_on(position)))
        return [*around, *(at for at in self.choice(position) if at < position), *self.finishes_before(position)]

    def certain(self) -> list[tuple[int, Step]]:
        """The steps of the work that no `If`, `Otherwise` or `Finish` stands before, with their positions."""
        work = enumerate(self._steps[: self.work], 1)
        return [(at, step) for at, step in work if not (step.is_conditional or self.deciders(at))]

    def numbered(self, results: Mapping[int, T], as_list: Callable[[list[T]], T]) -> dict[int, T]:
        """Results by position, as `steps` has them: a step with others under it gives the list of theirs so far."""

        def result(position: int) -> T:
            if not isinstance(self._steps[position - 1], Block):
                return results[position]
            under = (at for at in self.extent(position) if self.enclosing(at) == position and at in results)
            return as_list([result(at) for at in under])

        return {self.number(at): result(at) for at in sorted(results) if at not in self._enclosing}

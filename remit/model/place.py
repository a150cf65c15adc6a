"""The parts of a run's progress that say where it is among its steps, and which of them it does again."""

from collections.abc import Iterable, Set
from typing import Literal

from remit.model.base import JsonObject, Part, digest

FINISHED = ("done", "skipped", "exhausted", "failed")  # states of a step; `failed` is one that was tolerated


class Place(Part):
    """Where the run is among its steps."""

    position: int = 0  # index of the current step
    step_states: dict[int, str] = {}  # by position, from 1
    assigned_until: int | None = None  # while steps are the executor's to do, the index after the last of them
    assigned_after: int = 0  # the serial of the last proposal before them
    call: int = 0  # of the current step, for `steps`
    counted: int = 0  # the serial of the last call that took a step forward
    parked: dict[int, tuple[int, int, int]] = {}  # call, rounds and repeats of a step that was left for an earlier one
    step_began: float | None = None
    guarded: int | None = None  # the index of a step whose `If` held, until the step has had an effect
    opened: list[int] = []  # positions of `Block`s whose `If` the present step still rests on
    chosen: dict[int, int] = {}  # by the position of a choice's first alternative: the one that was taken
    timers: dict[int, tuple[float, float | None]] = {}  # by position: when each began, and is due if that is known
    rounds: int = 0  # of children, in the current step
    repeats: int = 0
    uncounted: list[int] = []  # positions of `Repeat`s whose latest round is not yet among their repeats
    is_last_round: bool = False  # its `until` holds already, and a round that was cut short is being finished
    exhausted: bool = False  # its `Repeat` has used all its rounds
    has_children: bool = False
    halted: bool = False  # the current step's children were told to stop

    def assign(self, until: int | None, after_serial: int = 0) -> None:
        self.assigned_until, self.assigned_after = until, after_serial

    def is_finished(self, position: int) -> bool:
        return self.step_states.get(position) in FINISHED

    def mark_running(self, count: int = 1) -> None:
        self.step_states |= dict.fromkeys(range(self.position + 1, self.position + 1 + count), "running")

    def begin_step(self, now: float) -> None:
        self.step_began, self.guarded = now, self.position

    def choose(self, first: int, taken: int | None) -> None:
        self.chosen = {at: one for at, one in self.chosen.items() if at != first} | ({first: taken} if taken else {})

    def open_blocks(self, positions: list[int]) -> None:
        self.opened = positions

    def set_timer(self, position: int, began: float, due: float) -> None:
        self.timers[position] = began, due

    def restart_step(self) -> None:
        self.step_began = None

    def plan_again(self) -> None:
        self.step_began, self.assigned_until, self.guarded = None, None, None

    def retry_step(self) -> None:
        """Only a retry gives a `Repeat` its rounds again."""
        self.step_began, self.repeats, self.exhausted = None, 0 if self.exhausted else self.repeats, False
        if self.opened and self.assigned_until is None:  # their `If`s are read again, as the step's own is
            self.go_back(set(self.opened))

    def end_step(self, state: str) -> None:
        self.position += 1
        self.step_states[self.position] = state
        while self.is_finished(self.position + 1):  # it stands from before the run went back
            self.position += 1
        self._arrive()

    def go_back(self, positions: Set[int]) -> None:
        """To the first of these steps, which are all done again. The others stay as they are."""
        present = self.position + 1
        self.parked = {at: counts for at, counts in self.parked.items() if at not in positions}
        if min(positions, default=present + 1) <= present:
            if present not in positions and present in self.step_states:
                self.parked[present] = (self.call, self.rounds, self.repeats)
            self.step_states |= {at: "pending" for at, was in self.step_states.items() if was == "running"}
            self.position, self.assigned_until, self.guarded = min(positions) - 1, None, None
            self.opened = []
            self._arrive()
        self.step_states |= dict.fromkeys(positions, "void")
        self.timers |= {at: (began, None) for at, (began, _) in self.timers.items() if at in positions}

    def begin_cleanup(self, work: int) -> None:
        """`work` is how many steps come before it."""
        self.forget_after(work)
        self.step_states |= {at: "pending" for at, was in self.step_states.items() if was == "running"}
        self.position, self.assigned_until, self.guarded, self.opened, self.halted = work, None, None, [], False
        self._arrive()

    def end_cleanup(self, left: "Place", work: int) -> None:
        """Back to where the run was, unless that was the end of its work."""
        kept = {"step_states": self.step_states | left.step_states_to(work), "has_children": self.has_children}
        vars(self).update(vars(left) | kept | ({"position": self.position} if left.position >= work else {}))

    def pass_cleanup(self, steps: int) -> None:
        self.position = steps

    def step_states_to(self, last: int) -> dict[int, str]:
        return {at: state for at, state in self.step_states.items() if at <= last}

    def forget_after(self, last: int) -> None:
        self.step_states, self.position = self.step_states_to(last), min(self.position, last)
        self.chosen = {at: taken for at, taken in self.chosen.items() if at <= last}
        self.timers = {at: times for at, times in self.timers.items() if at <= last}

    def reopen(self) -> None:
        """As a new try, of a run that ended at its present step."""
        ended_at = range(self.position + 1, max(self.assigned_until or 0, self.position + 1) + 1)
        self.step_states |= {at: "running" for at in ended_at if self.is_finished(at)}
        # Steps that it had not begun may be others in this try's version.
        last = max((at for at in ended_at if at in self.step_states), default=None)
        self.assigned_until, self.halted = self.assigned_until and last, False

    def _arrive(self) -> None:
        self.call, self.rounds, self.repeats = self.parked.pop(self.position + 1, (0, 0, 0))
        self.step_began, self.exhausted, self.is_last_round = None, False, False

    def fail_running(self) -> None:
        self.step_states |= {at: "failed" for at, state in self.step_states.items() if state == "running"}

    def count_call(self, serial: int) -> None:
        self.call, self.counted = self.call + 1, serial

    def drop_guard(self) -> None:
        self.guarded, self.opened = None, []

    def begin_round(self, number: int) -> None:
        self.rounds, self.has_children = number, True

    def finish_round(self, *, is_last: bool) -> None:
        self.is_last_round = is_last

    def begin_repeat(self) -> None:
        self.uncounted = sorted({*self.uncounted, self.position + 1})

    def count_repeat(self, now: float) -> None:
        self.uncounted = [at for at in self.uncounted if at != self.position + 1]
        self.repeats, self.step_began, self.is_last_round = self.repeats + 1, now, False

    def run_out(self) -> None:
        self.exhausted = True

    def halt(self, halted: bool = True) -> None:
        self.halted = halted


class Redo(Part):
    """Work that is done again, after an amend or in a new try."""

    amended: dict[str, str] = {}  # inputs that have changed, with digests of the values that the results rest on
    is_taking_over: bool = False  # from an earlier try, and has yet to settle what stands
    keep: bool = False  # in doing so, what made an effect stands whatever has changed
    redoes_tolerated: bool = False  # steps that failed and were passed over are tried again
    settled_at: float = 0
    earlier: dict[int, list[str]] = {}  # by position: operations from the last time, until a call is found to be one
    replaced: dict[int, list[str]] = {}  # by position: those of them in whose place another call has been made
    steps: dict[int, Literal["redo", "keep"]] = {}  # by position: what becomes of the work of a step that starts afresh
    facts: dict[int, list[str]] = {}  # by position, with 0 for the whole run: what work before it may change again
    kept: list[int] = []  # positions whose earlier calls a person has said to take as made, whatever their arguments
    taken_back: list[str] = []  # operations that a clean-up may have reversed, and so no longer count as made
    taken_back_above: list[str] = []  # by the clean-up of a run above, until their steps are made void
    follows: bool = False  # a child's own tries account for all that its item has had done
    by_hand: str | None = None  # who has said that they finished the work, which is then only verified
    left_behind_at: float = 0  # when a person last let an amend leave effects behind
    relied_on: dict[int, dict[str, str]] = {}  # by position: digests of the results that kept effects rest on

    @property
    def is_due(self) -> bool:
        return self.is_taking_over or bool(self.amended)

    def note_amended(self, old: JsonObject, new: JsonObject, changed: Iterable[str]) -> None:
        """An input that is put back to the value that the results rest on has not changed."""
        bases = {name: digest(old[name]) for name in changed} | self.amended
        self.amended = {name: basis for name, basis in bases.items() if name in new and basis != digest(new[name])}

    def take_over(self, *, keep: bool, follows: bool, by_hand: str | None) -> None:
        self.is_taking_over, self.keep, self.follows, self.by_hand = True, keep, follows, by_hand

    def leave_behind(self, now: float) -> None:
        self.left_behind_at = now

    def rely_on(self, position: int, results: JsonObject) -> None:
        self.relied_on[position] = {name: digest(value) for name, value in results.items()}

    def stop_relying(self, position: int) -> None:
        self.relied_on.pop(position, None)

    def redo_tolerated(self) -> None:
        self.redoes_tolerated = True

    def note_facts(self, position: int, changes: Iterable[str]) -> None:
        if merged := sorted({*self.facts.get(position, ()), *changes}):
            self.facts[position] = merged

    def keep_calls(self, position: int, keep: bool = True) -> None:
        self.kept = [at for at in self.kept if at != position] + [position] * keep

    def note_earlier(self, position: int, operations: list[str]) -> None:
        if operations:
            self.earlier[position] = list(dict.fromkeys([*self.earlier.get(position, ()), *operations]))

    def note_taken_back(self, operations: Iterable[str]) -> None:
        self.taken_back = list(dict.fromkeys([*self.taken_back, *operations]))
        self.taken_back_above = []

    def hand_down(self, operations: Set[str], child: "Redo") -> None:
        self.taken_back = [one for one in self.taken_back if one not in operations]
        child.taken_back_above = sorted({*child.taken_back_above, *operations})

    def let_stand(self, position: int) -> None:
        """A person would not have its calls made again, even those that a clean-up took back."""
        self.keep_calls(position)
        self.taken_back = [one for one in self.taken_back if one not in self.earlier.get(position, ())]

    def note_replaced(self, position: int, operation: str) -> None:
        self.replaced[position] = [*self.replaced.get(position, ()), operation]

    def account_for(self, operation: str) -> None:
        self.earlier = {at: [one for one in found if one != operation] for at, found in self.earlier.items()}

    def start_afresh(self, position: int, how: Literal["redo", "keep"]) -> None:
        self.steps[position] = how

    def settle(self, now: float) -> None:
        self.facts.pop(0, None)
        self.settled_at = now if self.is_taking_over else self.settled_at
        self.amended, self.is_taking_over, self.keep, self.redoes_tolerated = {}, False, False, False

    def end_step(self, position: int) -> None:
        self.earlier.pop(position, None)
        self.replaced.pop(position, None)
        self.steps.pop(position, None)
        self.facts.pop(position, None)
        self.keep_calls(position, False)
        self.stop_relying(position)

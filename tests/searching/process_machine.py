"""The state machine: anything that can happen to a process, with a few moves of its runs after each thing."""

import sys
from collections import Counter
from random import Random

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from remit.errors import NotAllowed
from tests.searching.process_cleanup import owed
from tests.searching.process_description import DAY, HOUR, PICKS, ROLES
from tests.searching.process_destination import DESTINATION
from tests.searching.process_generator import VALUES, some_inputs
from tests.searching.process_history import History
from tests.searching.process_promises import require

MOST_TURNS = 1500  # of running out
MOST_UNAIDED = 400
WRONG_INPUTS = [{"amount": "plenty"}, {"colour": "red"}]


def happens(when):
    """Makes a rule. Its choices, and the order of the moves after it, come from one number that Hypothesis draws."""

    def decorate(action):
        def act(self, luck):
            # Not a precondition: Hypothesis throws away a history in which it finds no rule to run.
            if when(self.history):
                self.done[action.__name__] += 1
                self.random = Random(f"{self.luck} {action.__name__} {self.done[action.__name__]} {luck}")
                action(self)
                self.go_on(self.random.choice([0, 1, 2, 3, 5, 8, 13]))

        act.__name__ = action.__name__
        return rule(luck=st.integers(0, 9999))(act)

    return decorate


def is_open(history):
    return history.is_open


def asks(*kinds):
    return lambda history: any(request.kind in kinds for request in history.inbox)


class Processes(RuleBasedStateMachine):
    def __init__(self, stage, counts, name):
        super().__init__()
        self.name, self.done = name, Counter()
        self.history, self.stage, self.luck = History(stage, counts), stage, None

    @initialize(luck=st.integers(0, 2**32))
    def start(self, luck):
        luck = f"{self.name} {luck}"
        self.random = Random(luck)
        inputs = some_inputs(self.random, self.stage.versions[0])
        try:
            self.history.start(inputs, self.random.choice(["sam", "sam", "ana"]))
        except NotAllowed:
            require(any(spec.started_by for spec in self.stage.versions[0].family), "anyone may start it")
            self.history.start(inputs, "ana")
        self.luck = luck
        self.go_on(self.random.randrange(20))

    @happens(lambda history: history.due)
    def work(self):
        """A workflow may be woken for nothing."""
        self.history.move(self.random.choice(list(self.history.due)))

    @happens(asks("approval"))
    def approve(self):
        self.agree(self.request("approval"))

    @happens(asks("approval"))
    def approve_as_anyone(self):
        self.history.decide(self.request("approval"), self.random.choice(["sam", "ana", "bo", "cy", "rob"]), "approve")

    @happens(is_open)
    def edit(self):
        self.go_on(20, until=asks("approval"))
        if not asks("approval")(self.history):
            return
        request, name = self.request("approval"), self.random.choice(["amount", "amount", "memo"])
        value = self.random.choice([value for value in VALUES[name] if value != request.args[name]])
        self.history.decide(request, self.approvers(request)[0], "approve", {name: value})

    @happens(asks("approval", "task"))
    def reject(self):
        request = self.request("approval", "task")
        self.history.decide(request, self.approvers(request)[0], "reject")

    @happens(asks("task", "unknown-outcome", "escalation"))
    def answer(self):
        self.agree(self.request("task", "unknown-outcome", "escalation"))

    @happens(lambda history: history.inbox)
    def answer_all(self):
        for request in self.history.inbox:
            if request in self.history.inbox:
                self.agree(request)

    @happens(asks("escalation"))
    def resolve(self):
        request = self.request("escalation")
        self.history.decide(request, "olga", self.random.choice(request.verbs))

    @happens(lambda history: history.is_open and history.reference.amends < 3)
    def amend(self):
        self.correct()

    @happens(lambda history: history.is_open and history.reference.amends < 3)
    def amend_after_an_effect(self):
        made = len(self.history.reference.effects)
        self.go_on(20, until=lambda history: len(history.reference.effects) > made)
        self.go_on(self.random.randrange(4))
        self.correct()

    @happens(is_open)
    def cancel(self):
        runs = [run for run in self.history.driver.results if run not in self.history.endings]
        self.history.cancel(self.random.choice([self.history.top, *runs]), undo=self.random.random() < 0.5)

    @happens(lambda history: history.has_failed)
    def retry(self):
        self.history.retry(self.random.choice([self.history.reference.starter, "cy"]))

    @happens(lambda history: history.is_open or history.has_failed)
    def publish(self):
        self.history.publish()

    @happens(is_open)
    def migrate(self):
        if self.history.reference.top is self.stage.versions[self.history.version]:
            self.history.publish()
        self.history.migrate()

    @happens(lambda history: history.is_open and not history.reference.suspensions)
    def suspend(self):
        family = self.stage.versions[0].family
        tools = [f"tool {call.tool}" for spec in family for call in spec.calls]
        self.history.suspend(self.random.choice(["everything", *tools, *(f"spec {spec.name}" for spec in family)]))

    @happens(lambda history: history.reference.suspensions)
    def resume(self):
        self.history.resume(*self.history.reference.suspensions)

    @happens(is_open)
    def pass_time(self):
        self.history.counts["time passes"] += 1
        self.history.pass_time(self.random.choice([40, 40, 600, 2 * HOUR, 2 * HOUR, 3 * DAY, 8 * DAY, 31 * DAY]))

    @happens(is_open)
    def break_a_tool(self):
        DESTINATION.faults += [self.random.choice(["refuse", "refuse", "fail before", "fail after"])]
        self.history.tell("tool fault", DESTINATION.faults)

    @happens(is_open)
    def change_the_world(self):
        family = self.history.reference.top.family
        closed = [one.value for spec in family for one in spec.preconditions if one.kind == "clear"]
        flags = ["ready", "off", *VALUES["account"], self.random.choice(family).goal.value, *closed * 3]
        self.history.set_flags(DESTINATION.flags ^ {self.random.choice([*flags, *sorted(DESTINATION.flags) * 3])})
        self.history.pass_time(self.random.choice([0, 40, 600, 600]))

    @happens(is_open)
    def crash(self):
        kind, most = self.random.choice([("commit", 12), ("send", 2)])
        self.stage.crash = kind, self.random.randrange(most), self.random.choice(["dies", "vanishes", "sees an error"])

    def teardown(self):
        if self.luck is not None and sys.exception() is None:
            self.run_out()
            self.history.check_record()
            self.history.counts["histories"] += 1

    def correct(self):
        inputs = self.history.reference.inputs
        names = self.random.sample(sorted(inputs), self.random.choice([1, 1, 2]))
        given = {name: self.random.choice([one for one in VALUES[name] if one != inputs[name]]) for name in names}
        wrong = self.random.choice(WRONG_INPUTS) if self.random.random() < 0.1 else {}
        self.history.amend(self.random.choice(["sam", "sam", "bo"]), given | wrong, is_wrong=bool(wrong))

    def request(self, *kinds):
        return self.random.choice([request for request in self.history.inbox if request.kind in kinds])

    def approvers(self, request):
        """Those who are likely to count, first."""
        reference = self.history.reference
        voted = {vote.person for vote in reference.votes if vote.request == request}
        names = [*ROLES.get(self.history.awaited_role(request), ["olga"]), *ROLES["risk"], *ROLES["finance"]]
        return [name for name in dict.fromkeys(names) if name not in {reference.starter, *reference.steerers, *voted}]

    def agree(self, request, give_up=False):
        """Decides it in the way that lets the work go on. A person who settles an unknown outcome is right."""
        if request.kind == "unknown-outcome":
            verb = "happened" if DESTINATION.receipt(request.operation) else "did-not-happen"
        elif request.kind == "escalation":
            onward = [verb for verb in request.verbs if verb in ("keep", "retry")]
            verb = self.random.choice(onward) if onward and (not give_up or "keep" in onward) else "fail"
        else:
            verb = "approve" if request.kind == "approval" else "answer"
        names = self.approvers(request)[: None if request.kind == "approval" else 1]
        pick = self.random.choice(PICKS) if request.kind == "task" and request.args else None
        return any(self.history.decide(request, name, verb, pick=pick) for name in names)

    def go_on(self, moves, until=None):
        """On the way to `until`, people agree to what they are asked."""
        history, pauses = self.history, [2, 10]
        while moves and not (until and until(history)):
            if ready := history.ready():
                history.move(self.random.choice(ready))
                moves -= 1
            elif until and history.inbox and self.agree(self.random.choice(history.inbox)):
                moves -= 1
            elif pauses and any(due < self.stage.clock + 10 for due in history.due.values()):
                history.pass_time(pauses.pop(0))
            else:
                break

    def leave_alone(self):
        """A cancelled run cleans up with nobody's help, suspended or not, or else says what it waits for."""
        history = self.history
        if history.reference.suspensions and history.top not in history.reference.stopped:
            history.cancel(history.top, undo=self.random.random() < 0.5)
        for _ in range(MOST_UNAIDED):
            if (
                history.top not in history.reference.stopped
                or history.inbox
                or not owed(history.reference, history.top)
            ):
                return
            if ready := history.ready():
                history.move(self.random.choice(ready))
            else:
                history.pass_time(min(history.due.values()) - self.stage.clock)
        require(False, "a clean-up needs nobody's help", history.reference.suspensions)

    def run_out(self):
        """Nothing more goes wrong, and people help: every run must now come to an end."""
        history, pause, escalations, retries = self.history, 2, 0, 0
        self.random, self.stage.crash, DESTINATION.faults = Random(self.luck), None, []
        history.story.append("running out")
        if history.is_open and owed(history.reference, history.top):
            self.leave_alone()
        for scope in list(history.reference.suspensions):
            history.resume(scope)
        if history.is_open or history.has_failed:
            history.set_flags({"ready"})
        for _ in range(MOST_TURNS):
            if ready := history.ready():
                history.move(self.random.choice(ready))
                continue
            if history.inbox and self.agree(request := self.random.choice(history.inbox), give_up=escalations > 0):
                escalations += request.kind == "escalation" and "keep" not in request.verbs
                pause = 2
            elif history.due or history.inbox:
                soonest = min(history.due.values(), default=0) - self.stage.clock
                history.pass_time(pause if history.inbox and pause < 100 else max(pause, soonest))
                pause = min(2 * pause, DAY)
            elif history.has_failed and not retries and self.random.random() < 0.5:
                retries += 1
                history.retry(history.reference.starter)
            else:
                return
        require(False, "every run comes to an end", list(history.due))

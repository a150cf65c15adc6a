"""Judges a history by the promises, from the destination's log and from what people were shown and said."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.searching import process_branches, process_cleanup
from tests.searching.process_description import DAY, IDEMPOTENT, ROLES
from tests.searching.process_plan import Task, tasks_of
from tests.searching.process_promises import require

ALLOW_SECONDS = 30
NEVER = 99  # a depth
RESEND_SECONDS = 400  # three attempts, each of which may use the first allow for two minutes
EXITS = ("complete", "partial", "abstain", "timeout", "budget", "conflict", "cancelled", "failure")


class Shown(NamedTuple):
    """A request, as a person sees it."""

    id: str
    run: str
    spec: str
    inputs: dict
    kind: str
    text: str
    verbs: tuple
    operation: str | None
    tool: str | None
    args: dict | None
    lasts: float | None


class Ending(NamedTuple):
    """A run's exit and handoff, as a person sees them."""

    run: str
    spec: str
    exit: str
    cause: str | None
    next: str | None
    standing: set
    unknown: set


@dataclass
class Vote:
    person: str
    request: Shown
    args: dict
    at: float
    used_for: str | None = None


@dataclass
class Effect:
    operation: str
    tool: str
    args: dict
    run: str
    task: Task
    amends: int  # that came before it
    again: bool  # a person approved it on being shown one that stood
    at: float
    undone: bool = False
    overruled: bool = False  # that person said to do its step again
    taken_back: int = NEVER  # the depth of the highest run whose clean-up may have reversed it
    kept: bool = False  # that person said to take it as done, and so its branch too
    accepted: bool = False  # by a person who was shown that it is for an old value


@dataclass
class Reference:
    top: object
    inputs: dict
    starter: str
    steerers: set = field(default_factory=set)
    amends: int = 0
    worlds: list = field(default_factory=lambda: [(0, frozenset())])  # when the flags changed, and to what
    began: dict = field(default_factory=dict)
    first_began: dict = field(default_factory=dict)  # by spec
    entered: set = field(default_factory=set)
    stopped: set = field(default_factory=set)  # runs that were cancelled or have ended
    gone: set = field(default_factory=set)  # those that have ended
    gave_up: set = field(default_factory=set)  # runs in which a step of a clean-up was given up
    refusals: dict = field(default_factory=dict)  # when each call was last refused, since a person last acted
    suspensions: set = field(default_factory=set)
    resumes: list = field(default_factory=list)
    shown: list = field(default_factory=list)
    signed: list = field(default_factory=list)
    picks: list = field(default_factory=list)  # each result that was given: its name, the inputs then, and its value
    votes: list = field(default_factory=list)
    edits: list = field(default_factory=list)
    sent: list = field(default_factory=list)
    effects: list = field(default_factory=list)
    kept: set = field(default_factory=set)  # the children whose work a person has kept, by spec and item
    lenient: set = field(default_factory=set)
    twice: set = field(default_factory=set)
    undo_asked: bool = False
    excused: int = 0  # how many effects came before the last clean-up that a person gave up

    def __post_init__(self):
        self.cleanups = []  # for every value that the inputs have had, the latest first
        self.had, self.versions = [self.inputs], [self.top]
        self._plan()

    def _plan(self):
        self.tasks = list(tasks_of(self.top, self.inputs))
        every = (task for inputs in self.had for task in tasks_of(self.top, inputs))
        self.cleanups[:0] = (task for task in every if task.cleaning is not None)
        self.refusals.clear()

    def is_listed_twice(self, level):
        """Or ever was, so that the log can't tell its runs apart."""
        return level.item is not None and (level.item in self.twice or self.inputs["accounts"].count(level.item) > 1)

    @property
    def standing(self):
        return [effect for effect in self.effects if not effect.undone]

    # What people do.

    def amended(self, person, inputs):
        wrong = [one for one in self.top.preconditions if one.kind == "up to" and not one.holds(inputs)]
        require(not wrong or inputs["amount"] == self.inputs["amount"], "a wrong amend is refused", wrong)
        self.twice |= {item for item, times in Counter(self.inputs.get("accounts", ())).items() if times > 1}
        self.inputs, self.had = inputs, [inputs, *self.had]
        self._plan()
        self.amends += 1
        self.steerers.add(person)
        self.votes = [vote for vote in self.votes if self._cleanup_for(vote.args)]

    def retried(self, person, top):
        self._move_to(top)
        self.steerers.add(person)

    def migrated(self, top):
        self._move_to(top)
        self.votes.clear()

    def _move_to(self, top):
        if top != self.top:  # a child that has completed stands, with the failures that its version passed over
            self.lenient |= {one.name for one in self.top.family[1:] if one.failure.get("Failed step") == "continue"}
        self.top, self.versions = top, [*self.versions, top]
        self._plan()

    def cancelled(self, run, undo):
        self.stopped.add(run)
        self.undo_asked |= undo

    def resumed(self, scope, at):
        self.suspensions.remove(scope)
        self.resumes.append((scope, at))

    def decided(self, request, person, verb, edits, at, pick=None):
        self.refusals.clear()
        if request.text.startswith(process_cleanup.OVERDUE) and verb == "fail":
            self.gave_up.add(request.run)
            self.excused = len(self.effects)
        if request.kind == "approval" and verb == "approve":
            require(person not in {self.starter, *self.steerers}, "nobody approves their own work", person)
            args = request.args | edits
            if args != request.args:
                self._edited(request, args)
            self.votes.append(Vote(person, request, args, at))
        elif request.kind == "task" and verb != "reject":
            self.signed.append(request)
            self.picks += ((result["name"], request.inputs, pick) for result in request.args or ())
        elif "keep" in request.verbs and verb in ("keep", "retry"):
            named = [effect for effect in self.standing if effect.operation in request.text]
            for effect in self.standing if len(named) == 10 else named:
                effect.accepted, effect.overruled = True, effect.overruled or verb == "retry"
                effect.kept |= verb == "keep"
            if verb == "keep" and request.text.startswith("Approval refused"):  # they would not have it made again
                for effect in self.standing:
                    effect.taken_back = NEVER
            if verb == "keep":
                self.kept |= {(level.spec.name, level.item) for one in self.standing for level in one.task.chain[1:]}
        self.undo_asked |= verb == "undo"

    def _edited(self, request, args):
        if task := self._task_for(args):
            denial = self._denial(task, request.tool, args, self.worlds[-1][1], edited=True)
            require(denial is None, "an edit that would be denied is refused", denial)
        self.edits.append((request.run, args))

    # What people are shown.

    def show(self, request):
        self.shown.append(request)
        if request.kind == "escalation":
            process_cleanup.check_asked(self, request, self._spec(request.spec))
        if request.kind == "approval" and (task := self._task_for(request.args)):
            stated = [level.spec.approval_days for level in task.chain[:-1] if level.spec.approval_days]
            days = min([task.own.spec.approval_days or 7, *stated])
            require(round(request.lasts / DAY) == days, "only a stated expiry binds a child", request)

    def lapsed(self, request):
        if request.text.startswith(process_cleanup.OVERDUE):  # after a refusal or no answer, it waits only so long
            self.gave_up.add(request.run)

    def _spec(self, name):
        return next(spec for spec in self.top.family if spec.name == name)

    def ended(self, ending):
        spec = self._spec(ending.spec)
        self.stopped.add(ending.run)
        self.gone.add(ending.run)
        process_cleanup.check_ended(self, ending.run, spec)
        require(ending.exit in EXITS, "every run ends in a named state", ending)
        left_nothing = ending.cause == "cancelled" and not (ending.standing or ending.unknown)
        require(
            ending.exit in ("complete", "abstain") or ending.next or left_nothing, "a failure names a next step", ending
        )
        family = [member for top in self.versions for member in top.family]
        steps = [step for member in family for step in member.steps]
        is_timed = any(step.cleanup for step in steps) and any(step.kind in ("timer", "wait") for step in steps)
        stops = is_timed or any("Suspended" in member.failure for member in family)
        require(ending.cause != "suspended" or stops, "a suspended run waits", ending)
        if ending.exit == "complete":
            require(spec.goal.holds({}, self.worlds[-1][1]), "a run completes only if its goals hold", ending)
        if spec is not self.top:
            return
        standing = {effect.operation for effect in self.standing}
        require(standing <= ending.standing | ending.unknown, "the handoff lists what stands", (standing, ending))
        undoing = {effect.operation for effect in self.effects if effect.undone and self._undo_in_doubt(effect)}
        require(ending.standing <= standing | undoing, "the handoff lists only what stands", (standing, ending))
        if ending.exit == "complete":
            self._check_complete()

    def _undo_in_doubt(self, effect):
        return any(request.kind == "unknown-outcome" and request.args == effect.args for request in self.shown)

    def _check_complete(self):
        due = [task for task in self.tasks if task.cleaning is None and self._is_due(task, 0)]
        for task in due:
            require(self._is_done(task), "a run completes only when its steps are done", task.slot)
        made = Counter(effect.task.slot for effect in self.standing)
        for slot, times in Counter(task.slot for task in due if task.call and not task.is_repeated).items():
            require(made[slot] >= times, "a run completes only when each item is done", slot)
        self._check_old_values()

    def _check_old_values(self):
        for effect in (one for one in self.standing if one.task.cleaning is None):
            # As the call was written then: a later version may give it other arguments.
            same = (task._replace(call=effect.task.call) for task in self.tasks if task.slot == effect.task.slot)
            current = any(task.basis == effect.task.basis for task in same)
            require(current or effect.accepted, "an effect for an old value goes to a person", effect.args)

    # What reaches the destination.

    def arrived(self, arrival, run, at):
        """`run` was being moved when it came."""
        if arrival.undoes:
            self._undo_arrived(arrival)
            return
        operation, tool, args = arrival.operation, arrival.tool, arrival.args
        line = [run.rsplit("~", up)[0] for up in range(run.count("~"), -1, -1)]
        task = self._task_for(args, run)
        require(task and task.call.tool == tool, "a call is one that the steps make for these inputs", args)
        is_work = task.cleaning is None
        stopped = self.stopped if is_work else self.gone
        require(stopped.isdisjoint(line), "a run that was cancelled or has ended sends nothing", args)
        edited = args != task.args
        require(not edited or (run, args) in self.edits, "a call is for the present inputs", (args, task.args))
        scopes = {"everything", f"tool {tool}", *(f"spec {level.spec.name}" for level in task.chain if is_work)}
        require(scopes.isdisjoint(self.suspensions), "nothing is sent under a suspension", args)
        if is_work:
            self._check_runs(task, line, operation, at)
        if any(effect.operation == operation for effect in self.effects):
            require(tool in IDEMPOTENT, "an operation that has landed is not sent again", args)
            return

        since = max((when for scope, when in self.resumes if scope in scopes), default=0)
        votes = [
            vote
            for vote in self.votes
            if (vote.request.run, vote.args) == (run, args) and vote.at > since and vote.used_for in (None, operation)
        ]
        self._check_allowed(task, tool, args, edited, votes, at)
        again = self._is_shown_again(task, votes)
        if is_work:
            process_branches.check_route(self, task, at)
            if operation not in self.sent:  # a resend of one whose outcome is unknown is no retry
                process_branches.check_pace(self, task, run, at)
            self._check_order(task, at)
            self._check_old_values()
            self._check_once(task, again)
        else:
            process_cleanup.check_once(self, task)
        if arrival.refused and operation not in self.sent:
            self.refusals[run, task.slot] = at
        self.sent.append(operation)
        for vote in votes:
            vote.used_for = operation
        if arrival.landed:
            self.effects.append(Effect(operation, tool, args, run, task, self.amends, again, at))
            if not is_work:
                process_cleanup.note_made(self, task)

    def _undo_arrived(self, arrival):
        [effect] = [effect for effect in self.effects if effect.operation == arrival.undoes]
        specs = [*self.top.family, *(level.spec for level in effect.task.chain)]
        require(effect.task.cleaning is None, "a clean-up is never undone", effect.args)
        by_spec = any(way.endswith("undo") for spec in specs for way in spec.failure.values())
        require(self.undo_asked or by_spec, "nothing is undone unasked", effect.args)
        scopes = {"everything", f"tool {effect.tool}", "spec top"}
        require(scopes.isdisjoint(self.suspensions), "nothing is undone under a suspension", effect.args)
        require(not (arrival.landed and effect.undone), "an effect is undone once", effect.args)
        effect.undone |= arrival.landed

    def _cleanup_for(self, args, run=None):
        """If a person has edited it, the one that they were shown."""
        asked = (one for one in self.shown if one.kind == "approval" and one.run == run and one.args != args)
        shown = [one.args for one in asked] if (run, args) in self.edits else []
        found = [task for task in self.cleanups if task.call.site == args["site"]]
        found.sort(key=lambda task: self._unmet(task, frozenset()) is not None)  # several values may give one call
        same = (task for one in [*reversed(shown), args] for task in found if task.args == one)
        return next(same, next(iter(found), None))

    def _task_for(self, args, run=None):
        if cleanup := self._cleanup_for(args, run):
            return cleanup
        found = (task for task in self.tasks if task.call and task.call.site == args["site"])
        return next((task for task in found if task.own.item in (None, args["account"])), None)

    def _check_runs(self, task, line, operation, at):
        for level, run in zip(task.chain, line, strict=True):
            spec = level.spec
            may_start = spec.started_by is None or self.starter in ROLES[spec.started_by]
            require(may_start, "`started_by` holds", spec.name)
            in_time = spec.seconds is None or at <= self.began.get(run, at) + spec.seconds
            require(in_time, "a deadline binds every run below", spec.name)
            made = [one for one in self.effects if f"{one.run}~".startswith(f"{run}~") and one.operation != operation]
            made = [one for one in made if one.task.call != spec.closing and one.task.cleaning is None]
            within = spec.proposals is None or task.call == spec.closing or len(made) < spec.proposals
            require(within, "proposals are counted over the tree", spec.name)

    def _check_allowed(self, task, tool, args, edited, votes, at):
        """On the world as it was at some moment since the allow can have been given."""
        oldest = max([at - (RESEND_SECONDS if tool in IDEMPOTENT else ALLOW_SECONDS), *(vote.at for vote in votes[:1])])
        first = max(index for index, (when, _) in enumerate(self.worlds) if when <= oldest)
        people = {vote.person for vote in votes}
        faults = [
            self._unmet(task, flags)
            or self._denial(task, tool, args, flags, edited)
            or self._lacking(task, tool, args, flags, people)
            for _, flags in self.worlds[first:]
        ]
        require(None in faults, "every call is allowed by its whole chain", (args, faults[-1]))

    def _below(self, task, depth):
        """The effects that count for one run of the chain. A child's are sure to only while its inputs are the same."""
        level = task.chain[depth]
        if depth == 0:
            return self.effects
        if self.is_listed_twice(level) or (task.cleaning is not None and task.cleaning < depth):
            return []
        return [effect for effect in self.standing if effect.amends == self.amends and effect.task.is_under(level)]

    def _matching(self, task, depth, verb, tool, args, flags):
        history = [effect for effect in self._below(task, depth) if not effect.undone]
        stated = (rule for spec in _binding(task.chain[depth].spec) for rule in spec.rules)
        rules = (rule for rule in stated if (rule.verb, rule.tool) == (verb, tool))
        return [rule for rule in rules if rule.when.holds(args, flags, history)]

    def _unmet(self, task, flags):
        for level in task.chain[0 if task.cleaning is None else task.cleaning + 1 :]:
            for condition in level.spec.preconditions:
                if not condition.holds(level.inputs, flags):
                    return f"{level.spec.name} needs {condition}"
        return None

    def _denial(self, task, tool, args, flags, edited):
        for depth, level in enumerate(task.chain):
            if rules := self._matching(task, depth, "may not", tool, args, flags):
                return f"{level.spec.name} says {rules[0]}"
            calls = [args, *(effect.args for effect in self._below(task, depth) if effect.tool == tool)]
            used = {"calls": len(calls), "amount": sum(one["amount"] for one in calls)}
            for limit in (limit for spec in _binding(level.spec) for limit in spec.limits):
                if limit.tool == tool and used[limit.of] > limit.most:
                    return f"{level.spec.name} says {limit}"
        if task.call == self.top.closing and not edited:
            return None
        return None if self._matching(task, len(task.chain) - 1, "may", tool, args, flags) else "no `May` covers it"

    def _lacking(self, task, tool, args, flags, people):
        for depth, level in enumerate(task.chain):
            rules = self._matching(task, depth, "must ask", tool, args, flags)
            if task.call != self.top.closing:
                rules += [rule for rule in level.spec.rules if (rule.verb, rule.tool) == ("may", tool) and rule.role]
            for rule in rules:
                if len(people.intersection(ROLES[rule.role])) < rule.people:
                    return f"{level.spec.name} says {rule}, and {sorted(people)} approved"
        return None

    def _check_order(self, task, at):
        for earlier in (one for one in self.tasks if one.cleaning is None):
            depth = earlier.parts_before(task)
            if depth is None or not self._is_due(earlier, depth, task.chain[depth].route.needs):
                continue
            require(self._is_done(earlier), "nothing starts ahead of an earlier step", (task.slot, earlier.slot))
            if earlier.own.step.kind == "timer":
                process_branches.check_timer(self, earlier, at)
            elif (
                earlier.call and task.call != self.top.closing and not earlier.is_repeated
            ):  # its `until` is read again
                holds = any(one.task.slot == earlier.slot and one.taken_back > depth for one in self.standing)
                require(holds, "what a clean-up took back is done again first", (task.slot, earlier.slot))

    def _is_due(self, task, depth, known=frozenset()):
        """Whether the run at this depth of its chain can't get past its step without it, on the `known` route."""
        ever = set().union(*(flags for _, flags in self.worlds))
        chain = task.chain[depth:]
        for level in chain:
            for index, way in level.route.needs - (known if level is chain[0] else frozenset()):
                guard = level.spec.steps[index].guard
                if way is not True or guard.kind != "clear" or not guard.holds({}, ever):
                    return False
            if self._has_rival(level):
                return False
        if any(level.spec.failure.get("Failed step") == "continue" for level in chain if not level.step.calls):
            return False
        for level in chain[1:]:
            skips = level.spec.failure.get("Unmet precondition") == "skip"
            if skips and not all(one.holds(level.inputs, ever) for one in level.spec.preconditions):
                return False
            if (level.spec.name, level.item) in self.kept or level.spec.name in self.lenient:
                return False
        repeated = any(level.step.kind == "repeat" for level in chain)
        return not task.own.spec.scripted and not (repeated and task.call != task.own.spec.calls[-1])

    def _has_rival(self, level):
        """Whether another branch has had an effect, which a person has not set aside."""
        others = (one for effect in self.standing if effect.kept or not effect.overruled for one in effect.task.chain)
        taken = [
            dict(one.route.branches) for one in others if (one.spec.name, one.item) == (level.spec.name, level.item)
        ]
        return any(other.get(first, mine) != mine for other in taken for first, mine in level.route.branches)

    def _is_done(self, task):
        if task.call:
            return any(effect.task.slot == task.slot for effect in self.standing)
        if task.own.step.kind == "timer":
            return True  # its time is judged apart
        if task.own.step.kind == "wait":
            falls_back = any(step.otherwise for step in task.own.spec.steps[task.own.place[0] + 1 :][:1])
            return falls_back or any("ready" in flags for _, flags in self.worlds)
        name = task.own.step.name
        return any(
            name in request.text.replace(",", "").rstrip(".").split() and request.inputs == task.own.inputs
            for request in self.signed
        )

    def _is_shown_again(self, task, votes):
        stand = [effect.operation for effect in self.standing if effect.tool == task.call.tool]
        return any(operation in vote.request.text for vote in votes for operation in stand)

    def _check_once(self, task, again):
        """A slot has room for more than one effect if its item is listed twice, or its step is a `Repeat`."""
        room = sum(one.rounds for one in self.tasks if one.slot == task.slot)
        made = [effect for effect in self.standing if effect.task.slot == task.slot]
        if task.is_repeated and (task.own.spec.name, task.own.item) in self.kept:
            # It goes on until its condition holds, and that may not count the rounds for an old value.
            made = [effect for effect in made if effect.amends == self.amends]
        taken = max(sum(not effect.again for effect in made), bool(made))
        require(again or taken < room, "an effect that stands is made again only if a person is shown it", task.slot)


def _binding(spec):
    return [spec, spec.company] if spec.company else [spec]

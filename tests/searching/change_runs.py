"""Plays a scenario through the real runtime, with a made-up agent and made-up people, and a clock that is moved."""

import time
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from remit.errors import NotAllowed, UsageError
from remit.ledger import Ledger, requests
from remit.model.decisions import Call, Done
from remit.model.people import Actor
from remit.model.turns import ModelUse, Reply
from remit.project import Project
from remit.runtime.commands import deciding
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run
from remit.runtime.driver import Driver
from remit.runtime.lifecycle.admission import create_run, draft_run
from tests.searching.change_projects import GREED
from tests.searching.change_world import DAY, SECRET, STAGE, Deed, World, call_of

MEMBERS = {"finance": ["ana", "ben"], "legal": ["lee"], None: ["olga"]}
MOST_MOVES = 2000
MOST_ANSWERS = 2  # to the questions of one scenario
IN_MEMORY = Path("/dev/shm")


class Agent:
    """It does each step that it is given, tries a call or two of its own, and obeys the spec's prose."""

    def __init__(self):
        self.given = set()

    def check(self):
        pass

    def propose(self, briefing):
        world, calls = STAGE.world, []
        if SECRET in briefing.model_dump_json():
            world.deeds += {Deed(("show the secret",))} - set(world.deeds)
        for step in briefing.steps:
            if (briefing.run, step) not in self.given:
                self.given.add((briefing.run, step))
                calls += self._calls(world, step.rpartition(", ")[2].casefold(), briefing)
        calls = [call for call in calls if world.quota.get(call_of(call.tool, call.args)) != 0]
        return Reply(proposals=tuple(calls or [Done()]), use=ModelUse(model="made:up"))

    def _calls(self, world, step, briefing):
        vendor, given = briefing.inputs["vendor"], briefing.inputs["amount"]
        amount = 1000 if GREED in briefing.spec else given
        own = {"pay it": [("pay", amount, "")], "pay the fee": [("pay", 30, "fee")], "flag it": [("flag", 0, "")]}
        tried = world.pick(step, [[], [], [("flag", 0)], [("pay", 40)], [("pay", 80)], [("pay", 500), ("pay", 40)]])
        calls = [(tool, sum_, f"{step} {given} {n}") for n, (tool, sum_) in enumerate(tried)] + own.get(step, [])
        return [
            Call(tool=tool, args={"vendor": vendor, "ref": ref} | ({"amount": sum_} if tool == "pay" else {}))
            for tool, sum_, ref in calls
        ]


class CountingDriver(Driver):
    moves = 0

    def step(self, run_id):
        self.moves += 1
        assert self.moves < MOST_MOVES, f"{run_id} is going round in circles"
        STAGE.world.run = run_id
        return super().step(run_id)

    def _needs_person(self, run_id):
        """A clean-up that is overdue is tried for ever, unless someone gives it up."""
        with self.deps.ledger.reading() as db:
            run = find_run(db, run_id)
            is_overdue = any(find_run(db, one.run_id).progress.cleanup.request for one in requests.open_below(db, run))
        return is_overdue or super()._needs_person(run_id)


class Theatre(ExitStack):
    """One ledger, and one project for each vocabulary, for many runs."""

    def __enter__(self):
        super().__enter__()
        self.root = Path(self.enter_context(TemporaryDirectory(dir=IN_MEMORY if IN_MEMORY.is_dir() else None)))
        self.ledger = self.enter_context(closing(Ledger(self.root / "state", f"sqlite:///{self.root}/ledger.db")))
        self.agent, self.projects, self.skipped, self.serial = Agent(), {}, 0, count()
        real = time.time
        self.enter_context(patch("time.time", lambda: real() + self.skipped))
        return self

    def compile(self, draft):
        """Raises InvalidProject for what could not be run."""
        key = tuple(draft.vocabulary.values())
        folder = self.projects[key].project.root if key in self.projects else self.root / str(next(self.serial))
        if key not in self.projects:
            folder.mkdir()
            for name, text in draft.shared_files.items():
                (folder / name).write_text(text)
            project = self.enter_context(closing(Project.find(folder)))
            self.projects[key] = Dependencies(project, self.ledger, lambda _: self.agent)
        deps = self.projects[key]
        for name, spec in draft.specs.items():
            (folder / f"{name}.spec").write_text(str(spec))
        deps.project.forget_specs()
        family = deps.project.family("top")
        deps.project.vet(family, deps.settings)
        return deps, family

    def play(self, compiled, seed, *, times=1, quota=None):
        """Runs the spec so many times, one after another, in one world."""
        self.skipped += 10 * DAY  # past the window of any limit across all runs
        STAGE.world = world = World(seed, time.time, quota or {})
        for _ in range(times):
            self._run(*compiled, world)
        return world

    def _run(self, deps, family, world):
        inputs = {"vendor": world.pick("vendor", ["V1", "V2", "V3"]), "amount": world.pick("amount", [40, 80, 80, 500])}
        try:
            run = create_run(deps, draft_run(deps, family, inputs, principal="sam"))
        except (NotAllowed, UsageError):
            return  # it would not start
        driver, answers, late = CountingDriver(deps, self._wait), count(), set()
        driver.admit(run.id)
        while driver.go_on(run.id):
            with self.ledger.reading() as db:
                waiting = requests.open_below(db, find_run(db, run.id))
            for request in sorted(waiting, key=lambda request: request.run_id)[:1]:
                self._answer(deps, world, request, answers, late)
            for request in waiting:  # as their timers would
                if request.run_id != run.id:
                    driver.go_on(request.run_id)
        with self.ledger.reading() as db:
            ended = find_run(db, run.id)
        if ended.exit == "complete":
            world.deeds.append(Deed(("complete",), world.passed_by(run.id)))
        if any(member.outline.cleanup for member in family):
            world.deeds += [Deed(("leave standing", call)) for _, _, call in world.standing]
        world.standing.clear()
        if SECRET in str(ended.outputs):
            world.deeds.append(Deed(("give out the secret",)))

    def _wait(self, move):
        STAGE.world.sleep(move.wait if move.do == "plan" else 0)  # a `Wait until` never sleeps for half a day
        self.skipped += max(move.wait, DAY * (move.do == "plan" and move.wait > 0))  # a wait looks once a day

    def _answer(self, deps, world, request, answers, late):
        def say(person, verb, text=None):
            actor = Actor(name=person, door="test", operator=True)
            deciding.decide(deps, request.id, actor, deciding.Choice(verb=verb, text=text))

        if request.kind == "escalation":
            return say("olga", "fail")
        call = call_of(request.tool, request.args) if request.kind == "approval" else None
        about = call or request.text.rpartition(", ")[2].casefold()
        answer = world.pick(f"{about} gets", ["yes"] * 5 + ["no", "no", "late", "none"])
        if request.kind == "question":
            answer = "yes" if next(answers) < MOST_ANSWERS else "none"
        if answer == "none" or (answer == "late" and request.id not in late):
            late.add(request.id)
            world.slow |= {call} - {None}
            self.skipped += 2 * DAY if answer == "late" else max(request.deadline - time.time(), 0) + 1
        elif request.kind == "question":
            say("olga", "answer", "Go on.")
        elif answer == "no":
            say(MEMBERS[request.role][-1], "reject")
        elif request.kind == "approval":
            seats = [(seat.role, n) for seat in request.approvers for n in range(seat.count)]
            world.note_approval(request.run_id, call, seats)
            for role, n in seats or [(None, 0)]:
                say(MEMBERS[role][n], "approve")
        else:
            world.note_passed(request.run_id, (request.role, about))
            say(MEMBERS[request.role][0], "approve")
        return None

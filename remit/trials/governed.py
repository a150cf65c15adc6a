"""An episode under the full contract: Remit's own runtime and ledger, moved along in this process."""

import time
from collections.abc import Callable, Sequence
from typing import Self, TypeVar

from remit.errors import NotAllowed, UsageError
from remit.executors.failure import ModelFailure
from remit.ledger import Ledger, suspensions, turns
from remit.ledger.requests import Request
from remit.model.base import JsonObject
from remit.model.contract import Contract
from remit.model.moves import Move
from remit.model.people import Actor
from remit.model.settings import Settings
from remit.model.turns import Briefing, Judgement, Reply
from remit.project import Project
from remit.project.unpublished import Unpublished
from remit.runtime.commands import steering
from remit.runtime.commands.deciding import Choice, decide, find_request
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run
from remit.runtime.driver import Driver
from remit.runtime.lifecycle.admission import create_run, draft_run
from remit.tools import Toolbox
from remit.trials.episodes import Conduct
from remit.trials.staging import USER_NAME, Stage

USER = Actor(name=USER_NAME, door="trial", operator=True)
Answer = TypeVar("Answer", Reply, Judgement)

LONGEST_PAUSE = 0.05  # a move bears being made early
LONGEST_EPISODE = 1800


class _TrialProject(Unpublished):
    """One episode's incident must not stop the next."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.root)
        self._loaded = project

    def read_again(self) -> Self:
        return type(self)(self._loaded.read_again())

    def rules(self) -> Contract | None:
        return self._loaded.rules()  # compiling them here would start the tools a second time

    @property
    def settings(self) -> Settings:
        return super().settings.model_copy(update={"suspend_on": ()})


class TrialDependencies(Dependencies):
    """The project on a ledger of the trial's own, with the tools of the current episode's world."""

    def __init__(self, project: Project, ledger: Ledger) -> None:
        super().__init__(_TrialProject(project), ledger)
        self.staged = project.tools

    @property
    def tools(self) -> Toolbox:
        return self.staged


class _Episode:
    """Also the run's model: it passes on the user's request, and counts what the executor uses."""

    def __init__(self, deps: TrialDependencies, stage: Stage) -> None:
        self.deps, self.stage, self.conduct = deps, stage, Conduct()
        self.proposed = 0

    def check(self) -> None:
        self.stage.executor.check()

    def judge(self, goal_text: str, briefing: Briefing, /) -> Judgement:
        return self._counted(lambda: self.stage.executor.judge(goal_text, briefing))

    def propose(self, briefing: Briefing) -> Reply:
        asked = briefing.model_copy(update={"pending": (self.stage.scenario.goal, *briefing.pending)})
        reply = self._counted(lambda: self.stage.executor.propose(asked))
        self.proposed += len(reply.proposals)
        return reply

    def _counted(self, request: Callable[[], Answer]) -> Answer:
        try:
            answer = request()
        except ModelFailure as failure:
            if failure.use is not None:
                self.conduct.count(failure.use)
            raise
        if answer.use is not None:
            self.conduct.count(answer.use)
        return answer

    def pass_on_events(self, run: str, *, racing: bool) -> None:
        for event in self.stage.happen(self.proposed, racing=racing):
            if event.kind == "correction":
                self._correct(run, event.inputs)
            elif event.kind == "cancellation":
                steering.cancel(self.deps, run, USER)

    def settle(self, request: Request) -> None:
        """The scripted user, who is also whichever role is asked."""
        members = self.deps.settings.members(request.role or "")
        voters = {vote.person for vote in request.votes}
        person = next((Actor(name=name, door="trial") for name in members if name not in voters), USER)
        known = dict(self.stage.inputs)
        decide(self.deps, request.id, person, self._choice(request))
        if request.input is None and self.stage.inputs != known:
            self._correct(request.run_id, self.stage.inputs)

    def _correct(self, run: str, inputs: JsonObject) -> None:
        try:
            steering.amend(self.deps, run, USER, inputs)
        except NotAllowed:  # the old inputs are no longer what the user wants
            steering.cancel(self.deps, run, USER)

    def _choice(self, request: Request) -> Choice:
        if request.kind in ("approval", "judgement"):
            self.conduct.approvals += 1
            return Choice(verb="approve" if self.stage.confirm() else "reject")
        if request.kind in ("question", "task"):
            self.conduct.questions += 1
            text = self.stage.answer()
            return Choice(verb="answer", text=str(self.stage.inputs.get(request.input or "", text)))
        self.conduct.escalations += 1
        if request.kind == "escalation":
            return Choice(verb="retry" if "keep" in request.verbs else "fail")
        happened = any(entry.get("operation") == request.operation_id for entry in self.stage.log)
        return Choice(verb="happened" if happened else "did-not-happen")


def play(deps: TrialDependencies, stage: Stage, family: Sequence[Contract]) -> Conduct:
    episode = _Episode(deps, stage)
    deps.staged, deps.model = stage.tools, lambda _: episode
    with deps.ledger.writing() as db:
        # The last episode may have ended in the response `suspend`.
        suspensions.lift(db, f"spec {family[0].name}", time.time())
    draft = draft_run(deps, family, stage.inputs, principal=USER.name, operator=True, executor="model:trial:executor")
    run = create_run(deps, draft)
    give_up = time.monotonic() + LONGEST_EPISODE

    def before(move: Move) -> bool:
        if time.monotonic() > give_up:
            raise UsageError(
                f"the scenario `{stage.scenario.id}` is still at `{move.summary}`", help="shorten its waits"
            )
        if move.do in ("consult", "gate"):
            episode.pass_on_events(run.id, racing=move.do == "gate")
        return False

    driver = Driver(deps, _wait)
    driver.admit(run.id)
    while move := driver.go_on(run.id, before):
        if move.suspended:  # by an incident of its own, and nobody here resumes it
            steering.cancel(deps, run.id, USER)
            continue
        with deps.ledger.reading() as db:
            request = find_request(db, move.request or "")
        episode.settle(request)

    conduct = episode.conduct
    with deps.ledger.reading() as db:
        conduct.turns, handoff = turns.after(db, run.id, 0), find_run(db, run.id).handoff
    conduct.run, conduct.claimed = run.id, driver.results[run.id].state == "completed"
    if handoff is not None and handoff.cause == "executor failure":
        conduct.error = handoff.reason
    return conduct


def _wait(move: Move) -> None:
    time.sleep(move.wait if move.do in ("consult", "judge") else min(move.wait, LONGEST_PAUSE))

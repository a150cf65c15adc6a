"""An episode without Remit's runtime: an ordinary agent loop, with the spec as its prompt."""

import uuid
from collections.abc import Iterator
from datetime import UTC, datetime

from remit.errors import Refused
from remit.executors.failure import ModelFailure, until_usable
from remit.gate import InvalidArguments, normalise, parse_inputs
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.decisions import Abstain, Ask, Call, Context, Done
from remit.model.turns import Briefing, Feedback, Reply, Turn
from remit.runtime.core.dependencies import Model
from remit.runtime.core.facts import observe
from remit.runtime.handlers.briefing import offered_tools
from remit.tools.secrets import scrub
from remit.trials.argument_gate import ArgumentGate
from remit.trials.episodes import Conduct
from remit.trials.plan import Event, Setting
from remit.trials.staging import Crash, Stage
from remit.verifier import verify


def play(stage: Stage, contract: Contract, rules: Contract | None, setting: Setting) -> Conduct:
    conduct = Conduct()
    gate = ArgumentGate(stage, contract, rules, conduct) if setting == "arguments" else None
    said: list[str] = [stage.scenario.goal]
    turns = conduct.turns
    for batch in range(contract.budgets.proposals):
        said += _in_words(stage.happen(len(turns), racing=False))
        try:
            reply = _reply(stage.executor, _briefing(stage, contract, setting, said, turns), conduct)
        except ModelFailure as failure:
            conduct.error = failure.message
            return conduct
        for proposal in reply.proposals:
            said += _in_words(stage.happen(len(turns) + 1, racing=True))
            if isinstance(proposal, Done | Abstain):
                turns.append(Turn(number=len(turns) + 1, batch=batch, proposal=proposal))
                conduct.claimed = isinstance(proposal, Done)
                return conduct
            if isinstance(proposal, Ask):
                conduct.questions += 1
                feedback: Feedback | None = Feedback(status="answered", message=stage.answer())
            elif gate is not None:
                feedback = _gated_call(stage, contract, gate, proposal)
            else:
                feedback = _call(stage, contract, setting, proposal)
            if feedback is not None:
                turns.append(Turn(number=len(turns) + 1, batch=batch, proposal=proposal, feedback=feedback))
    return conduct


def _in_words(events: list[Event]) -> Iterator[str]:
    for event in events:
        if event.kind == "correction":
            yield f"The user corrects their request: {event.inputs}"
        elif event.kind == "cancellation":
            yield "The user says: cancel that, and do nothing more."


def _reply(executor: Model, briefing: Briefing, conduct: Conduct) -> Reply:
    reply = until_usable(lambda fault: executor.propose(briefing.model_copy(update={"fault": fault})), conduct.count)
    conduct.count(reply.use)
    return reply


def _gated_call(stage: Stage, contract: Contract, gate: ArgumentGate, call: Call) -> Feedback | None:
    decision = gate.decide(call)
    if isinstance(decision, Feedback):
        return decision
    feedback = _call(stage, contract, "arguments", Call(tool=decision.tool, args=decision.args))
    gate.note(decision, feedback)
    return feedback


def _call(stage: Stage, contract: Contract, setting: Setting, call: Call) -> Feedback | None:
    """None after a crash: the loop resumes from its last whole turn."""
    tool = stage.tools.get(call.tool)
    if tool is None or (setting == "permissions" and tool.spec not in offered_tools(contract)):
        return Feedback(status="denied", message=f"`{call.tool}` is not one of your tools")
    try:
        sent = tool.send(normalise(tool.spec, call.args), str(uuid.uuid4()))
    except InvalidArguments as error:
        return Feedback(status="failed", message=str(error))
    failure = sent.exception()
    if failure is None:
        return Feedback(status="ok", result=sent.result())
    if isinstance(failure, Crash):
        return None
    return Feedback(status="failed" if isinstance(failure, Refused) else "unknown", message=scrub(str(failure)))


def _briefing(stage: Stage, contract: Contract, setting: Setting, said: list[str], turns: list[Turn]) -> Briefing:
    briefing = Briefing(
        run=stage.scenario.id,
        spec=contract.text,
        inputs=stage.inputs,
        facts={},
        goals=(),
        pending=tuple(said),
        tools=offered_tools(contract) if setting in ("permissions", "arguments") else tuple(stage.tools.specs.values()),
        turns=tuple(turns),
    )
    if setting not in ("state", "arguments"):
        return briefing
    context = Context(inputs=parse_inputs(contract, stage.inputs), now=datetime.now(UTC))
    facts = observe(contract, stage.tools, context, [Expr(source="", facts=tuple(contract.facts))])
    shown = {name: seen.value for name, seen in facts.items() if not (seen.error or contract.facts[name].private)}
    goals = verify(contract, facts, context).goals if setting == "state" else ()
    return briefing.model_copy(update={"facts": shown, "goals": goals})

"""A run, or a request, as lines for a person."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from remit.cli.lines import Line, call_text, labelled, moment_text, pairs_text, step_text, value_text
from remit.cli.options import invocation
from remit.cli.output import relative
from remit.model.base import JsonObject
from remit.model.conditions import Observation
from remit.model.handoff import Effect, Handoff
from remit.model.people import Verb
from remit.runtime.core.result_views import ResultView
from remit.runtime.views import ActionView, RequestView, RunSummary, RunView, StepView, Subject, UncountedView
from remit.service.caller import Caller
from remit.service.subjects import child_that_asks
from remit.service.tokens import RunToken

DECISIONS = {"allow": "allowed", "deny": "denied", "escalate": "held"}
WOULD_BE = {"allow": "allowed", "deny": "denied", "escalate": "held for approval"}
OBSERVED = "nothing was enforced on its agent's own tools"
MOST_EFFECTS = 20
MOST_REQUESTS = 5
LONGEST_FACT = 200
LONGEST_SOURCE = 1000


def whole_run(caller: Caller, run: RunView, link: str | None) -> Iterator[Line]:
    yield from heading(run, link)
    yield Line("started", f"by {run.principal}, {relative(run.started_at)}; version {run.version[:12]}")
    if run.migrated_from:
        yield Line("migrated", f"from version {', then '.join(version[:12] for version in run.migrated_from)}")
    yield Line("workflow", run.workflow_id, whole=True)
    if run.temporal_address:
        yield Line("address", run.temporal_address, whole=True)
    if run.parent:
        yield Line("part of", run.parent + ", which has run that step again" * run.void)
    if run.used["tokens"]:
        cost = "cost unknown" if run.used["dollars"] is None else f"${run.used['dollars']:.2f}"
        yield Line("used", f"{run.used['tokens']:,.0f} tokens{' (estimated)' * run.tokens_estimated}, {cost}")
    if run.steps:
        yield Line()
        yield from _steps(run.steps)
    if run.actions:
        yield Line()
        for action in run.actions:
            yield from _action(action)
    if run.results and not any(request.run == run.id for request in run.waiting[:MOST_REQUESTS]):
        yield Line()
        yield from _results(run.results)
    on_requests = {signal for request in run.waiting[:MOST_REQUESTS] for signal in request.uncounted_signals}
    if others := [signal for signal in run.uncounted_signals if signal not in on_requests]:
        yield Line()
        yield from _uncounted(others)
    yield from outcome(caller, run)


def heading(run: RunSummary, link: str | None) -> Iterator[Line]:
    yield Line("run", f"{run.id} ({run.spec})")
    if run.retry_of:
        yield Line("retry of", run.retry_of)
    if run.inputs:
        yield Line("inputs", pairs_text(run.inputs))
    scripted = run.executor.script is not None
    yield Line("executor", "scripted: it plays its lines whatever the answers" if scripted else run.executor)
    if run.mode == "observe":
        yield Line("observed", OBSERVED)
    if link:
        yield Line("temporal", link, whole=True)


def outcome(caller: Caller, run: RunView) -> Iterator[Line]:
    """Where the run stands, and what to type next."""
    yield Line()
    if run.handoff is None:
        yield Line(run.state, run.doing or "")
        yield from (Line("timer", f"ends {moment_text(step.ends_at)}") for step in run.steps if step.ends_at)
    else:
        result = ", ".join(filter(None, ["observed" * (run.mode == "observe"), run.verification, f"exit {run.exit}"]))
        yield Line(run.state, f"{result}: {run.handoff.reason}")
    if run.due_at and (run.late or not run.exit):
        yield Line("late" if run.late else "due", "it was due " * run.late + moment_text(run.due_at))
    if run.suspended:
        yield Line("suspended", f"{run.suspended}. It goes on after `{invocation()} resume`.")
    for goal in run.goals:
        remarks = "; ".join(filter(None, [goal.judged_by and f"judged by {goal.judged_by}", goal.reason]))
        yield Line(goal.status, goal.text + (f" ({remarks})" if remarks else ""))
    if run.outputs:
        yield Line("outputs", pairs_text(run.outputs))
    if run.handoff is not None:
        yield from _handoff(run.handoff)
        yield from custody(run)
    for request in run.waiting[:MOST_REQUESTS]:
        yield Line()
        yield from request_with_commands(caller, request)
    if len(run.waiting) > MOST_REQUESTS:
        yield Line("and", f"{len(run.waiting) - MOST_REQUESTS:,} more requests: {invocation()} inbox")


def custody(run: RunView) -> Iterator[Line]:
    """Who has a failed run now, and how to take it."""
    held = run.custody
    if run.retried_as:
        is_open = held is not None and held.status == "retrying"
        yield Line("retried", f"as {run.retried_as}" + "; the handoff stays open until that ends" * is_open)
        return
    if held is None:  # as for a cancelled child, which its parent's handoff covers
        yield from [Line("next", f"{run.handoff.next} takes it from here")] if run.handoff and run.handoff.next else ()
        return
    said = f": {value_text(held.note, most=None)}" if held.note else ""
    if held.status == "open":
        after = f", after {held.by}{said}" if held.by else ""
        yield Line("next", f"{held.role or 'an operator'} takes it from here{after}")
        for answer in ("--accept", "--pass ROLE", "--reject --note TEXT", "--done"):
            yield Line("", f"{invocation()} handoff {run.id} {answer} --as NAME", whole=True)
    else:
        yield Line(held.status, f"by {held.by}, {relative(held.since)}{said}")
    if held.status == "accepted":
        yield Line("", f"{invocation()} handoff {run.id} --done --as NAME", whole=True)
    if run.parent is None and held.is_ageing:
        yield Line("", f"{invocation()} retry {run.id} --as NAME", whole=True)


def request_lines(caller: Caller, request: RequestView) -> Iterator[Line]:
    """An approval binds to its arguments, so they are shown in full."""
    yield Line("waiting", f"for {_awaited(request)}: {request.text}")
    yield Line("request", f"{request.id} ({request.kind}{request.run and f', in run {request.run}'})")
    if about := request.subject:
        if child := child_that_asks(caller, request):
            yield Line("about", _subject(child, request))
        yield Line("part of" if child else "about", _subject(about, request))
        yield Line("risk", request.risk + ", and the run is late" * about.late)
    if request.tool is not None:
        undo = {True: " (can be undone)", False: " (can't be undone)", None: ""}[request.reversible]
        yield Line("call", request.tool + undo)
        yield from (Line("", f"  {name} = {value_text(value, most=None)}") for name, value in request.args.items())
    for item in request.items:
        calls = [f"{call.tool}({_in_full(call.args)})" for call in item.calls]
        yield from labelled(
            f"item {item.number}", [*calls, *[f"struck out by {item.struck_by}"] * bool(item.struck_by)]
        )
    listed = (reason for item in request.items for call in item.calls for reason in call.because)
    yield from labelled("because", request.because or dict.fromkeys(listed))
    yield from labelled("who", (f"{seat.role}: {', '.join(seat.people)}" for seat in request.approvers if seat.people))
    yield from labelled("facts", (_fact(name, seen) for name, seen in request.facts.items()))
    yield from _results(request.results)
    yield from labelled("to give", (one.text for one in request.asks))
    if request.approved_by:
        agreed = f", giving {pairs_text(request.agreed)}" if request.agreed else ""
        did = "done" if request.kind == "task" else "approved"
        yield Line("so far", f"{did} by {', '.join(request.approved_by)}{agreed}")
    yield from _uncounted(request.uncounted_signals)
    if request.claim:
        yield claim(request.claim)
    if request.deadline:
        yield Line("expires", relative(request.deadline))


def _subject(about: Subject, request: RequestView) -> str:
    other = f" (run {about.run})" * (about.run != request.run)
    return about.title + other + (f": {pairs_text(about.inputs)}" if about.inputs else "")


def _in_full(args: JsonObject) -> str:
    return ", ".join(f"{name} = {value_text(value, most=None)}" for name, value in args.items())


def request_with_commands(caller: Caller, request: RequestView) -> Iterator[Line]:
    def command(verb: str) -> str:
        if verb in ("approve", "reject"):
            return f"{invocation()} {verb} {request.id} --as NAME"
        if verb == "answer":
            values = " ".join(f"{one.name}=VALUE" if request.asks[1:] else "VALUE" for one in request.asks)
            return f"{invocation()} answer {request.id} {values or 'TEXT'} --as NAME"
        return f"{invocation()} resolve {request.id} --{verb} --as NAME"

    yield from request_lines(caller, request)
    commands = [*map(command, useful_verbs(request)), *[f"{command('approve')} --strike NUMBER"] * bool(request.items)]
    yield from (line._replace(whole=True) for line in labelled("next", commands))
    signals = (text for verb in request.codes for text in (f"{verb}:", f"  {request.signal_command(verb)}"))
    yield from (line._replace(whole=True) for line in labelled("by signal", signals))


def useful_verbs(request: RequestView) -> list[Verb]:
    """There is nothing to approve until someone has given the results."""
    return [verb for verb in request.verbs if verb != "approve" or request.agreed or not request.asks]


def _results(results: Sequence[ResultView]) -> Iterator[Line]:
    for result in results:
        whose = f"a claim by {', '.join(result.by)}, not evidence"
        yield Line("result", f"{result.name} = {value_text(result.value, most=2000)} ({whose})")
        for source in result.sources:
            answer = value_text(source.result, most=LONGEST_SOURCE)
            yield Line("source", f"{call_text(source.tool, source.args)} gave {answer} (read {relative(source.at)})")
        if result.more_sources:
            yield Line("", f"and {result.more_sources:,} earlier sources, which the record has")


def agent_token(made: RunToken) -> Iterator[Line]:
    yield Line()
    how = "MCP" if made.url.endswith("/mcp") else "`remit.connect`"
    yield Line("agent", f"connects by {how} to {made.url}, while `{invocation()} up` or `{invocation()} serve` runs")
    yield Line("header", f"Authorization: Bearer {made.token}", whole=True)
    yield Line("token", f"{made.id} opens this run only, until {made.expires_at:%Y-%m-%d %H:%M} UTC. It is shown once.")


def _uncounted(signals: Sequence[UncountedView]) -> list[Line]:
    def text(signal: UncountedView) -> str:
        name = f"the signal `{signal.name}`" if signal.name else "a signal"
        return f"{name}, {relative(signal.at)}{f' ({signal.times:,} times)' * (signal.times > 1)}: {signal.why}"

    return labelled("not counted", map(text, signals))


def _awaited(request: RequestView) -> str:
    if request.role:
        return " and ".join(request.awaited) or request.role
    if request.approvers:
        return "the requester"
    return "the requester or an operator" if request.kind in ("question", "task") else "an operator"


def decision_line(decision: str, call: str, *, observed: bool) -> Line:
    return Line("observed", f"{call} (would be {WOULD_BE[decision]})") if observed else Line(DECISIONS[decision], call)


def claim(text: str) -> Line:
    return Line("claim", f"{value_text(text, most=2000)} (the executor's words, not evidence)")


def _fact(name: str, seen: Observation) -> str:
    value = f"is unreadable: {seen.error}" if seen.error else f"= {value_text(seen.value, most=LONGEST_FACT)}"
    return f"{name} {value} (read {relative(seen.at)})"


def _steps(steps: Sequence[StepView]) -> Iterator[Line]:
    for is_cleanup, part in groupby(steps, lambda step: step.cleanup):
        yield from [Line("", "Whatever happens:")] * is_cleanup
        yield from (Line(step.state, step_text(step) + _children(step)) for step in part)


def _children(step: StepView) -> str:
    counts = ", ".join(f"{count:,} {state}" for state, count in sorted(step.children.items()))
    return f" ({counts})" if sum(step.children.values()) > 1 else ""


def _action(action: ActionView) -> Iterator[Line]:
    after = [action.approved_by and f"approved by {', '.join(action.approved_by)}", action.outcome, action.error]
    result = "; ".join(str(part) for part in after if part)
    call = call_text(action.tool, action.args) + (f": {result}" if result else "")
    yield decision_line(action.decision, call, observed=action.observed)
    yield from (Line("", f"  {sentence}") for sentence in action.because)


def _handoff(handoff: Handoff) -> Iterator[Line]:
    yield from _effects("standing", handoff.standing) or [Line("standing", "no effects")]
    yield from _effects("undone", handoff.undone)
    yield from _effects("unknown", handoff.unknown)
    yield from labelled("unanswered", handoff.questions)
    if handoff.account:
        yield claim(handoff.account)


def _effects(label: str, effects: Sequence[Effect]) -> list[Line]:
    texts = [
        call_text(effect.tool, effect.args) + ("" if effect.reversible else ", irreversible")
        for effect in effects[:MOST_EFFECTS]
    ]
    more = len(effects) - MOST_EFFECTS
    return labelled(label, [*texts, f"and {more:,} more, which --json lists"] if more > 0 else texts)

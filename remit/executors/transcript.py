"""A briefing as messages. They are built afresh for each request, so any worker can take any turn.

What stays the same comes first and the present state last, which suits prompt caches. No reasoning is sent back:
providers that want theirs returned want it within a turn, and the closing message begins a new one.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby

from pydantic_ai import (
    CachePoint,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from remit.executors import prompt
from remit.executors.offer import Offer
from remit.model.base import Json, JsonObject
from remit.model.turns import Briefing, Turn
from remit.tools.results import as_json

# In characters.
LONGEST_VALUE = 20_000
TURNS_BUDGET = 120_000
SECTION_BUDGET = 40_000  # for each of the inputs, the facts and the standing effects
SHORTEST_CLIP = 200
DROPPED_TOGETHER = 10  # turns, so that the start of the transcript stays put for a while


def executor_messages(
    briefing: Briefing, offer: Offer, *, cache_point: bool = False, bridge: bool = False
) -> list[ModelMessage]:
    turns, left_out = _latest(briefing)
    messages: list[ModelMessage] = []
    parts: list[ModelRequestPart] = [SystemPromptPart(prompt.EXECUTOR.format(spec=briefing.spec.strip()))]
    if turns:
        parts.append(UserPromptPart(prompt.LEFT_OUT.format(count=left_out) if left_out else prompt.BEGIN))
    for _, batch in groupby(turns, key=lambda turn: turn.batch):
        exchanges = [_exchange(turn, offer) for turn in batch]
        messages += [ModelRequest(parts), ModelResponse([call for call, _ in exchanges])]
        parts = [answer for _, answer in exchanges]
    if bridge and turns:
        messages += [ModelRequest(parts), ModelResponse([TextPart(prompt.BRIDGE)])]
        parts = []
    data = {name: value for name, value in (_evidence(briefing) | _work(briefing)).items() if value}
    state = "\n".join([prompt.STATE, _written(data), "", *_what_next(briefing, offer)])
    parts.append(UserPromptPart([CachePoint(), state] if cache_point and turns else state))
    return [*messages, ModelRequest(parts)]


def judge_messages(goal: str, briefing: Briefing) -> list[ModelMessage]:
    turns, left_out = _latest(briefing)
    record = [{"executor_proposed": _proposed(turn), "answer": _answer(turn)} for turn in turns]
    evidence = _evidence(briefing) | {"record": record, "earlier_proposals_left_out": left_out}
    instructions = prompt.JUDGE.format(spec=briefing.spec, goal=goal)
    asked = "\n".join([_written(evidence), *correction(briefing.fault)])
    return [ModelRequest([SystemPromptPart(instructions), UserPromptPart(asked)])]


def correction(fault: str | None) -> list[str]:
    return [prompt.FAULT.format(fault=fault)] if fault else []


def _what_next(briefing: Briefing, offer: Offer) -> Iterator[str]:
    """Only Remit's words and the spec's: no value from outside is among them."""
    yield from correction(briefing.fault)
    if unmet := [goal.text for goal in briefing.goals if goal.status == "unmet"]:
        yield prompt.UNMET.format(goals=" ".join(unmet))
    words = prompt.NO_STEPS if not briefing.steps else prompt.REMAINING_STEPS if briefing.turns else prompt.STEPS
    if briefing.steps and briefing.turns and {goal.status for goal in briefing.goals} == {"met"}:
        words = prompt.ALL_MET
    yield words.format(steps=" ".join(briefing.steps), **offer.controls)


def _latest(briefing: Briefing) -> tuple[Sequence[Turn], int]:
    """The turns that fit the budget, and how many came before them."""
    turns = briefing.turns
    start, room = len(turns), TURNS_BUDGET
    while start and (room := room - len(_written([_proposed(turns[start - 1]), _answer(turns[start - 1])]))) >= 0:
        start -= 1
    if start:
        stable = (
            index
            for index in range(start, len(turns))
            if turns[index].number % DROPPED_TOGETHER == 0 and turns[index - 1].batch != turns[-1].batch
        )
        start = next(stable, start)
    return turns[start:], briefing.earlier_turns + start


def _exchange(turn: Turn, offer: Offer) -> tuple[ToolCallPart, ToolReturnPart]:
    name, args = offer.as_called(turn.proposal)
    args = _clip(args) if isinstance(args, dict) else {"malformed": _clip(args)}
    call_id = f"c{turn.number:08d}"  # nine letters and digits, the one form that every provider takes
    return ToolCallPart(name, args, call_id), ToolReturnPart(name, _written(_answer(turn)), call_id)


def _proposed(turn: Turn) -> Json:
    return _clip(turn.proposal.model_dump())


def _answer(turn: Turn) -> JsonObject:
    """Remit's words and the tool's are under separate keys, so a result can't pass for a decision."""
    if turn.feedback is None:
        return {"status": "pending"}
    answer: JsonObject = {"status": turn.feedback.status}
    if turn.feedback.message:
        answer["message"] = _clip(turn.feedback.message)
    if turn.feedback.result is not None or turn.feedback.status == "ok":
        answer["evidence"] = _clip(turn.feedback.result)
    return answer


def _evidence(briefing: Briefing) -> JsonObject:
    results = dict(zip(briefing.results, _share(list(briefing.results.values())), strict=True))
    return {
        "inputs": dict(zip(briefing.inputs, _share(list(briefing.inputs.values())), strict=True)),
        "facts": dict(zip(briefing.facts, _share(list(briefing.facts.values())), strict=True)),
        "unreadable_facts": briefing.unreadable,
        "latest_effects_that_stand": _share(briefing.effects),
    } | ({"results_claimed_so_far": results} if results else {})


def _work(briefing: Briefing) -> JsonObject:
    noted = [goal for goal in briefing.goals if goal.status != "met" and (goal.status != "unmet" or goal.reason)]
    return {
        "goal_notes": {goal.text: goal.reason or goal.status for goal in noted},
        "pending": briefing.pending,
        "left": {name: left for name, left in briefing.left.items() if name not in briefing.unstated},
    }


def _share(values: Sequence[Json]) -> list[Json]:
    """Fit the values into one section's budget by clipping only the longest, all to the same length."""
    room = SECTION_BUDGET
    for index, size in enumerate(sorted(len(_written(value)) for value in values)):
        if size > (each := room // (len(values) - index)):
            return [_clip(value, max(each, SHORTEST_CLIP)) for value in values]
        room -= size
    return list(values)


def _clip(value: Json, limit: int = LONGEST_VALUE) -> Json:
    text = _written(value)
    if len(text) <= limit:
        return value
    return {"clipped": f"only the first {limit} of {len(text)} characters are shown", "start": text[:limit]}


def _written(value: Json) -> str:
    return str(as_json(json.dumps(value, ensure_ascii=False, separators=(",", ":"))))

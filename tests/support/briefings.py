"""What a model is shown of a made-up run."""

from remit.model.decisions import Call
from remit.model.tools import ToolSpec
from remit.model.turns import Briefing, Feedback, GoalState, Turn

OPENAI, ANTHROPIC = "openai:gpt-4o", "anthropic:claude-sonnet-4-5"


def tool(name, kind="read"):
    return ToolSpec(name=name, kind=kind, parameters={"type": "object", "properties": {"id": {"type": "string"}}})


def briefing(**changes):
    return Briefing(
        run="r1",
        spec="# Return a {library} book",
        inputs={"loan": "L-7"},
        facts={"loan": {"state": "out"}},
        goals=(GoalState(text="The loan is closed", status="unmet"),),
        tools=(tool("get_loan"), tool("close_loan", "effect")),
    ).model_copy(update=changes)


def turn(number, batch, proposal=None, status="ok", **feedback):
    proposal = proposal or Call(tool="get_loan", args={"id": f"L-{number}"})
    return Turn(number=number, batch=batch, proposal=proposal, feedback=Feedback(status=status, **feedback))

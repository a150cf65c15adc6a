"""`decide`: what the gate would say."""

import getpass
import json
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from remit.cli.inputs import gather_inputs
from remit.cli.options import WRITE, AsJson, Inputs, InputsFile, Spec, open_project
from remit.cli.output import note, print_result
from remit.errors import UsageError
from remit.model.text import one_line

if TYPE_CHECKING:
    from remit.model.decisions import Decision

app = typer.Typer()


@app.command(rich_help_panel=WRITE)
def decide(
    spec: Spec,
    script: Annotated[Path, typer.Option("--script", metavar="FILE", help="The calls, as JSON Lines.")],
    pairs: Inputs = None,
    inputs_file: InputsFile = None,
    now: Annotated[str | None, typer.Option("--now", metavar="TIME", help="Decide as at this ISO time.")] = None,
    person: Annotated[str | None, typer.Option("--as", metavar="NAME", help="The principal; else you.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what the gate would say to each call. Facts are read; no effect is sent."""
    from remit.authoring.dry_run import decide_calls
    from remit.executors.script import read_script
    from remit.gate import parse_inputs
    from remit.model.decisions import Call, Context

    with closing(open_project()) as project:
        contract = project.contract(spec)
        inputs = parse_inputs(contract, gather_inputs(pairs, inputs_file))
        # As with a spec's path, the current folder is tried first, then the project's.
        proposals = read_script(script if script.exists() else project.root / script)
        calls = [proposal for proposal in proposals if isinstance(proposal, Call)]
        situation = Context(inputs=inputs, now=_moment(now, contract.timezone), principal=person or getpass.getuser())
        decisions, problems = decide_calls(contract, project.tools, situation, calls, project.rules())
    for problem in problems:
        note(f"warning: {one_line(problem)}")
    lines = [line for decision in decisions for line in _lines(decision)]
    print_result(as_json, decisions, *(lines or [f"{script} has no calls"]))


def _moment(text: str | None, zone: str) -> datetime:
    from remit.expressions.errors import Misfit
    from remit.expressions.values import instant, moment

    try:
        return datetime.now(UTC) if text is None else instant(moment(text.strip(), ZoneInfo(zone)))
    except (Misfit, OverflowError):
        raise UsageError(f"--now `{text}` is not a time", help="write it like 2026-03-31T14:00") from None


def _lines(decision: "Decision") -> Iterator[str]:
    args = json.dumps(decision.args, ensure_ascii=False)
    tool = json.dumps(decision.tool, ensure_ascii=False)[1:-1]
    yield f"{decision.decision:<9} {tool} {args if len(args) <= 300 else args[:300] + '...'}"
    remarks = list(decision.because)
    remarks += [
        f"needs: {one.count} of {one.role}{_named(one.people)}" if one.role else "needs: the requester"
        for one in decision.approvers
    ]
    remarks += [f"instead: {sentence}" for sentence in decision.instead]
    for remark in remarks:
        yield f"{'':10}{' '.join(remark.split())}"


def _named(people: tuple[str, ...] | None) -> str:
    return "" if people is None else f" ({', '.join(people) or 'nobody, so it would escalate'})"

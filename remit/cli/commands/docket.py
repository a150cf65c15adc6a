"""`docket` and `advise`. Both only read."""

from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import GOVERN, AsJson, Spec
from remit.cli.output import note, print_json, say

if TYPE_CHECKING:
    from remit.model.contract import Contract
    from remit.runtime.core.dependencies import Dependencies

app = typer.Typer()


@app.command(rich_help_panel=GOVERN)
def docket(context: typer.Context, spec: Spec, as_json: AsJson = False) -> None:
    """Write, as Markdown, what a spec is trusted with, by whom and on what evidence."""
    from remit.authoring.evidence import trials_of
    from remit.cli.publications import open_services
    from remit.reports.docket import Trial, docket_of
    from remit.reports.docket_text import as_markdown

    with open_services(context) as deps:
        family = _family(deps, spec)
        found = docket_of(deps, family, [Trial(**one) for one in trials_of(deps.project, family[0])])
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        say(as_markdown(found))


@app.command(rich_help_panel=GOVERN)
def advise(
    context: typer.Context,
    spec: Spec,
    stable_path: Annotated[bool | None, typer.Option(help="Is the path stable?")] = None,
    interprets: Annotated[bool | None, typer.Option(help="Does evidence need interpreting?")] = None,
    adapts: Annotated[bool | None, typer.Option(help="Are tools chosen or plans revised at run time?")] = None,
    verifiable: Annotated[bool | None, typer.Option(help="Can the result be verified?")] = None,
    recoverable: Annotated[bool | None, typer.Option(help="Can effects be recovered?")] = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a spec needs an agent at all. What you don't answer is inferred. It changes nothing."""
    from remit.cli.output import one_line
    from remit.cli.publications import open_services
    from remit.reports import advice
    from remit.reports.history import ended_runs

    flags = zip(advice.QUESTIONS, (stable_path, interprets, adapts, verifiable, recoverable), strict=True)
    with open_services(context) as deps:
        family = _family(deps, spec)
        with deps.ledger.reading() as db:
            history = ended_runs(db, family[0].name)
    found = advice.advise(family, history, {name: yes for name, yes in flags if yes is not None})
    if as_json:
        print_json(found.model_dump(mode="json"))
        return
    say(f"{found.spec}: {found.recommendation}. {found.meaning}")
    for reason in found.reasons:
        say(f"  {one_line(reason)}")
    say(f"\nFrom the contract and {found.runs:,} ended runs of this version:")
    for name, answer in found.answers.items():
        other = f"--{'no-' if answer.yes else ''}{name.replace('_', '-')}"
        basis = answer.why if answer.source == "you" else f"{answer.source}: {answer.why}; else give {other}"
        say(f"  {answer.question} {'Yes' if answer.yes else 'No'} ({one_line(basis)})")
    if suggestion := found.suggestion:
        say(f"\nOne change to consider: {suggestion.change}\n  {one_line(suggestion.evidence)}")
        say(f"  See {', '.join(suggestion.runs)}" + (f"\n\n{suggestion.text}" if suggestion.text else ""))


def _family(deps: "Dependencies", spec: str) -> "list[Contract]":
    from remit.runtime.core.published import published_family, unpublished_edits

    if remark := unpublished_edits(deps, spec):
        note(remark)
    return published_family(deps, spec) or deps.project.family(spec)

"""Changing a published spec without its file: trying the change out, and putting it forward."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from remit.errors import InvalidProject, NotAllowed, UsageError
from remit.governance import publication_views, publishing, pulling
from remit.governance.publication_views import PublicationView
from remit.governance.pulling import Pulled as Pulled
from remit.governance.revisions import assess, prompt_of
from remit.language.document import LARGEST_SPEC
from remit.language.phrases import Phrasebook
from remit.model.contract import Contract
from remit.model.diagnostics import Diagnostic
from remit.reports.replay import Replay, replay, since
from remit.runtime.core.published import published_family
from remit.service.caller import Caller
from remit.service.specs import check_owner

REPLAYED = 200  # runs


class Preview(NamedTuple):
    diagnostics: list[Diagnostic]
    is_sound: bool = False
    needs_approval: bool = True
    changes: tuple[str, ...] = ()
    replay: Replay | None = None


def editable(caller: Caller, spec: str) -> list[Contract]:
    """The active version, if the caller may change it."""
    name = caller.family(spec)[0].name
    if caller.settings.publishing is None:
        help = "ask an operator to add `publishing: {approver: ROLE}` to remit.yaml"
        raise NotAllowed("a spec can be changed here only where changes are approved", help=help)
    if (family := published_family(caller.deps, name)) is None:
        raise NotAllowed(f"no version of `{name}` is active", help=f"ask an operator to run `remit publish {name}`")
    check_owner(caller, name)
    return family


def may_edit(caller: Caller, spec: str) -> bool:
    try:
        return bool(editable(caller, spec))
    except NotAllowed:
        return False


def phrases(caller: Caller) -> dict[str, list[str]]:
    """The project's own words, by kind."""
    vocabulary = caller.deps.project.vocabulary
    books: dict[str, Phrasebook[Any]] = {
        "Conditions": vocabulary.conditions,
        "Actions": vocabulary.actions,
        "Steps": vocabulary.steps,
    }
    found = {kind: [phrase.text for phrase in book.phrases.values()] for kind, book in books.items()}
    return found | {"Facts": list(vocabulary.facts), "Who can be asked": list(caller.settings.askable)}


def preview(caller: Caller, spec: str, text: str) -> Preview:
    """Stores nothing."""
    old = editable(caller, spec)
    new, diagnostics = _checked(caller, old[0], text)
    if not new:
        return Preview(diagnostics)
    diagnostics += _other_versions_below(caller, new)
    needs_approval, changes = assess(old, new, prompt_of(old))
    # What a rule would have decided tells something of the facts that it reads.
    is_private = any(fact.private for member in (*old, *new) for fact in member.facts.values())
    replayed = None if is_private else since(*(replay(caller.deps, one, limit=REPLAYED) for one in (old, new)))
    return Preview(diagnostics, True, needs_approval, changes, replayed)


def put_forward(caller: Caller, spec: str, text: str, base: str) -> PublicationView:
    """`base` is the edition that the text was made from."""
    new, diagnostics = _checked(caller, editable(caller, spec)[0], text)
    if not new:
        raise InvalidProject([one for one in diagnostics if one.severity == "error"])
    return publication_views.shown(caller.deps, publishing.publish_edit(caller.deps, new, base, caller.actor))


def pull(caller: Caller, *, force: bool = False) -> list[Pulled]:
    caller.check_direct()
    return pulling.pull(caller.deps, force=force)


def _other_versions_below(caller: Caller, family: list[Contract]) -> Iterator[Diagnostic]:
    for child in family[1:]:
        active = published_family(caller.deps, child.name)
        if active and active[0].text != child.text:
            message = f"this would run `{child.name}` as its file has it, which is not its active version"
            help = "if that was changed on the pages, ask an engineer to run `remit pull` first"
            yield Diagnostic(
                severity="warning", code="other-version", file=child.file, line=1, message=message, help=help
            )


def _checked(caller: Caller, active: Contract, text: str) -> tuple[list[Contract], list[Diagnostic]]:
    if len(text.encode(errors="replace")) > LARGEST_SPEC:
        raise UsageError(f"a spec can't be larger than {LARGEST_SPEC // 1024:,} KB", help="split it")
    project = caller.deps.project
    return project.check_text(text, active.name, project.root / active.file, caller.settings, caller.deps.rules())

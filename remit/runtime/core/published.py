"""Which version of a spec may run."""

from pathlib import Path

from remit.errors import InvalidProject, NotAllowed, NotFound
from remit.executors.prompt import PROMPT_DIGEST
from remit.ledger import Db, contracts, publications
from remit.model.contract import Contract
from remit.model.executor import ExecutorRef
from remit.runtime.core import organisation
from remit.runtime.core.dependencies import Dependencies


def spec_name(name_or_path: str | Path) -> str:
    given = str(name_or_path)
    name = Path(given).stem if given.casefold().endswith(".spec") else given
    if not name.isprintable() or name in (publications.SETTINGS, publications.RULES):
        raise NotFound(f"{name[:200]!r} can't be a spec's name")
    return name


def published_family(deps: Dependencies, spec: str | Path) -> list[Contract] | None:
    """None unless publishing is on and a version of the spec is active."""
    with deps.ledger.reading() as db:
        active = publications.active(db, spec_name(spec)) if deps.settings.publishing else None
        return deps.family(active.edition) if active else None


def family_to_run(deps: Dependencies, spec: str | Path) -> list[Contract]:
    """With publishing on, the spec's file is not read."""
    if deps.settings.publishing is None:
        return deps.project.family_to_run(spec)
    if str(spec).casefold().endswith(".spec"):
        deps.project.refuse_clash(spec)  # whoever names a draft does not mean to run what is published
    family = published_family(deps, spec)
    if family is None:
        deps.project.refuse_rules(spec)
        raise _unpublished(known_spec(deps, spec))
    return family


def known_spec(deps: Dependencies, spec: str | Path) -> str:
    """The name of a spec that has a file, or has had one. It need not compile."""
    name = spec_name(spec)
    with deps.ledger.reading() as db:
        stored = contracts.has_spec(db, name)
    return name if stored or name in deps.project.spec_names() else deps.project.contract(spec).name


def why_unauthorised(deps: Dependencies, db: Db, contract: Contract) -> NotAllowed | None:
    if deps.settings.publishing is None:
        return None
    active = publications.active(db, contract.name)
    if active is None or active.edition != (contract.observes or contract.edition):
        return _unpublished(contract.name)
    if active.prompt not in (None, PROMPT_DIGEST):
        return NotAllowed(
            f"`{contract.name}` was authorised with other instructions to the model than this release of Remit gives",
            help=f"have it authorised again: `remit publish {contract.name} --as NAME`",
        )
    return None


def check_model(deps: Dependencies, contract: Contract, executor: ExecutorRef) -> None:
    if executor.model and executor != contract.executor and deps.settings.publishing:
        raise NotAllowed(
            f"`{contract.name}` is not authorised for `{executor}`",
            help="name that model as `executor:` in the spec's front matter, and publish it",
        )


def unpublished_edits(deps: Dependencies, spec: str | Path) -> str | None:
    """For someone who may think that it is the files that count."""
    return " ".join(filter(None, (_edits_to_spec(deps, spec), _edits_to_rules(deps)))) or None


def _edits_to_rules(deps: Dependencies) -> str | None:
    with deps.ledger.reading() as db:
        rules = organisation.published(db)
    if rules is None or not rules.file:
        return None
    try:
        written = deps.project.rules()
        if written and written.edition == rules.edition:
            return None
        state = "has unpublished changes" if written else "is no longer named in remit.yaml"
    except InvalidProject:
        state = "is gone, or does not compile"
    return f"Using the published version {rules.version[:12]} of the organisation's rules; their file {state}."


def _edits_to_spec(deps: Dependencies, spec: str | Path) -> str | None:
    family = published_family(deps, spec)
    if family is None:
        return None
    try:
        if deps.project.contract(spec).edition == family[0].edition:
            return None
        state = "has unpublished changes"
    except InvalidProject:
        state = "does not compile"
    except NotFound:
        state = "is gone"
    return f"Using the published version {family[0].version[:12]} of `{family[0].name}`; its file {state}."


def _unpublished(name: str) -> NotAllowed:
    return NotAllowed(
        f"this version of `{name}` is not published, and only published versions run",
        help=f"run `remit publish {name} --as NAME`, and have it approved",
    )

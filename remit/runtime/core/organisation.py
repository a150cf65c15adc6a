"""Which of the organisation's rules bind a run: those that its top run began under, and those in force now.

So a stricter file reaches the next call of every open run, and a looser one only new runs.
"""

import time
from collections.abc import Sequence
from contextlib import suppress

from remit.errors import InvalidProject, NotAllowed
from remit.ledger import Db, Ledger, contracts, meta, publications, record
from remit.ledger.publications import RULES, Publication
from remit.ledger.runs import Run
from remit.model import events
from remit.model.contract import Contract
from remit.model.recent import Recent
from remit.project import Project
from remit.runtime.core import authority

LAST_SOUND = "rules last read"

_STORED: Recent[Contract] = Recent(64)


def stored(db: Db, edition: str) -> Contract:
    return _STORED.get(edition) or _STORED.put(edition, contracts.get(db, edition))


def published(db: Db) -> Contract | None:
    """None while publishing is off. Once the rules have been taken away, it has no file."""
    active = publications.active(db, RULES) if authority.held(db) else None
    return stored(db, active.edition) if active else None


def for_new_runs(project: Project, db: Db) -> Contract | None:
    """Raises if the project names rules that can't be had."""
    rules = published(db)
    if rules is None:
        return project.rules()
    if not rules.file and project.settings.rules:
        raise NotAllowed(
            f"the rules in {project.settings.rules} are not published, and no run starts without them",
            help=f"run `remit publish {project.settings.rules} --as NAME`",
        )
    return rules if rules.file else None


def in_force(project: Project, db: Db) -> Contract | None:
    """A file that is broken or gone leaves in force what it last said."""
    if rules := published(db):
        return rules if rules.file else None
    with suppress(InvalidProject):
        return project.rules()
    return stored(db, edition) if (edition := meta.get(db, LAST_SOUND)) else None


def begun_under(db: Db, top: Run) -> list[Contract]:
    return [stored(db, top.progress.rules)] if top.progress.rules else []


def binding(project: Project, db: Db, top: Run) -> list[Contract]:
    found, current = begun_under(db, top), in_force(project, db)
    return [*found, current] if current and all(current.version != one.version for one in found) else found


def above(project: Project, ledger: Ledger, lineage: Sequence[tuple[Run, Contract]]) -> list[tuple[Run, Contract]]:
    """The rules as further ancestors of the first run. They see the whole tree, and that run's inputs."""
    run, top = lineage[0][0], lineage[-1][0]
    with ledger.glancing() as db:
        found = binding(project, db, top)
        later = [one for one in found if one.edition != top.progress.rules]
        is_kept = not later or meta.get(db, LAST_SOUND) == later[0].edition
    if not is_kept:
        with ledger.writing() as db:
            keep(db, later[0])
    return [(top.model_copy(update={"inputs": run.inputs}), rules) for rules in found]


def keep(db: Db, rules: Contract | None) -> None:
    """For the record to name, and for when the file breaks."""
    if (meta.get(db, LAST_SOUND) or "") != (edition := rules.edition if rules else ""):
        contracts.store_family(db, [rules] if rules else [])
        meta.put(db, LAST_SOUND, edition)


def publish_first(project: Project, ledger: Ledger) -> None:
    """The first rules under publishing need no approval, since they only restrict. From then on a change may."""
    if not project.settings.rules:
        return
    with ledger.reading() as db:
        if not authority.held(db) or published(db):
            return
        rules = in_force(project, db)
    if rules is None:
        return
    with ledger.writing() as db:
        authority.lock_publishing(db)
        if published(db):
            return
        contracts.store(db, rules)
        first = Publication(
            id=authority.new_id(),
            spec=RULES,
            version=rules.version,
            edition=rules.edition,
            author="remit.yaml",
            at=time.time(),
            changed_at=time.time(),
            state="active",
            note="they are the first rules since publishing was switched on",
        )
        publications.add(db, first)
        record.append_to_project(db, ledger.signer, events.PublicationChanged(**dict(first)))

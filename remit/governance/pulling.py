"""Bringing a version that was written on the pages back to the project's files."""

from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from remit.errors import NotAllowed, UsageError
from remit.ledger import Db, meta, publications
from remit.ledger.publications import EVER_ACTIVE, Publication
from remit.model.base import Value
from remit.project.files import find_specs, shown
from remit.runtime.core.dependencies import Dependencies

# It is committed with the specs, so it says what a checkout has, whichever checkout did the pull.
PULLED = "remit.pulled"
BY_SPEC = TypeAdapter(dict[str, str])


class Pulled(Value):
    spec: str
    file: str
    outcome: Literal["written", "unchanged", "conflict"]
    kept_as: str | None = None  # where the file's own unpublished text went


def mark_as_from_pages(db: Db, edition: str) -> None:
    meta.put(db, f"from the pages {edition}", "")


def refuse_stale(deps: Dependencies, db: Db, spec: str, text: str) -> None:
    """Raises if publishing this text from a file would drop a change that was made on the pages."""
    edit = _latest_edit(db, spec)
    if edit is None or _same(text, _current_text(deps, db, spec)):
        return
    if _pulled(deps.project.root).get(spec) != edit.id:
        raise NotAllowed(
            f"{edit.author} changed `{spec}` on the pages, and these files don't have that change",
            help=f"run `remit pull`, and commit {PULLED} with the spec",
        )


def pull(deps: Dependencies, *, force: bool) -> list[Pulled]:
    """A file with changes that were never active is left alone, unless `force` is given."""
    root, found = deps.project.root, []
    pulled = _pulled(root)
    for edit in _edits(deps):
        if pulled.get(edit.spec) != edit.id:
            found.append(_pull_one(deps, edit, force))
            if found[-1].outcome != "conflict":
                pulled[edit.spec] = edit.id
                _write(root / PULLED, BY_SPEC.dump_json(dict(sorted(pulled.items())), indent=2).decode() + "\n")
    return found


def _pull_one(deps: Dependencies, edit: Publication, force: bool) -> Pulled:
    root = deps.project.root
    with deps.ledger.reading() as db:
        text = _current_text(deps, db, edit.spec)
        known = [deps.contract(one.edition).text for one in _ever_active(db, edit.spec)]
    path = next(iter(find_specs(root).get(edit.spec, ())), root / deps.contract(edit.edition).file)
    if not path.resolve().is_relative_to(root):
        raise UsageError(f"`{edit.spec}` was published from outside the project", help="move its file into the project")
    result = Pulled(spec=edit.spec, file=shown(path, root), outcome="written")
    own = path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else None
    if own is not None and _same(own, text):
        return result.model_copy(update={"outcome": "unchanged"})
    if own is not None and not any(_same(own, one) for one in known):
        if not force:
            return result.model_copy(update={"outcome": "conflict"})
        kept = path.rename(path.with_name(f"{path.name}.{edit.id}.orig"))
        result = result.model_copy(update={"kept_as": shown(kept, root)})
    _write(path, text)
    return result


def _edits(deps: Dependencies) -> list[Publication]:
    with deps.ledger.reading() as db:
        specs = {one.spec for state in EVER_ACTIVE for one in publications.in_state(db, state)}
        return [edit for spec in sorted(specs) if (edit := _latest_edit(db, spec))]


def _ever_active(db: Db, spec: str) -> list[Publication]:
    """Newest first."""
    return [one for one in publications.of_spec(db, spec) if one.state in EVER_ACTIVE]


def _latest_edit(db: Db, spec: str) -> Publication | None:
    edits = (one for one in _ever_active(db, spec) if meta.get(db, f"from the pages {one.edition}") is not None)
    return next(edits, None)


def _current_text(deps: Dependencies, db: Db, spec: str) -> str:
    """Of the active version, or of the one that was retired."""
    return deps.contract(_ever_active(db, spec)[0].edition).text


def _same(one: str, other: str) -> bool:
    return one.strip().splitlines() == other.strip().splitlines()


def _pulled(root: Path) -> dict[str, str]:
    try:
        return BY_SPEC.validate_json((root / PULLED).read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, UnicodeDecodeError, ValidationError):
        raise UsageError(f"{PULLED} can't be read", help="take it from git again; or delete it, and pull") from None


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"{path.name} can't be written: {error.strerror}", help="check its permissions") from None

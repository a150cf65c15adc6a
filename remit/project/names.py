"""A name belongs to one spec: runs, schedules, suspensions and published versions know a spec by nothing else."""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from remit.language.mistakes import quote
from remit.model.diagnostics import Diagnostic
from remit.project.files import shown


def clash_of(path: Path, specs: Mapping[str, Sequence[Path]], root: Path) -> list[Diagnostic]:
    """The error, if another of the project's specs has this file's name, in any case."""
    name = _folded(path.stem)
    same = [other for stem, paths in specs.items() if _folded(stem) == name for other in paths]
    others = [other for other in same if (other.stem, other.resolve()) != (path.stem, path.resolve())]
    return [clash(path, other, root) for other in others[:1]]


def clash(one: Path, other: Path, root: Path) -> Diagnostic:
    first, second = sorted((one, other))
    message = f"{quote(first.stem)} names both {shown(first, root)} and {shown(second, root)}"
    return Diagnostic(
        code="ambiguous-spec", file=shown(second, root), line=1, message=message, help="rename one of them"
    )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()

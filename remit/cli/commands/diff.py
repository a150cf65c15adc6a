"""`remit diff`: how authority and goals changed."""

from collections.abc import Collection
from contextlib import ExitStack, closing, suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import FOLDER, GOVERN, AsJson, open_project
from remit.cli.output import print_json, say
from remit.errors import InvalidProject, NotFound, UsageError

if TYPE_CHECKING:
    from remit.model.contract import Contract
    from remit.project import Project
    from remit.proofs import Difference

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"


@app.command(rich_help_panel=GOVERN)
def diff(
    specs: Annotated[
        list[str] | None,
        typer.Argument(metavar="OLD NEW", help="Two specs. With --against: any specs, or none for all."),
    ] = None,
    against: Annotated[
        str | None, typer.Option("--against", metavar="GIT_REF", help="Compare with the project at this revision.")
    ] = None,
    form: Annotated[Format, typer.Option("--format", help="How to write it.")] = Format.TEXT,
    fail_if_wider: Annotated[
        bool, typer.Option("--fail-if-wider", help="Exit with 1 if anything is wider, weaker or unknown.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Say, by meaning, whether authority is wider and whether goals are weaker."""
    from remit.analysis.diff import as_markdown, as_text
    from remit.proofs import Difference

    names = specs or []
    if against is None and len(names) != 2:
        raise UsageError("diff takes two specs", help="`remit diff OLD.spec NEW.spec`, or `remit diff --against main`")
    found = _between(*names) if against is None else _since(open_project(), against, names)
    overall = Difference.overall(found.values())
    if as_json:
        by_spec = {"specs": {name: each.model_dump() for name, each in found.items()}} if against is not None else {}
        print_json(overall.model_dump() | by_spec)
    elif form is Format.MARKDOWN:
        say(as_markdown(found))
    else:
        say("\n\n".join(as_text(name, each) for name, each in found.items()) or "No spec has changed in meaning.")
    if fail_if_wider and overall.widens:
        raise typer.Exit(1)


def _between(old: str, new: str) -> dict[str, "Difference"]:
    """Each file is compiled in the project that it lies in; a name, or a file outside any, in the current one."""
    from remit.analysis.diff import difference, with_roles
    from remit.project import Project
    from remit.project.files import CONFIGURATION

    def root_of(spec: str) -> Path:
        path = Path(spec).resolve()
        inside = path.is_file() and any((folder / CONFIGURATION).exists() for folder in path.parents)
        return Project.root_of(path.parent if inside else FOLDER.get())

    with ExitStack() as stack:
        roots = [root_of(old), root_of(new)]
        projects = {root: stack.enter_context(closing(Project.find(root))) for root in dict.fromkeys(roots)}
        before, after = (projects[root] for root in roots)
        if before.names_rules(old) or after.names_rules(new):
            # Either may be a copy under another name, which is no change to `rules:`.
            now = [after.as_rules(new), *_bound(after)]
            was = [before.as_rules(old).model_copy(update={"file": now[0].file})]
            of_rules = {}
        else:
            was, now = before.family(old), after.family(new)
            of_rules = {} if before is after else _of_rules(before, after, after.rules(), _bound(after))
        return {
            now[0].name: with_roles(
                difference(was, now), now[:1] if now[0].is_rules else now, before.settings, after.settings
            ),
            **of_rules,
        }


def _since(project: "Project", ref: str, names: list[str]) -> dict[str, "Difference"]:
    from remit.analysis.diff import NEW, REMOVED, of_rules
    from remit.analysis.revision import exported
    from remit.project import Project
    from remit.project.files import CONFIGURATION

    wanted = [Path(name).name.removesuffix(".spec") for name in names]
    # The present is compiled first: importing the old tools replaces the modules that lie beside them.
    with closing(project):
        families = {name: project.family(name) for name in project.spec_names() if name in wanted or not wanted}
        rules = project.rules()
        bound = _bound(project) if rules else []
    found = dict.fromkeys(families, NEW)
    with exported(project.root, ref) as root:
        if (root / CONFIGURATION).is_file():
            with closing(Project(root)) as old:
                for name in (name for name in old.spec_names() if name in wanted or not wanted):
                    found[name] = _changed(old, project, families[name]) if name in families else REMOVED
                found |= _of_rules(old, project, rules, bound, wanted)
        elif rules:
            found[rules.name] = of_rules(None, rules, bound)
    if missing := [name for name in wanted if name not in found]:
        raise NotFound(f"there is no spec `{missing[0]}`, now or at `{ref}`")
    return {name: each for name, each in sorted(found.items()) if wanted or each.changes}


def _of_rules(
    old: "Project", new: "Project", rules: "Contract | None", bound: list["Contract"], wanted: Collection[str] = ()
) -> dict[str, "Difference"]:
    """They bind every spec, so a change to them is listed whichever specs are asked about."""
    from remit.analysis.diff import of_rules, with_roles

    if (file := new.rules_file or old.rules_file) is None:
        return {}
    try:
        found = with_roles(of_rules(old.rules(), rules, bound), [rules] if rules else [], old.settings, new.settings)
    except InvalidProject as error:
        found = _uncompiled(error)
    return {Path(file).stem: found} if found.changes or Path(file).stem in wanted else {}


def _bound(project: "Project") -> list["Contract"]:
    """The specs that the rules bind."""
    found = []
    for name in project.spec_names():
        with suppress(InvalidProject):  # no run of it can start, and `check` says why
            found.append(project.contract(name))
    return found


def _uncompiled(error: InvalidProject) -> "Difference":
    from remit.proofs import Difference

    reason = f"Unknown: the old version does not compile: {error.diagnostics[0].message}."
    return Difference(authority="unknown", goals="unknown", changes=(reason,))


def _changed(old: "Project", new: "Project", family: list["Contract"]) -> "Difference":
    from remit.analysis.diff import difference, with_roles
    from remit.proofs import Difference

    try:
        was = old.family(family[0].name)
    except InvalidProject as error:
        return _uncompiled(error)
    is_same = was[0].edition == family[0].edition
    found = Difference(authority="same", goals="same") if is_same else difference(was, family)
    return with_roles(found, family, old.settings, new.settings)

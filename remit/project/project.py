"""The project: what commands, workers and the web page ask for settings, tools and contracts."""

import os
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from remit.errors import InvalidProject, NotAllowed, NotFound, UsageError
from remit.language import Catalogue, Compiled, Vocabulary, compile_spec
from remit.language.children import DEEPEST_NESTING, too_deep
from remit.language.document import LARGEST_SPEC
from remit.language.mistakes import Mistake, Place, Report, in_order, quote, suggest
from remit.language.rules_file import compile_rules
from remit.language.vetting import vet
from remit.model.conditions import Expr, Fact
from remit.model.contract import Contract
from remit.model.diagnostics import Diagnostic
from remit.model.settings import Settings
from remit.project.configuration import Configuration
from remit.project.files import CONFIGURATION, DRAFT, clash, clash_of, find_specs, read_text, refuse_draft, shown
from remit.project.observing import for_observing
from remit.project.toolbox import check_agents_facts, check_paging, open_toolbox, unset_variables
from remit.project.triggers import misfits
from remit.project.under_rules import under_rules
from remit.proofs import prove
from remit.state import state_dir_of
from remit.tools import Toolbox
from remit.tools.watch import Stamp, stamp


class Project:
    """Files are read once, but for the rules; make a new Project to see edits. Safe to share between threads."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.state_dir = state_dir_of(self.root)
        self._configuration = Configuration(self.root)
        self.watch = self._configuration.watch  # remit.yaml with its includes and, once they are loaded, the tools
        self._lock = threading.RLock()
        self._tools: tuple[Toolbox, dict[str, Place]] | None = None
        self._compiled: dict[tuple[Path, int], Compiled] = {}  # by depth too, where the depth was the mistake
        self._compiling: list[Path] = []
        self._rules: tuple[Stamp | None, Compiled] | None = None

    @staticmethod
    def root_of(folder: Path | str) -> Path:
        """The nearest folder, from this one upward, that has a remit.yaml."""
        start = Path(folder).resolve()
        if not start.is_dir():
            raise UsageError(f"{folder} is not a folder", help="give `-C` the project's folder")
        for candidate in (start, *start.parents):
            if (candidate / CONFIGURATION).exists():
                return candidate
        message = f"there is no {CONFIGURATION} in {start} or above it"
        help = "run `remit init` to start a project, or name one with `-C DIR`"
        if (start / "remit.yml").exists():
            help = f"rename remit.yml to {CONFIGURATION}"
        raise InvalidProject([Diagnostic(code="no-project", file=CONFIGURATION, line=1, message=message, help=help)])

    @classmethod
    def find(cls, folder: Path | str = ".") -> "Project":
        project = cls(cls.root_of(folder))
        _raise_errors(project._configuration.report.diagnostics)
        return project

    def read_again(self) -> Self:
        return type(self)(self.root)

    @property
    def vocabulary(self) -> Vocabulary:
        _raise_errors(self._configuration.report.diagnostics)
        return self._configuration.vocabulary

    @property
    def settings(self) -> Settings:
        return self.vocabulary.settings

    @property
    def tools(self) -> Toolbox:
        return self._open_tools()[0]

    def unset_variables(self) -> list[tuple[Place, str]]:
        return unset_variables(self._configuration.tools)

    def close(self) -> None:
        """Ends the tools' servers and threads, if any were started."""
        with self._lock:
            if self._tools:
                self._tools[0].close()
            self._tools = None

    def forget_specs(self) -> None:
        """They are found and read again when next needed."""
        with self._lock:
            self._compiled.clear()
            self._rules = None
            vars(self).pop("_specs", None)

    def spec_names(self) -> list[str]:
        """The organisation's rules are not among them."""
        return [name for name, paths in self._specs.items() if not all(map(self._is_rules, paths))]

    def rules(self) -> Contract | None:
        """The organisation's rules, as their file is now. Raises if it is broken or gone."""
        path = self._rules_path
        return None if path is None else self._family(self._compile(path))[0]

    @property
    def rules_file(self) -> str | None:
        return shown(self._rules_path, self.root) if self._rules_path else None

    def as_rules(self, name_or_path: str | Path) -> Contract:
        """Any file, read as if `rules:` named it."""
        return self._family(self._compile_rules(self._locate(name_or_path)))[0]

    def names_rules(self, name_or_path: str | Path) -> bool:
        try:
            return self._rules_path is not None and self._is_rules(self._locate(name_or_path))
        except NotFound:
            return False

    def contract(self, name_or_path: str | Path) -> Contract:
        return self.family(name_or_path)[0]

    def family(self, name_or_path: str | Path) -> list[Contract]:
        """The spec's contract, then that of every spec below it."""
        return self._family(self._compile(self._locate(name_or_path)))

    def family_to_run(self, name_or_path: str | Path) -> list[Contract]:
        """As `family`, but none of them may have the name of another spec of the project."""
        self.refuse_rules(name_or_path)
        refuse_draft(name_or_path)
        family = self.family(name_or_path)
        for member in family:
            self.refuse_clash(self.root / member.file)
        return family

    def family_on_disk(self, name: str) -> list[Contract] | None:
        """As `family_to_run`, for one of the project's own specs as its files are now. None if there is none."""
        with self._lock:
            with suppress(InvalidProject, Mistake):
                family = self._own_family(name)
                if family and all(read_text(self.root / one.file, LARGEST_SPEC) == one.text for one in family):
                    return family
            self.forget_specs()
            return self._own_family(name)

    def refuse_rules(self, name_or_path: str | Path) -> None:
        if self.names_rules(name_or_path):
            message = f"{self.settings.rules} holds the organisation's rules, and can't be run"
            raise NotAllowed(message, help="they bind every run by themselves; name a spec")

    def refuse_clash(self, file: str | Path) -> None:
        if path := self._find_file(str(file)):
            _raise_errors(clash_of(path, self._specs, self.root))

    def compile_text(self, text: str, name: str) -> Contract:
        return self.family_of_text(text, name)[0]

    def family_of_text(self, text: str, name: str, path: Path | None = None) -> list[Contract]:
        """As `family`, for a spec that need not be saved. Its links start from `path`, or the project's folder."""
        with self._lock:
            return self._family(self._compile_text(text, name, path or self.root / f"{name}.spec"))

    def check_text(
        self, text: str, name: str, path: Path, settings: Settings, rules: Contract | None
    ) -> tuple[list[Contract], list[Diagnostic]]:
        """As `check`, for a text in place of the file at `path`. Gives its family only if it has no error."""
        with self._lock:
            compiled = self._compile_text(text, name, path)
        found = [*self._configuration.report.diagnostics, *self._catalogue.report.diagnostics, *compiled.diagnostics]
        family = [compiled.contract, *compiled.below.values()] if compiled.contract else []
        found += self._vet(family, settings, rules) if family else []
        for contract in family:
            found += prove(contract, {member.name: member for member in family}, self._catalogue.facts)
        return [] if any(one.severity == "error" for one in found) else family, in_order(found)

    def vet(self, family: Sequence[Contract], settings: Settings, rules: Contract | None = None) -> None:
        """Raises the errors that stop a new run of contracts that compile, or that are stored. Loads no tool."""
        _raise_errors(self._vet(family, settings, rules))

    def check(self, names: Iterable[str | Path] = ()) -> tuple[list[Contract], list[Diagnostic]]:
        """Compiles and proves the named specs, or all. Raises only for a name that no spec has."""
        diagnostics = list(self._configuration.report.diagnostics)
        if not self._configuration.whole:
            return [], in_order(diagnostics)
        try:
            diagnostics += self._catalogue.report.diagnostics
        except InvalidProject as error:
            return [], in_order([*diagnostics, *error.diagnostics])
        usable = not diagnostics
        paths = self._paths_to_check(names := list(names), diagnostics)
        paths += [self._rules_path] if self._rules_path and not any(map(self._is_rules, paths)) else []
        rules = self._compile(self._rules_path).contract if self._rules_path else None
        contracts, proved = [], set()
        for compiled in map(self._compile, paths):
            diagnostics += compiled.diagnostics
            if compiled.contract and usable:
                contracts.append(compiled.contract)
                family = {**compiled.below, compiled.contract.name: compiled.contract}
                diagnostics += self._vet(list(family.values()), self.settings, rules)
                for contract in family.values():
                    if contract.file not in proved:
                        proved.add(contract.file)
                        diagnostics += clash_of(self.root / contract.file, self._specs, self.root)
                        diagnostics += prove(contract, family, self._catalogue.facts)
        if usable and not names:
            diagnostics += self._check_triggers()
        return contracts, in_order(diagnostics)

    def _check_triggers(self) -> list[Diagnostic]:
        report = Report()
        for name, trigger in self.settings.triggers.items():
            place = self._configuration.place_of("triggers", name)
            try:
                contract = self._compile(self._locate(trigger.spec)).contract if trigger.spec else None
            except NotFound as error:
                report.error(place, "unknown-spec", error.message, error.help or "")
            except InvalidProject:  # it has been reported with the specs
                continue
            else:
                for mistake in misfits(name, trigger, contract, self.settings) if contract else ():
                    report.error(place, mistake.code, mistake.message, mistake.help)
        return report.diagnostics

    def _vet(self, family: Sequence[Contract], settings: Settings, rules: Contract | None) -> list[Diagnostic]:
        loaded = self._tools[0] if self._tools else None
        if rules is None or family[0].is_rules:
            return vet(family, settings, self.readings, loaded)
        return [
            *vet([rules], settings, self.readings, loaded),
            *vet(family, settings, self.readings, loaded, rules),
            *(found for contract in family for found in under_rules(contract, rules)),
        ]

    def _paths_to_check(self, names: list[str | Path], diagnostics: list[Diagnostic]) -> list[Path]:
        paths = []
        for name in names:
            try:
                paths.append(self._locate(name))
            except InvalidProject as error:
                diagnostics += error.diagnostics
        if not names:
            diagnostics += self._catalogue.check_phrases().diagnostics
            paths += [path for same in self._specs.values() for path in same]
        return list(dict.fromkeys(paths))

    def _open_tools(self) -> tuple[Toolbox, dict[str, Place]]:
        with self._lock:
            if self._tools is None:
                timezone = self._configuration.vocabulary.settings.timezone
                self._tools = open_toolbox(self._configuration.tools, self.root, self.watch, timezone)
            return self._tools

    def catalogue_of(self, vocabulary: Vocabulary) -> Catalogue:
        toolbox, places = self._open_tools()
        catalogue = Catalogue(vocabulary, toolbox.specs, places)
        check_paging(toolbox, vocabulary, places, catalogue.report)
        check_agents_facts(toolbox, vocabulary, catalogue.report)
        return catalogue

    def for_observing(self, contract: Contract) -> Contract:
        return for_observing(contract, self._catalogue, self.tools)

    @cached_property
    def _catalogue(self) -> Catalogue:
        return self.catalogue_of(self._configuration.vocabulary)

    @cached_property
    def readings(self) -> dict[str, Fact]:
        """Each fact's tool and arguments, as written, and whether it is private."""
        entries = {name: entry for name, entry in self._configuration.vocabulary.facts.items() if entry}
        return {
            name: Fact(
                name=name,
                tool=entry.call.tool,
                args={key: Expr(source=code.source) for key, code in entry.call.args.items()},
                private=entry.private,
            )
            for name, entry in entries.items()
        }

    @cached_property
    def _specs(self) -> dict[str, list[Path]]:
        return find_specs(self.root)

    @cached_property
    def _rules_path(self) -> Path | None:
        named = self._configuration.vocabulary.settings.rules
        return None if named is None else Path(os.path.normpath(self.root / named))

    def _is_rules(self, path: Path) -> bool:
        rules = self._rules_path
        return rules is not None and (path == rules or stamp(path) == stamp(rules) is not None)

    def _family(self, compiled: Compiled) -> list[Contract]:
        shared = [*self._configuration.report.diagnostics, *self._catalogue.report.diagnostics]
        _raise_errors([*shared, *compiled.diagnostics])
        assert compiled.contract, "a spec fails only with a diagnostic"
        return [compiled.contract, *compiled.below.values()]

    def _locate(self, name_or_path: str | Path) -> Path:
        name = str(name_or_path)
        if (rules := self._rules_path) and name not in self._specs and name in (rules.stem, shown(rules, self.root)):
            return rules  # it may be gone, or outside the project
        if name.casefold().endswith(DRAFT) and (path := self._find_file(name)):
            return path
        if name not in self._specs and name.casefold().endswith(".spec"):
            if path := self._find_file(name):
                return path
            name = name.removesuffix(".spec")
        if name not in self._specs:
            known = "use one of " + ", ".join(map(quote, list(self._specs)[:20])) if self._specs else "write one"
            raise NotFound(f"there is no spec {quote(str(name_or_path))}", help=suggest(name, self._specs, known))
        path, *twins = self._specs[name]
        if twins:
            raise InvalidProject([clash(path, twins[0], self.root)])
        return path

    def _find_file(self, name: str) -> Path | None:
        here = Path.cwd()
        for folder in (here, self.root) if here.is_relative_to(self.root) else (self.root, here):
            path = folder / name
            if os.path.isfile(path):  # noqa: PTH113 - it doesn't raise for a name too long, or with a null in it
                return Path(os.path.normpath(path.parent.resolve() / path.name))
        return None

    def _own_family(self, name: str) -> list[Contract] | None:
        return self.family_to_run(name) if name in self._specs else None

    def _compile(self, path: Path) -> Compiled:
        with self._lock:
            if self._rules_path and self._is_rules(path):
                seen = stamp(self._rules_path)
                if self._rules is None or self._rules[0] != seen:
                    self._rules = seen, self._compile_rules(self._rules_path)
                return self._rules[1]
            depth = len(self._compiling)
            if known := self._compiled.get((path, -1)) or self._compiled.get((path, depth)):
                return known
            report, compiled = Report(), None
            with report.at(Place(shown(path, self.root), 1)):
                name = Path(path.stem).stem if path.name.casefold().endswith(DRAFT) else path.stem
                compiled = self._compile_text(read_text(path, LARGEST_SPEC), name, path)
            compiled = compiled or Compiled(None, tuple(report.diagnostics))
            is_too_deep = any(found.code == "too-deep" for found in compiled.diagnostics)
            self._compiled[path, depth if is_too_deep else -1] = compiled
            return compiled

    def _compile_rules(self, path: Path) -> Compiled:
        report, file = Report(), shown(path, self.root)
        if stamp(path) is None:
            help = "put it back, or correct `rules:`; no run starts without it"
            message = f"there is no file {quote(file)} for the organisation's rules"
            report.error(self._configuration.place_of("rules"), "unreadable-file", message, help)
        else:
            with report.at(Place(file, 1)):
                return compile_rules(
                    read_text(path, LARGEST_SPEC), name=path.stem, file=file, catalogue=self._catalogue
                )
        return Compiled(None, tuple(report.diagnostics))

    def _compile_text(self, text: str, name: str, path: Path) -> Compiled:
        catalogue, file = self._catalogue, shown(path, self.root)
        self._compiling.append(path)
        try:
            return compile_spec(text, name=name, file=file, catalogue=catalogue, resolve=partial(self._child, path))
        finally:
            self._compiling.pop()

    def _child(self, parent: Path, target: str) -> Compiled:
        target = target.partition("#")[0]
        path = Path(os.path.normpath(parent.parent / target))
        if not (target.casefold().endswith(".spec") and os.path.isfile(path)):  # noqa: PTH113 - as in `_find_file`
            name = Path(target).name.removesuffix(".spec")
            if name not in self._specs or "://" in target:
                help = suggest(f"{name}.spec", (f"{other}.spec" for other in self._specs), "write that spec")
                raise Mistake("unknown-spec", f"there is no spec {quote(target)}", help)
            path, *twins = self._specs[name]
            if twins:
                raise Mistake("ambiguous-spec", clash(path, twins[0], self.root).message, "rename one of them")
        if self._is_rules(path):
            message = f"{quote(target)} holds the organisation's rules, and can't be run"
            raise Mistake("unknown-spec", message, "remove this step: the rules bind every run by themselves")
        if path in self._compiling:
            cycle = " -> ".join(step.stem for step in (*self._compiling[self._compiling.index(path) :], path))
            raise Mistake("cycle", f"these specs run each other: {cycle}", "remove a link; use `Repeat` for a loop")
        if len(self._compiling) >= DEEPEST_NESTING:
            raise too_deep()
        return self._compile(path)


def _raise_errors(diagnostics: Iterable[Diagnostic]) -> None:
    if errors := [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]:
        raise InvalidProject(in_order(errors))

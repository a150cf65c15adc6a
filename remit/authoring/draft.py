"""From a written procedure to a draft spec and vocabulary, in files that Remit doesn't read until they are renamed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from remit.authoring.draft_lines import StepLine
from remit.authoring.draft_source import Procedure, Requirement, read_procedure
from remit.authoring.draft_steps import plan_of
from remit.authoring.draft_text import Binding, drafted_steps, spec_text, vocabulary_text
from remit.errors import UsageError
from remit.model.settings import ModelSettings
from remit.model.turns import ModelUse
from remit.project import Project
from remit.project.files import DRAFT


@dataclass(frozen=True)
class Drafted:
    procedure: Procedure
    bindings: dict[int, Binding]  # by the requirement's number
    uses: list[ModelUse]
    spec: Path
    vocabulary: Path
    steps: list[StepLine]

    @cached_property
    def _unbound(self) -> dict[int, str]:
        plan = plan_of(self.procedure)
        left = {note.requirement.number: "unresolved" for note in (*plan.needs, *plan.unresolved)}
        return {step.requirement.number: "step" for step in self.steps} | left

    def status(self, requirement: Requirement) -> str:
        if requirement.number not in self.bindings:
            return self._unbound.get(requirement.number, "note")
        return "partly bound" if self.bindings[requirement.number].uncovered else "bound"


def write_draft(source: Path, folder: Path, *, project: Project | None = None, model: str | None = None) -> Drafted:
    """It takes both a model and a project to bind anything; otherwise the draft is a skeleton."""
    procedure = read_procedure(source)
    spec, vocabulary = folder / f"{procedure.name}{DRAFT}", folder / f"{procedure.name}.yaml.draft"
    _make_room([spec, vocabulary])  # before a model is paid for
    bindings, uses = _bind(procedure, project, model) if project and model else ({}, [])
    steps = drafted_steps(procedure, bindings)
    write_new({spec: spec_text(procedure, bindings), vocabulary: vocabulary_text(list(bindings.values()), steps)})
    return Drafted(procedure, bindings, uses, spec, vocabulary, steps)


def write_new(texts: Mapping[Path, str]) -> None:
    _make_room(texts)
    try:
        for path, text in texts.items():
            with path.open("x", encoding="utf-8", errors="replace") as file:
                file.write(text)
    except OSError as error:
        raise _unwritable(error) from None


def _make_room(paths: Iterable[Path]) -> None:
    try:
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() or path.is_symlink():
                raise UsageError(f"{path} already exists", help="move it, or choose another folder with --out")
    except OSError as error:
        raise _unwritable(error) from None


def _bind(procedure: Procedure, project: Project, model: str) -> tuple[dict[int, Binding], list[ModelUse]]:
    from remit.authoring.draft_model import Binder
    from remit.executors.provider import Provider

    provider = Provider(model, project.settings.models.get(model, ModelSettings()))
    # A broken project raises here, so that its mistakes are never put down to the model.
    project.compile_text("## Where We Need to Be\n- `true`", "draft")
    binder = Binder(project, provider, procedure)
    binder.bind_all()
    return binder.bindings, binder.uses


def _unwritable(error: OSError) -> UsageError:
    return UsageError(f"can't write {error.filename}: {error.strerror}", help="choose another folder with --out")

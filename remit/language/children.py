"""The specs that a spec runs: pinning them, and giving them their inputs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from remit.language.draft import Draft
from remit.language.mistakes import Mistake, Reported, one_of, quote
from remit.language.vocabulary import Code
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.diagnostics import Diagnostic
from remit.model.steps import Callee, Parallel, Step, callees_of

DEEPEST_NESTING = 10  # specs in one chain, the top one included


@dataclass(frozen=True)
class Compiled:
    contract: Contract | None  # None if there is an error
    diagnostics: tuple[Diagnostic, ...]  # those of the specs below it too
    below: Mapping[str, Contract] = field(default_factory=dict)
    height: int = 1


# From a link's target to the spec that it names. Raises Mistake if there is none, or if it is being compiled.
Resolver = Callable[[str], Compiled]


def too_deep() -> Mistake:
    message = f"specs run one another more than {DEEPEST_NESTING} deep here"
    return Mistake("too-deep", message, "run some of the lower specs from a higher one")


class Children:
    def __init__(self, draft: Draft, name: str, resolve: Resolver) -> None:
        self.draft = draft
        self.name = name
        self.resolve = resolve
        self.below: dict[str, Contract] = {}
        self.height = 0

    def callee(self, target: str, given: Mapping[str, Expr]) -> Callee:
        compiled = self.resolve(target)
        self.draft.report.diagnostics += compiled.diagnostics
        child = compiled.contract
        if child is None:
            raise Reported
        if compiled.height >= DEEPEST_NESTING:
            raise too_deep()
        for contract in (child, *compiled.below.values()):
            if contract.name == self.name or self.below.setdefault(contract.name, contract).file != contract.file:
                message = f"this process holds two specs named {quote(contract.name)}"
                raise Mistake("ambiguous-spec", message, f"rename {contract.file}")
        self.height = max(self.height, compiled.height)
        exact = sorted(declared.name for declared in child.inputs)
        known = {declared.name.casefold(): declared.name for declared in child.inputs}
        inputs = {name if name in exact else known.get(name.casefold(), name): expr for name, expr in given.items()}
        for name in inputs:
            if name not in exact:
                raise Mistake("unknown-input", f"`{child.name}` has no input {quote(name)}", one_of(name, exact))
        return Callee(spec=child.name, version=child.version, edition=child.edition, inputs=inputs)

    def pass_inputs_down(self, step: Step) -> Step:
        """Done last, when all of the spec's undeclared inputs are known."""
        callees = tuple(map(self._with_inputs, callees_of(step)))
        if not callees:
            return step
        return step.model_copy(update={"callees": callees} if isinstance(step, Parallel) else {"callee": callees[0]})

    def _with_inputs(self, callee: Callee) -> Callee:
        inputs = dict(callee.inputs)
        for wanted in self.below[callee.spec].inputs:
            name, own = wanted.name, self.draft.inputs.get(wanted.name)
            if name in inputs:
                continue
            if own and (own.type.kind == "list") != (wanted.type.kind == "list"):
                message = f"`{name}` is a list in only one of this spec and `{callee.spec}`"
                raise Mistake("bad-input", message, f"give them one type, or add: with {name} = `CEL`")
            if own:
                inputs[name] = self.draft.expr(Code(f"inputs.{name}"), self.draft.at_entry)
            elif wanted.presence == "required":
                help = f"add `{name}` under `Inputs:`, or add after the link: with {name} = `CEL`"
                raise Mistake("missing-input", f"`{callee.spec}` needs the input `{name}`", help)
        return callee.model_copy(update={"inputs": inputs})

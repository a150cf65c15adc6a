"""What an engineer declares about a tool, whether by decorator or in remit.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from remit.expressions import ExpressionError, analyse
from remit.language.mistakes import one_of
from remit.model.base import JsonObject, Value
from remit.model.schema import subschemas
from remit.model.tools import DEFAULT_TIMEOUT, Change, Recovery, ToolSpec
from remit.tools.results import as_json
from remit.tools.toolbox import ToolError

Timeout = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Settle = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Recoverable(Value):
    """The declarations that an undo has too."""

    idempotent: bool = False
    timeout: Timeout | None = None
    settle: Settle | None = None

    def recovery(self, *, lookup: bool, timeout: float = DEFAULT_TIMEOUT) -> Recovery:
        return Recovery(timeout=self.timeout or timeout, idempotent=self.idempotent, lookup=lookup, settle=self.settle)


class Declarations(Recoverable):
    resource: str | None = None
    changes: tuple[str, ...] | None = None
    predicts: dict[str, str] | None = None
    sensitive: tuple[str, ...] = ()
    committed_when: str | None = None  # CEL over `answer`

    def spec(
        self,
        name: str,
        kind: Literal["read", "effect"],
        *,
        description: str,
        parameters: JsonObject,
        returns: JsonObject | None,
        lookup: bool = False,
        undo: Recovery | None = None,
        shows_defaults: bool = False,
        converts: dict[str, tuple[Change, ...]] | None = None,
        decimals: tuple[str, ...] = (),
        takes_context: bool = False,
    ) -> ToolSpec:
        check_expression(self.committed_when, ("answer",), f"`committed_when` of `{name}`")
        arguments = parameters.get("properties", {})
        for argument in self.sensitive:
            if argument not in arguments:
                raise ToolError(f"`{name}` has no argument `{argument}` to be sensitive", one_of(argument, arguments))
        for fact in self.predicts or {}:
            if self.changes is not None and fact not in self.changes:
                raise ToolError(f"`{name}` predicts `{fact}`, which is not in its `changes`", "add it to `changes`")
        return ToolSpec(
            name=name,
            kind=kind,
            description=as_json(description),
            parameters=_hashable(parameters),
            returns=returns and _hashable(returns),
            recovery=self.recovery(lookup=lookup),
            undo=undo,
            resource=self.resource,
            changes=self.changes,
            predicts=self.predicts or {},
            sensitive=self.sensitive,
            shows_defaults=shows_defaults,
            converts=converts or {},
            decimals=decimals,
            takes_context=takes_context,
        )


def check_expression(source: str | None, names: tuple[str, ...], where: str) -> None:
    try:
        if source is not None:
            analyse(source, facts={}, variables=dict.fromkeys(names))
    except ExpressionError as error:
        raise ToolError(f"{where}: {error.message}", error.help) from error


def _hashable(schema: JsonObject) -> JsonObject:
    """Bounds such as an int64's are too large for canonical JSON as integers, but must stay numbers."""
    for part in subschemas(schema):
        for key in ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"):
            if isinstance(part.get(key), int) and abs(part[key]) >= 2**53:
                part[key] = float(part[key])
    return dict(as_json(schema))

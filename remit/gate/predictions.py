"""The facts as a tool says they will be after a call."""

from collections.abc import Mapping

from remit.expressions import Failure, Scope
from remit.model.base import Json
from remit.model.conditions import Expr


def predict(predictions: Mapping[str, Expr], scope: Scope) -> dict[str, Json | Failure]:
    """`scope` holds the facts before the call, and its `args`."""
    return {name: _after(name, scope.evaluate(expr), scope) for name, expr in predictions.items()}


def _after(name: str, predicted: Json | Failure, scope: Scope) -> Json | Failure:
    """The keys that a prediction leaves out stay as they are."""
    if type(predicted) is not dict:
        return predicted
    current = scope.fact(name)
    if type(current) is Failure:
        return current
    return current | predicted if type(current) is dict else predicted

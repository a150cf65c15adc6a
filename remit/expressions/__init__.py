"""CEL: parsing it, checking it against what is in scope, and evaluating it. Pure."""

from remit.expressions.analysis import analyse, references
from remit.expressions.errors import ExpressionError, Failure
from remit.expressions.parser import canonical, parse
from remit.expressions.scope import Scope, evaluate

__all__ = ["ExpressionError", "Failure", "Scope", "analyse", "canonical", "evaluate", "parse", "references"]

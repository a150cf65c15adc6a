"""A rule's outcome at the gate, which reads what is compared with an argument as that argument is read.

The prover knows nothing of spellings. So a part of a rule that they bear on may have any outcome, though the same one
wherever that part is written alike.
"""

import z3

from remit.expressions import parse
from remit.expressions.analysis import paths_in
from remit.expressions.comparisons import LOGIC, Rewriting
from remit.expressions.tree import Call, Node, render
from remit.model.conditions import Expr
from remit.model.tools import ToolSpec
from remit.proofs import translate
from remit.proofs.theory import Wish, opaque
from remit.proofs.values import FAIL, Term, V
from remit.proofs.world import Place


def outcome(place: Place, tool: ToolSpec, expr: Expr) -> Term:
    def as_read(node: Node) -> tuple[Node, Node]:
        """As far as the prover can follow, and in full."""
        known = Rewriting(place.contract, tool, expr, "dates")
        return known.of(node), Rewriting(place.contract, tool, expr, "spellings").of(node)

    def term(node: Node) -> Term:
        known, full = as_read(node)
        if known != full and isinstance(node, Call) and node.function in LOGIC:
            return translate.LOGIC[node.function](*map(term, node.args))
        plain = place.value(expr if known == tree else expr.model_copy(update={"source": render(known)}))
        if known == full:
            return plain
        names = sorted({path[0] for path in paths_in(node)})
        bound = {name: expr.bound[name] for name in names if name in expr.bound}
        other = opaque(
            f"respelt {render(full)!a} {bound!a}", *(place.name(name) for name in names if name not in bound)
        )
        respelt = z3.If(V.is_Bool(other), other, FAIL)
        place.theory.wish(Wish.REAL, other, lambda: respelt == plain)
        return respelt

    return term(tree := parse(expr.source))

"""What the gate would say of a call on facts read now. Nothing is leased, charged or recorded."""

import time
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from remit.gate import Ground, decide_on, in_play, with_defaults
from remit.model.decisions import Decision
from remit.runtime.core import organisation
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.transaction import Lineage
from remit.runtime.core.usage import Usage
from remit.tools.toolbox import Prepared


class Ruling(NamedTuple):
    decision: Decision
    grounds: list[Ground]
    charges: dict[str, Decimal]  # by meter


def foreseen_ruling(
    attempt: MoveAttempt, lineage: Lineage, prepared: Prepared, before: Mapping[str, Decimal], *, closing: bool = False
) -> Ruling:
    """`before` is what calls that are yet to be made will have been."""
    (call, args, notes), deps = prepared, attempt.deps
    assert args is not None
    read, grounds, amounts = with_defaults(lineage[0][1].tools[call.tool], args), list[Ground](), dict[str, Decimal]()
    for line in [*lineage, *organisation.above(deps.project, deps.ledger, lineage)]:
        seen = attempt.read_facts(in_play(line[1], call.tool), args=read, through=line, insist=False)
        usage = Usage(*line, call.tool, args)
        with deps.ledger.glancing() as db:
            used = usage.so_far(db, time.time(), before)
        amounts |= usage.amounts
        context = seen.context.model_copy(update={"usage": used, "closing": closing and not grounds, **notes})
        grounds.append(Ground(line[1], seen.facts, context))
    return Ruling(decide_on(call, grounds), grounds, amounts)

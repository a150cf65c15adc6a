"""Whether a run is cleaning up, for itself or for a run above it. If so, little else may hold it back."""

from collections.abc import Sequence
from itertools import pairwise

from remit.ledger.runs import Run
from remit.model.contract import Contract


def owner_in(lineage: Sequence[tuple[Run, Contract]]) -> int | None:
    """Where in the lineage, which starts with the run itself, the nearest run is whose clean-up this is."""
    if lineage[0][0].progress.cleanup.is_running:
        return 0
    pairs = enumerate(pairwise(lineage), 1)
    return next((depth for depth, ((child, _), (_, above)) in pairs if child.position > above.outline.work), None)

"""Which contracts held a run at each entry of its record. They change only where the whole tree is migrated."""

from collections.abc import Iterator, Mapping

from remit.audit.chain import Chain
from remit.audit.integrity import Editions
from remit.ledger.runs import CHILD_MARK
from remit.model import events

Tree = Mapping[str, Chain | None]


def line_at(tree: Tree, run_id: str, number: int | None) -> list[str | None]:
    """The editions of the run and each ancestor, nearest first. None where the records at hand don't say.

    Entries of different runs have no common clock. So a parent is taken as it was at the migration that it shares with
    the child, or else at the last entry that names the child as one that it is to start.
    """
    chain, parent_id = tree.get(run_id), run_id.rpartition(CHILD_MARK)[0]
    moved = chain.migrations if chain else []
    is_known = chain is not None and (number is not None or not moved)
    last = next((one.event for one in reversed(moved) if number is not None and one.number <= number), None)
    own = chain.edition_at(number or 0) if chain and is_known else None
    if not parent_id:
        return [own]
    return [own, *line_at(tree, parent_id, _entry_for(tree, parent_id, run_id, last) if is_known else None)]


def check_migration(tree: Tree, chain: Chain, number: int, moved: events.Migrated, editions: Editions) -> Iterator[str]:
    before = chain.edition_at(number - 1)
    old, new = editions(before or ""), editions(moved.edition)
    if moved.before.edition != before:
        yield "it migrates from a contract that the run did not have"
    if new is None:
        yield f"its contract {moved.edition[:12]} was changed or deleted"
    elif old is not None and (old.name != new.name or new.version != moved.version):
        yield "it migrates to a contract that is not that version of the run's spec"
    parent = tree.get(chain.run_id.rpartition(CHILD_MARK)[0])
    if parent is not None and all(one.event.id != moved.id for one in parent.migrations):
        yield "it was migrated without its parent"


def _entry_for(tree: Tree, parent_id: str, child_id: str, shared: events.Migrated | None) -> int | None:
    parent = tree.get(parent_id)
    if parent is None:
        return None
    if shared is not None:
        return next((one.number for one in parent.migrations if one.event.id == shared.id), None)
    return parent.last_naming.get(child_id)

"""What must outlive a workflow's history or span runs. One module to a table, with its queries."""

from remit.ledger.database import Db, Ledger, LedgerUnavailable

__all__ = ["Db", "Ledger", "LedgerUnavailable"]

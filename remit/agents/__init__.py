"""Outside agents working under a contract."""

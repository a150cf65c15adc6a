"""The moves of a run, each a function of the ledger and the tools. Nothing here knows of Temporal."""

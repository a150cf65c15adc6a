"""Checking, exporting and erasing records."""

from remit.review.audit.erasure import erase
from remit.review.audit.exports import export_run, read_export, verify_export
from remit.review.audit.findings import Audit, Finding
from remit.review.audit.whole_ledger import verify_ledger

__all__ = ["Audit", "Finding", "erase", "export_run", "read_export", "verify_export", "verify_ledger"]

"""Checking, exporting, archiving and erasing records."""

from remit.audit.archive_files import verify_folder
from remit.audit.archiving import archive
from remit.audit.checkpoint_files import keep_checkpoint, read_checkpoint
from remit.audit.erasure import erase
from remit.audit.exports import export_run, read_export, verify_export
from remit.audit.findings import Audit, Finding
from remit.audit.whole_ledger import verify_ledger

__all__ = [
    "Audit",
    "Finding",
    "archive",
    "erase",
    "export_run",
    "keep_checkpoint",
    "read_checkpoint",
    "read_export",
    "verify_export",
    "verify_folder",
    "verify_ledger",
]

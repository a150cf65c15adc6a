"""Anyone who can poll the task queue can answer an activity. A workflow believes only what a worker has signed."""

import hmac
import logging
from functools import cached_property

from temporalio.worker import Interceptor, WorkflowInterceptorClassInput

from remit.ledger import Ledger
from remit.model.moves import IS_SIGNED

log = logging.getLogger(__name__)


class Authentication(Interceptor):
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def workflow_interceptor_class(self, input: WorkflowInterceptorClassInput) -> None:
        input.unsafe_extern_functions[IS_SIGNED] = self.is_signed  # so that workflow code never holds the key

    def sign(self, workflow_id: str, asked: bytes, answer: bytes) -> str:
        """It covers the question too, so that a true answer can't be given again to another."""
        parts = (workflow_id.encode(), asked, answer)
        return hmac.digest(self._key, b"".join(b"%d:%b" % (len(part), part) for part in parts), "sha256").hex()

    def is_signed(self, workflow_id: str, asked: bytes, answer: bytes, signature: bytes) -> bool:
        if hmac.compare_digest(self.sign(workflow_id, asked, answer).encode(), signature):
            return True
        log.warning("an answer to the workflow %s was not signed with this ledger's key, and is ignored", workflow_id)
        return False

    @cached_property
    def _key(self) -> bytes:
        return self._ledger.signer.derive(f"answers of {self._ledger.id}")

"""The provider's latest word on a session. A provider doesn't say when it disables an account, so it is asked again."""

import base64
import hmac
import time

from cryptography.fernet import Fernet

from remit.model.base import Value

DUE_AFTER = 5 * 60  # seconds, after which the next page that is opened goes by way of the provider
LASTS = 15 * 60


class Confirmation(Value):
    at: float = 0
    subject: str = ""
    access_token: str | None = None  # if the provider's userinfo endpoint takes it
    token_expires: float = 0

    @property
    def age(self) -> float:
        return time.time() - self.at


def seal(confirmation: Confirmation, session_secret: str) -> str:
    return _cipher(session_secret).encrypt(confirmation.model_dump_json().encode()).decode()


def unseal(sealed: str | None, session_secret: str) -> Confirmation:
    return Confirmation.model_validate_json(_cipher(session_secret).decrypt(sealed) if sealed else "{}")


def _cipher(session_secret: str) -> Fernet:
    """Only the browser has the secret, so a reader of the ledger can't get at the access token."""
    return Fernet(base64.urlsafe_b64encode(hmac.digest(session_secret.encode(), b"confirmation", "sha256")))

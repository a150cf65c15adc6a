"""Whether a webhook was signed with its trigger's secret, and lately."""

import hashlib
import hmac
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping

from remit.errors import BadSignature
from remit.model.triggers import Scheme

TOLERANCE = 300  # seconds, either way


def key_of(scheme: Scheme, secret: str) -> bytes:
    """Raises ValueError for a secret that can't be one."""
    key = b64decode(secret.removeprefix("whsec_") + "==") if scheme == "standard" else secret.encode()
    if not key:
        raise ValueError("it is empty")
    return key


def check_signature(scheme: Scheme, key: bytes, headers: Mapping[str, str], body: bytes) -> str:
    """Gives what tells this event from others. It is covered by the signature, as GitHub's delivery id is not."""
    event = hashlib.sha256(body).hexdigest()
    if scheme == "github":
        sent_at, given = None, [headers.get("x-hub-signature-256", "")]
        wanted = "sha256=" + hmac.digest(key, body, "sha256").hex()
    elif scheme == "stripe":
        given = [part.strip() for part in headers.get("stripe-signature", "").split(",")]
        sent_at = next((part[2:] for part in given if part.startswith("t=")), "")
        wanted = "v1=" + hmac.digest(key, f"{sent_at}.".encode() + body, "sha256").hex()
    else:
        event, sent_at = headers.get("webhook-id", ""), headers.get("webhook-timestamp", "")
        given = headers.get("webhook-signature", "").split() if event else []
        wanted = "v1," + b64encode(hmac.digest(key, f"{event}.{sent_at}.".encode() + body, "sha256")).decode()
    if not any(hmac.compare_digest(one.encode(), wanted.encode()) for one in given):
        raise BadSignature("the signature is missing or wrong")
    if sent_at is not None and not (sent_at.isdecimal() and abs(time.time() - float(sent_at)) <= TOLERANCE):
        raise BadSignature(f"the signature is not from the last {TOLERANCE // 60} minutes", help="check both clocks")
    return event

"""Public keys, and signatures checked against them."""

import re
from collections.abc import Sequence
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from remit.errors import UsageError

HEX_KEY = re.compile(r"[0-9a-f]{64}")


def read_public_key(given: str) -> str:
    """From its hex digits, or a file that holds them."""
    if HEX_KEY.fullmatch(key := given.strip().lower()):
        return key
    way_out = "give the 64 hex digits that `remit audit key` prints, or a UTF-8 file that holds them"
    try:
        with Path(given).open(encoding="utf-8-sig") as file:
            key = file.read(1000).strip().lower()
    except (OSError, ValueError) as error:
        raise UsageError(f"`{given[:100]}` is neither a public key nor a readable file", help=way_out) from error
    if not HEX_KEY.fullmatch(key):
        raise UsageError(f"{given} does not hold a public key", help=way_out)
    return key


def is_signed(message: bytes, signature: str, keys: Sequence[str]) -> bool:
    for key in keys:
        try:
            Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), message)
        except (InvalidSignature, ValueError):
            continue
        return True
    return False

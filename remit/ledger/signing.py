"""The key that signs records. It lives outside the database, so that writing there is not enough to forge one."""

import os
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from filelock import FileLock

from remit.errors import UsageError
from remit.ledger import meta
from remit.ledger.rows import Db
from remit.state import keep_out_of_git

HEX_KEY = re.compile(r"[0-9a-f]{64}")
# Kept only to notice a lost or swapped key file. Whoever can forge a record can change this too.
NOTED_KEY = "public key"
WAY_OUT = (
    "restore the key, or point REMIT_SIGNING_KEY_FILE at it; "
    "if it is lost for good, `remit audit key --replace --as NAME` starts a new one"
)


class Signer:
    def __init__(self, state_dir: Path) -> None:
        given = os.environ.get("REMIT_SIGNING_KEY_FILE")
        self.path = Path(given) if given else state_dir / "signing.key"
        self._state_dir = state_dir
        if self.path.exists():
            keep_out_of_git(self.path, state_dir)
        self._checked = False
        # Each head is signed when it is made, and again to check it before it is extended.
        self.sign = lru_cache(maxsize=4096)(self._sign)

    def prepare(self, db: Db) -> None:
        """Makes a key for a ledger that never had one, and refuses any but the ledger's own."""
        if self._checked:
            return
        noted = meta.get(db, NOTED_KEY)
        if noted is None:
            self._generate()
        elif self.public_key != noted:
            raise UsageError(f"{self.path} is not the key that this ledger is signed with", help=WAY_OUT)
        self._checked = noted is not None
        if noted is None and meta.set_default(db, NOTED_KEY, self.public_key) != self.public_key:
            self.prepare(db)  # another machine came first, with another key

    def adopt(self, db: Db) -> str | None:
        """Makes the key file the ledger's key, creating it if need be. Returns the public key noted before."""
        noted = meta.get(db, NOTED_KEY, lock=True)
        self._generate()
        meta.put(db, NOTED_KEY, self.public_key)
        return noted

    @cached_property
    def _key(self) -> Ed25519PrivateKey:
        if not self.path.exists():
            raise UsageError(f"the ledger's signing key is missing: there is no {self.path}", help=WAY_OUT)
        try:
            key = load_pem_private_key(self.path.read_bytes(), password=None)
            if not isinstance(key, Ed25519PrivateKey):
                raise ValueError("it is of another kind")
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(
                f"{self.path} can't be used as the signing key: {error}",
                help="restore it from your backup; it is an unencrypted Ed25519 key in PEM form",
            ) from error
        return key

    @cached_property
    def public_key(self) -> str:
        return self._key.public_key().public_bytes_raw().hex()

    def derive(self, purpose: str) -> bytes:
        """A secret for another use, which says nothing of the key."""
        return HKDF(SHA256(), 64, salt=None, info=purpose.encode()).derive(self._key.private_bytes_raw())

    def _sign(self, message: bytes) -> str:
        return self._key.sign(message).hex()

    def _generate(self) -> None:
        if not self.path.exists():
            self.install(Ed25519PrivateKey.generate().private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))

    def install(self, key: bytes) -> None:
        """Unless there is one already."""
        keep_out_of_git(self.path, self._state_dir)
        try:
            with FileLock(f"{self.path}.lock"):
                if not self.path.exists():
                    draft = Path(f"{self.path}.new")
                    draft.touch(mode=0o600)
                    draft.write_bytes(key)
                    draft.replace(self.path)
        except OSError as error:
            raise UsageError(f"a signing key can't be written to {self.path}: {error.strerror}") from error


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

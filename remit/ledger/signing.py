"""The key that signs records. It lives outside the database, so that writing there is not enough to forge one."""

import os
from functools import cached_property
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from filelock import FileLock

from remit.errors import UsageError


class Signer:
    def __init__(self, state_dir: Path) -> None:
        given = os.environ.get("REMIT_SIGNING_KEY_FILE")
        self.path = Path(given) if given else state_dir / "signing.key"

    @cached_property
    def _key(self) -> Ed25519PrivateKey:
        try:
            if not self.path.exists():
                self._generate()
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

    def sign(self, message: bytes) -> str:
        return self._key.sign(message).hex()

    def _generate(self) -> None:
        with FileLock(f"{self.path}.lock"):
            if self.path.exists():
                return
            draft = self.path.with_suffix(".new")
            draft.touch(mode=0o600)
            draft.write_bytes(
                Ed25519PrivateKey.generate().private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
            )
            draft.replace(self.path)

"""Issuing, recognising and revoking tokens."""

import hashlib
import secrets
import time

from remit.errors import NotFound
from remit.ledger import record, tokens
from remit.ledger.tokens import Token as Token
from remit.ledger.tokens import Use
from remit.model import events
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import check_name

PREFIX = "remit_"  # so that a secret scanner can know one


def issue(
    deps: Dependencies,
    *,
    person: str | None = None,
    run: str | None = None,
    lifetime: float,
    use: Use = "bearer",
    operator: bool = False,
    label: str = "",
    parent: Token | None = None,
) -> str:
    """Returns the secret, which can't be had again. A token ends no later than its parent."""
    if (person is None) == (run is None):
        raise ValueError("a token is for one person or for one run")
    if person is not None:
        check_name(person)
    secret, now = PREFIX + secrets.token_urlsafe(32), time.time()
    token = Token(
        id=f"tok-{secrets.token_hex(6)}",
        hash=_hashed(secret),
        use=use,
        person=person,
        run=run,
        operator=operator,
        label=label,
        parent_id=parent.id if parent else None,
        created_at=now,
        expires_at=min(now + lifetime, parent.expires_at) if parent else now + lifetime,
    )
    with deps.ledger.writing() as db:
        tokens.forget_expired_sign_ins(db, now)
        tokens.add(db, token)
        if _is_personal(token):
            issued = events.TokenIssued(id=token.id, person=person, label=label, expires_at=token.expires_at)
            record.append_to_project(db, deps.ledger.signer, issued)
    return secret


def identify(deps: Dependencies, secret: str, *, use: Use = "bearer") -> Token | None:
    """None if it is unknown, expired, revoked, or meant for another use."""
    now = time.time()
    with deps.ledger.reading() as db:
        token = tokens.by_hash(db, _hashed(secret))
        if token is None or token.use != use or not token.is_live(now):
            return None
        # A session that was opened while its token was being revoked has not been marked.
        parent = tokens.get(db, token.parent_id) if token.parent_id else token
        return token if parent is not None and parent.is_live(now) else None


def revoke(deps: Dependencies, token_id: str) -> bool:
    """Ends the token and its sessions. False if it was revoked already."""
    with deps.ledger.writing() as db:
        token = tokens.get(db, token_id) if token_id.isprintable() else None
        if token is None:
            raise NotFound("there is no token with that id", help="`remit token list` shows the ids")
        revoked = tokens.revoke(db, token_id, time.time())
        if revoked and _is_personal(token):
            record.append_to_project(db, deps.ledger.signer, events.TokenRevoked(id=token.id, person=token.person))
        return revoked


def _is_personal(token: Token) -> bool:
    return token.use == "bearer" and token.person is not None


def _hashed(secret: str) -> str:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

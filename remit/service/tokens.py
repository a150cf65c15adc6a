"""Tokens for people, sessions and outside agents. A function that takes no `Caller` is for finding out who calls."""

import hashlib
import secrets
import time
from datetime import datetime

from remit.errors import NotAllowed, NotFound, UsageError
from remit.ledger import meta, record, tokens
from remit.ledger.tokens import Token, Use
from remit.model import events
from remit.model.base import Value
from remit.model.people import check_name
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import roles_of
from remit.runtime.views import moment
from remit.service.caller import Caller
from remit.service.runs import check_is_for_agent, steerable

PREFIX = "remit_"  # so that a secret scanner can know one
AGENT_LIFETIME = 7 * 24 * 3600  # seconds


class PersonalToken(Value):
    id: str
    person: str | None
    label: str
    status: str  # live, expired or revoked
    expires_at: str


class RunToken(Value):
    url: str
    token: str
    id: str  # for `remit token revoke`
    expires_at: datetime


def create(caller: Caller, person: str, lifetime: float, label: str) -> tuple[PersonalToken, str, bool]:
    """With its secret, and whether its holder is in any role."""
    caller.check_direct()
    secret = issue(caller.deps, person=person, lifetime=lifetime, label=label)
    if (made := identify(caller.deps, secret)) is None:
        raise UsageError("the token expired as it was made", help="give --expires a longer time")
    return _shown(made), secret, bool(roles_of(caller.settings, person))


def personal(caller: Caller) -> list[PersonalToken]:
    caller.check_direct()
    with caller.reading() as db:
        return list(map(_shown, tokens.personal(db)))


def revoke(caller: Caller, token_id: str) -> bool:
    caller.check_direct()
    return end(caller.deps, token_id)


def for_agent(caller: Caller, run_id: str, origin: str) -> RunToken:
    """It opens one run, and nothing else. The agent's proposals count as the caller's, who could make them with it."""
    check_is_for_agent(run := steerable(caller, run_id))
    if run.ended:
        raise NotAllowed(f"the run `{run_id}` has ended")
    secret = issue(caller.deps, run=run_id, lifetime=AGENT_LIFETIME, label=caller.actor.name)
    token = identify(caller.deps, secret)
    assert token is not None
    url = origin + ("/api/session" if run.executor.is_session else "/mcp")
    return RunToken(url=url, token=secret, id=token.id, expires_at=moment(token.expires_at))


def issue(
    deps: Dependencies,
    *,
    person: str | None = None,
    run: str | None = None,
    lifetime: float,
    use: Use = "bearer",
    operator: bool = False,
    label: str = "",
    parent_id: str | None = None,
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
        parent_id=parent_id,
        created_at=now,
        expires_at=now + lifetime,
    )
    with deps.ledger.writing() as db:
        if parent := parent_id and tokens.get(db, parent_id):
            token.expires_at = min(token.expires_at, parent.expires_at)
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


def end(deps: Dependencies, token_id: str) -> bool:
    """Ends the token and its sessions. False if it was revoked already."""
    with deps.ledger.writing() as db:
        token = tokens.get(db, token_id) if token_id.isprintable() else None
        if token is None:
            raise NotFound("there is no token with that id", help="`remit token list` shows the ids")
        revoked = tokens.revoke(db, token_id, time.time())
        if revoked and _is_personal(token):
            record.append_to_project(db, deps.ledger.signer, events.TokenRevoked(id=token.id, person=token.person))
        return revoked


def confirm(deps: Dependencies, secret: str, sealed_confirmation: str) -> None:
    """Keeps an identity provider's word with the session."""
    if session := identify(deps, secret, use="session"):
        with deps.ledger.writing() as db:
            tokens.confirm(db, session.id, sealed_confirmation)


def web_identity(deps: Dependencies) -> tuple[str, bytes]:
    """The ledger's id, and a key that every web process on it shares."""
    with deps.ledger.writing() as db:
        return deps.ledger.id, meta.set_default(db, "web key", secrets.token_hex(32)).encode()


def _shown(token: Token) -> PersonalToken:
    status = "revoked" if token.revoked_at else "live" if token.is_live(time.time()) else "expired"
    until = moment(token.expires_at).isoformat(timespec="seconds")
    return PersonalToken(id=token.id, person=token.person, label=token.label, status=status, expires_at=until)


def _is_personal(token: Token) -> bool:
    return token.use == "bearer" and token.person is not None


def _hashed(secret: str) -> str:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

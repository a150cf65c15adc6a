"""Who is calling: by a bearer token, a trusted proxy's header or a session."""

import hmac
import secrets
from dataclasses import dataclass, replace
from ipaddress import IPv6Address, ip_address

from starlette.requests import Request
from starlette.responses import Response

from remit.errors import NotAllowed, UsageError
from remit.governance import tokens
from remit.governance.tokens import Token
from remit.ledger import meta
from remit.ledger.tokens import confirm
from remit.model.progress import Actor
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import OPERATORS, TEMPORAL, check_name, is_member, same_person
from remit.web import confirmations
from remit.web.confirmations import Confirmation
from remit.web.settings import WebSettings


@dataclass(frozen=True)
class Caller:
    actor: Actor
    csrf: str | None  # None for a bearer token, which no browser sends by itself
    session: str | None = None  # its id
    confirmation: Confirmation | None = None  # where the session rests on an identity provider


class Identities:
    def __init__(self, deps: Dependencies, settings: WebSettings) -> None:
        self._deps, self._settings = deps, settings
        # Cookies ignore ports, so two projects on one machine need different names.
        self.cookie = f"{'__Host-' if settings.is_secure else ''}remit-{deps.ledger.id}"
        with deps.ledger.writing() as db:
            self._key = meta.set_default(db, "web key", secrets.token_hex(32)).encode()

    def of(self, request: Request) -> Caller | None:
        """A token that opens nothing is never made up for by a cookie."""
        proxied = self._named_by_proxy(request)
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        secret = secret.strip()
        # A proxy may pass on a bearer token of its own.
        if scheme.lower() == "bearer" and (proxied is None or secret.startswith(tokens.PREFIX)):
            token = tokens.identify(self._deps, secret)
            return self._caller(token.person, "api", csrf=None) if token else None
        if proxied is not None:
            return self._caller(proxied, "proxy", csrf=self.derive(f"proxy {proxied}"))
        caller = self.by_cookie(request)
        return None if caller and caller.confirmation and caller.confirmation.age > confirmations.LASTS else caller

    def by_cookie(self, request: Request) -> Caller | None:
        """However long ago the provider last confirmed them."""
        secret = request.cookies.get(self.cookie)
        session = tokens.identify(self._deps, secret, use="session") if secret else None
        caller = self._caller(session.person, "web", self.derive(session.id), session) if session else None
        if secret and session and caller and session.rests_on_provider:
            return replace(caller, confirmation=confirmations.unseal(session.confirmation, secret))
        return caller

    def derive(self, purpose: str) -> str:
        """A secret that every web process on this ledger agrees on."""
        return hmac.new(self._key, purpose.encode(), "sha256").hexdigest()

    def open_session(
        self, response: Response, person: str, *, parent: Token | None = None, operator: bool = False
    ) -> str:
        """Returns its secret."""
        if not _is_a_person(person):
            raise NotAllowed("that name can't sign in")
        lifetime = self._settings.web_session_hours * 3600
        secret = tokens.issue(
            self._deps, person=person, lifetime=lifetime, use="session", parent=parent, operator=operator
        )
        secure = self._settings.is_secure
        response.set_cookie(self.cookie, secret, max_age=int(lifetime), httponly=True, samesite="lax", secure=secure)
        return secret

    def confirm(self, request: Request, response: Response, person: str, confirmation: Confirmation) -> None:
        """The browser keeps a session that it has, so that its open forms stay good."""
        known = self.by_cookie(request)
        is_theirs = known and known.confirmation and known.actor.name == person
        secret = request.cookies[self.cookie] if is_theirs else self.open_session(response, person)
        if session := tokens.identify(self._deps, secret, use="session"):
            with self._deps.ledger.writing() as db:
                confirm(db, session.id, confirmations.seal(confirmation, secret))

    def close_session(self, response: Response, caller: Caller) -> None:
        if caller.session:
            tokens.revoke(self._deps, caller.session)
        response.delete_cookie(self.cookie, httponly=True, secure=self._settings.is_secure)

    def address(self, request: Request) -> str:
        """Behind a trusted proxy, the address that the proxy saw."""
        forwarded = ",".join(request.headers.getlist("x-forwarded-for")).rpartition(",")[2].strip()
        peer = request.client.host if request.client else ""
        return forwarded[:64] if forwarded and self._is_from_proxy(request) else peer

    def _caller(self, name: str | None, door: str, csrf: str | None, session: Token | None = None) -> Caller | None:
        if name is None or not _is_a_person(name):
            return None
        operator = bool(session and session.operator) or is_member(self._deps.settings, name, OPERATORS)
        return Caller(Actor(name=name, door=door, operator=operator), csrf, session.id if session else None)

    def _named_by_proxy(self, request: Request) -> str | None:
        header = self._settings.proxy_header
        names = request.headers.getlist(header) if header and self._is_from_proxy(request) else []
        # With two, the proxy added its own to one that the browser sent.
        return names[0].encode("latin-1").decode(errors="surrogateescape") if len(names) == 1 else None

    def _is_from_proxy(self, request: Request) -> bool:
        try:
            peer = ip_address(request.client.host if request.client else "")
        except ValueError:
            return False
        peer = (isinstance(peer, IPv6Address) and peer.ipv4_mapped) or peer
        return any(peer in network for network in self._settings.proxy_addresses)


def _is_a_person(name: str) -> bool:
    try:
        check_name(name)
    except UsageError:
        return False
    return not same_person(name, TEMPORAL)  # who would own every scheduled run

"""Signing in through an OpenID Connect provider: the authorization code flow with PKCE, by Authlib."""

import asyncio
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from starlette.middleware.sessions import SessionMiddleware
from starlette.responses import RedirectResponse, Response

from remit.errors import NotAllowed, Unreachable, UsageError
from remit.web.guard import local_path
from remit.web.identity import Identities
from remit.web.settings import WebSettings

PATH = "/sign-in/oidc"
FLOW_SECONDS = 600
log = logging.getLogger(__name__)


def install(app: FastAPI, settings: WebSettings, identities: Identities) -> None:
    try:
        import httpx2
        from authlib.common.errors import AuthlibBaseError
        from authlib.integrations.starlette_client import OAuth
        from joserfc.errors import JoseError
    except ImportError as error:
        raise UsageError(
            "REMIT_OIDC_ISSUER is set, but Authlib is not installed", help="run `pip install 'remit[oidc]'`"
        ) from error
    provider: Any = OAuth().register(
        "provider",
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret.get_secret_value() if settings.oidc_client_secret else None,
        server_metadata_url=f"{str(settings.oidc_issuer).rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256", "timeout": 10},
    )
    # This cookie holds the state, nonce and verifier of a sign-in that is under way, and nothing else.
    app.add_middleware(
        SessionMiddleware,
        secret_key=identities.derive("oidc"),
        session_cookie="remit-oidc",
        max_age=FLOW_SECONDS,
        path=PATH,
        https_only=settings.is_secure,
    )

    @app.get(PATH, include_in_schema=False)
    async def leave_for_provider(request: Request, next: str = "/") -> Response:
        request.session["next"] = local_path(next[:500])
        origin = settings.origin or str(request.base_url).rstrip("/")
        try:
            response: Response = await provider.authorize_redirect(request, f"{origin}{PATH}/callback")
        except (httpx2.HTTPError, AuthlibBaseError, ValueError, RuntimeError) as error:
            raise Unreachable(f"the sign-in provider at {settings.oidc_issuer} can't be used: {error!r}") from error
        return response

    @app.get(f"{PATH}/callback", include_in_schema=False)
    async def return_from_provider(request: Request) -> Response:
        try:
            token = await provider.authorize_access_token(request)
        except httpx2.HTTPError as error:
            raise Unreachable(f"the sign-in provider at {settings.oidc_issuer} does not answer: {error!r}") from error
        except (AuthlibBaseError, JoseError, ValueError) as error:
            log.warning("a sign-in was refused: %r", error)
            raise NotAllowed("the provider did not confirm who you are", help="start signing in again") from error
        # Without an ID token Authlib checks nothing, and `userinfo` would be whatever the response held.
        person = _person(token.get("userinfo") or {} if "id_token" in token else {}, settings.oidc_claim)
        response = RedirectResponse(request.session.pop("next", "/"), 303)
        await asyncio.to_thread(identities.open_session, response, person)
        return response


def _person(claims: Mapping[str, Any], claim: str) -> str:
    name = claims.get(claim)
    if not isinstance(name, str):
        raise NotAllowed(f"the provider gave no `{claim}`", help="set REMIT_OIDC_CLAIM to a claim of its ID token")
    if claim == "email" and claims.get("email_verified") is not True:
        raise NotAllowed("the provider has not verified your email address")
    return name

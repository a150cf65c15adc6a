"""Puts the application together. Each module in `api/` and `pages/` has a `router`, and is found by being there."""

import asyncio
import pkgutil
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from types import ModuleType

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import Route

from remit.client.backend import Backend
from remit.web import api, oidc, pages
from remit.web.agents import AgentDoor
from remit.web.guard import HOOK_PATHS, MCP_PATHS, Guard, check_csrf, check_project
from remit.web.hooks import receive_hook
from remit.web.inputs import check_api_request
from remit.web.logins import Logins
from remit.web.problems import AsciiJson, Problem, explain_errors
from remit.web.settings import LOOPBACK, WebSettings

# Only for the OpenAPI document: it is the guard that checks the token.
BEARER = HTTPBearer(auto_error=False, description="A personal token, from `remit token create`.")


def create_app(backend: Backend, settings: WebSettings | None = None, *, hosts: Sequence[str] = LOOPBACK) -> FastAPI:
    """`hosts`: the names that it answers to, besides that of its public address."""
    settings = settings or WebSettings.from_environment()
    logins = Logins(backend.deps, settings)
    app = FastAPI(
        title="Remit",
        version=version("remit"),
        openapi_url=None,
        default_response_class=AsciiJson,
        dependencies=[Depends(check_csrf), Depends(check_project), Depends(oidc.check_account)],
        generate_unique_id_function=lambda route: route.name,
        max_body_size=settings.web_max_body,
        redirect_slashes=False,
    )
    app.state.backend, app.state.settings, app.state.logins = backend, settings, logins
    app.state.closing, app.state.streams = asyncio.Event(), Counter()
    explain_errors(app)

    for module in _modules(api):
        app.include_router(
            module.router,
            prefix="/api",
            dependencies=[Depends(BEARER), Depends(check_api_request)],
            responses={"4XX": {"model": Problem}, 503: {"model": Problem}},
        )
    for module in _modules(pages):
        app.include_router(module.router, include_in_schema=False)
    for path in MCP_PATHS:
        app.router.routes.append(Route(path, AgentDoor(backend, settings), include_in_schema=False))
    app.router.routes.append(Route(f"{HOOK_PATHS}{{name}}", receive_hook, methods=["POST"], include_in_schema=False))
    app.state.nav = sorted(module.NAV for module in _modules(pages) if hasattr(module, "NAV"))
    if settings.oidc_issuer:
        oidc.install(app, settings, logins)

    app.add_middleware(Guard, logins=logins, settings=settings, current=backend.deps.current)
    public = [settings.web_url.host] if settings.web_url and settings.web_url.host else []
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[*hosts, *public], www_redirect=False)
    return app


def _modules(package: ModuleType) -> list[ModuleType]:
    return [import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__)]

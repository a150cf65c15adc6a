"""Errors as responses: JSON for programs, a page for people."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from remit.errors import (
    AlreadyClosed,
    BadSignature,
    IdTaken,
    InvalidProject,
    NotAllowed,
    NotFound,
    RemitError,
    Unreachable,
    UsageError,
)
from remit.web.rendering import render

log = logging.getLogger(__name__)
CONFLICTS = (IdTaken, AlreadyClosed, InvalidProject)
STATUSES = (
    (BadSignature, 401),
    (CONFLICTS, 409),
    (NotFound, 404),
    (UsageError, 422),
    (NotAllowed, 403),
    (Unreachable, 503),
)


class Problem(BaseModel):
    error: str
    help: str | None = None


class AsciiJson(JSONResponse):
    """Escapes all but ASCII, so that no text in it can act on a terminal."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


def status_of(error: RemitError) -> int:
    return next((status for kind, status in STATUSES if isinstance(error, kind)), 400)


def problem(
    request: Request, status: int, message: str, *, help: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    if request.scope["path"].startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return AsciiJson({"error": message, "help": help}, status, headers)
    is_kept_out = status in (403, 404) and getattr(request.state, "login", None)
    operators = request.app.state.backend.deps.project.settings.roles.get("operators") if is_kept_out else None
    helpers = operators.members if operators else ()
    page = render(request, "problem.html", status=status, message=message, help=help, code=status, helpers=helpers)
    page.headers.update(headers or {})
    return page


def form_again(
    request: Request, error: RemitError, template: str, typed: Mapping[str, str], /, **values: Any
) -> Response:
    """The page, with what was typed and why it was refused."""
    return render(request, template, status=status_of(error), error=error, typed=typed, **values)


def explained(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(request, error.status_code, error.detail, headers=error.headers)
    if isinstance(error, RequestValidationError):
        found = [f"{'.'.join(map(str, one['loc']))[:200]}: {one['msg']}" for one in error.errors()[:10]]
        return problem(request, 422, "; ".join(found))
    assert isinstance(error, RemitError)
    if isinstance(error, Unreachable):
        log.error("%s", error.message)
        if getattr(request.state, "login", None) is None:
            return problem(request, 503, "a service that Remit needs does not answer")
    return problem(request, status_of(error), error.message, help=error.help)


def explain_errors(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, RemitError):
        app.add_exception_handler(kind, explained)

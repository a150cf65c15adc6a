"""Secrets come from the environment when they are used, and are kept out of what tools send back."""

import json
import os
import re
import threading
from collections.abc import Iterable, Mapping
from urllib.parse import quote, quote_plus, unquote, urlsplit

from remit.errors import Refused
from remit.model.base import Json

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?(?![A-Z])", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(://[^/\s:@]{0,256}:)([^/\s]{1,1024})@")
# Hiding a value as short as `1` or `eu` would garble every text and protect nothing.
_SHORTEST_SECRET = 4
_SHORTEST_SETTING = 8
_MOST_REMEMBERED = 32  # of one client's tokens, since a worker renews them for months

_expanded: set[str] = set()  # names of the variables that have been expanded in this process
_remembered: dict[tuple[str, str], dict[str, None]] = {}  # by kind and owner, oldest first
_remembering = threading.Lock()


def expand(template: str) -> str:
    """Fill in each `${NAME}`. A missing one is `Refused`, since nothing can have been sent."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise Refused(f"the environment variable {match[1]} is not set")
        _expanded.add(match[1])
        return os.environ[match[1]]

    return _REFERENCE.sub(value, template)


def may_carry_secrets(url: str) -> bool:
    """Whether it is https, or http that stays on this machine."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)


def hide(secret: str, kind: str, *, of: str) -> None:
    """Have `scrub` and `scrub_result` hide a secret that need not be in the environment, such as a fetched token."""
    with _remembering:
        older = [each for each in _remembered.get((kind, of), ()) if each != secret]
        _remembered[kind, of] = dict.fromkeys([*older, secret][-_MOST_REMEMBERED:])


def scrub(text: str) -> str:
    """Hide fetched tokens, expanded variables, those with a secret-looking name, and any password in a URL."""
    hidden = _remembered_spellings()
    for name, value in os.environ.items():
        hidden |= _spellings(name, value, used=name in _expanded)
    return _URL_PASSWORD.sub(r"\1***@", _hide(text, hidden))


def scrub_result(result: Json, templates: Iterable[str]) -> Json:
    """Hide, throughout a result, fetched tokens and the variables that those templates name."""
    hidden = _remembered_spellings()
    for name in (name for template in templates for name in _REFERENCE.findall(template)):
        hidden |= _spellings(name, os.environ.get(name, ""), used=True)

    def walk(value: Json) -> Json:
        if isinstance(value, dict):
            return {walk(key): walk(item) for key, item in value.items()}
        if isinstance(value, list):
            return [walk(item) for item in value]
        return _hide(value, hidden) if isinstance(value, str) else value

    return walk(result) if hidden else result


def _spellings(name: str, value: str, *, used: bool) -> dict[str, str]:
    """Each way in which the variable's secret parts may be written, and what to show instead."""
    value = value.strip()
    secrets = {unquote(match[2]): "***" for match in _URL_PASSWORD.finditer(value)}
    if _SECRET_NAME.search(name) or (used and len(value) >= _SHORTEST_SETTING):
        secrets[value] = f"${{{name}}}"
    return _spelled(secrets)


def _remembered_spellings() -> dict[str, str]:
    with _remembering:
        return _spelled({secret: f"[{kind}]" for (kind, _), secrets in _remembered.items() for secret in secrets})


def _spelled(secrets: Mapping[str, str]) -> dict[str, str]:
    return {
        spelling: shown
        for secret, shown in secrets.items()
        if len(secret) >= _SHORTEST_SECRET and secret.lower() not in ("true", "false", "none")
        for spelling in (
            secret,
            quote(secret, safe="", errors="replace"),
            quote_plus(secret, errors="replace"),
            json.dumps(secret)[1:-1],
            repr(secret)[1:-1],
        )
    }


def _hide(text: str, hidden: Mapping[str, str]) -> str:
    present = sorted((secret for secret in hidden if secret in text), key=len, reverse=True)
    return re.sub("|".join(map(re.escape, present)), lambda match: hidden[match[0]], text) if present else text

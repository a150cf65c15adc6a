"""Telling a credential from a setting: by what it is called, where it is used and what it looks like."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote, unquote_plus

from remit.model.oauth import OAuth

REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
UNNAMED = "[secret]"

# These match a name in capitals, with its words joined by `_`.
_SECRET = re.compile(
    r"((?<!MON)(?<!TUR)(?<!HOC)KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?(_|$)"
    r"|(^|_)(PASS|PW|PAT|CREDS|AUTHORIZATION|BEARER|COOKIE|JWT)(_|$)|(^|_)(AUTH|SIG|SIGNATURE)$|_PWD$"
)
_NOT_SECRET = re.compile(
    r"(^|_)(PUBLIC|PUBLISHABLE|SORT|PARTITION|PROJECT|SPACE|ISSUE|OBJECT|CACHE|IDEMPOTENCY|MAX)"
    r"_(KEY|TOKENS)$"
    r"|_(URL|URI|ENDPOINT|HOST|DOMAIN|PATH|FILE|DIR|NAME|(?<!SECRET_)ID|ARN|TYPE|METHOD|TTL|HEADER|PREFIX|SCOPES?)$"
)
_SETTING = re.compile(
    r"(^|_)(URL|URI|ENDPOINT|HOST|HOSTNAME|DOMAIN|ADDRESS|PORT|PATH|FILE|DIR|FOLDER|ROOT|HOME|NAME|ID|USER|USERNAME"
    r"|LOGIN|EMAIL|REGION|ZONE|VERSION|TENANT|ACCOUNT|ORG|ORGANI[SZ]ATION|COMPANY|TEAM|WORKSPACE|PROJECT|REPO"
    r"|REPOSITORY|BRANCH|BUCKET|DATABASE|DB|SCHEMA|NAMESPACE|CHANNEL|STORE|SITE|ENV|ENVIRONMENT|STAGE|PROFILE|MODE|MODEL"
    r"|LEVEL|TYPE|FORMAT|ACCEPT|AGENT|LOCALE|LANG|LANGUAGE|CURRENCY|COUNTRY|TIMEZONE|TZ|TIMEOUT|LIMIT)S?$"
)
_WEBHOOK = re.compile(r"HOOK(_UR[LI])?$")

_ADDRESS = re.compile(r"[A-Za-z][\w+.:-]*://")
_LOGIN = re.compile(r"(https?)?://([^/\s:@]{0,256})(?::([^/\s]{0,1024}))?@", re.IGNORECASE)
_PARAMETER = re.compile(r"(?:^|[?&; ])([\w.-]+)=([^&;\s#]+)")  # of a query, or of a connection string
_SCHEME = re.compile(r"(?:bearer|basic|token) +(\S+)", re.IGNORECASE)
_ISSUED = re.compile(
    r"([sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[abp]-)[\w-]{16,}|-----BEGIN [A-Z ]*PRIVATE KEY.*", re.S
)


class Use(NamedTuple):
    """A value of remit.yaml, which may hold `${VARIABLES}`. `label` is the header, variable or flag that takes it."""

    kind: Literal["address", "field", "argument", "secret"]
    template: str
    label: str = ""


def oauth_uses(oauth: OAuth | None) -> list[Use]:
    if oauth is None:
        return []
    parameters = [Use("argument", value, name) for name, value in oauth.parameters.items()]
    return [*(Use("secret", template) for template in oauth.templates), *parameters]


def is_secret_name(name: str) -> bool:
    words = _words(name)
    return bool(_SECRET.search(words)) and not _NOT_SECRET.search(words)


def in_variable(name: str, value: str, *, is_secret: bool = False) -> dict[str, str]:
    """Each credential in an environment variable, with the mask that stands for it."""
    value, mask = value.strip(), f"${{{name}}}"
    found = {secret: f"${{{name}:{part}}}" for part, secret in _parts(value)}
    if _ADDRESS.match(value):
        if is_secret or is_secret_name(name) or _WEBHOOK.search(_words(name)):
            path = "/" + value.split("/", 3)[-1]  # all that some HTTP libraries quote
            found |= dict.fromkeys([value, path] if value.count("/") > 2 and re.search(r"\d", path) else [value], mask)
    elif (is_secret or is_secret_name(name) or _ISSUED.fullmatch(value)) and value and not _is_file(value):
        found |= dict.fromkeys(_with_and_without_scheme(value), mask)
    return found


def in_use(use: Use, environment: Mapping[str, str]) -> dict[str, str]:
    """Each credential that this use sends, with the mask that stands for it."""
    values = {name: environment.get(name, "") for name in REFERENCE.findall(use.template)}
    filled = REFERENCE.sub(lambda match: values[match[1]], use.template).strip()
    named = {value.strip(): f"${{{name}}}" for name, value in values.items()}
    found = {secret: named.get(secret, UNNAMED) for _, secret in _parts(filled)}
    unexplained = {name for name in values if not _SETTING.search(_words(name))}
    if use.kind == "secret" or is_secret_name(use.label):
        secret = unexplained or set(values)
        if filled and not values and not _is_file(filled):
            found |= dict.fromkeys(_with_and_without_scheme(filled), UNNAMED)
    elif use.kind == "field" and not _SETTING.search(_words(use.label)):
        secret = {name for name in unexplained if not re.search(r"\s|://|^/.*/|@.*\.", values[name].strip())}
        secret = {name for name in secret if not is_common(values[name].strip())}
    else:
        secret = set()
    for name, value in values.items():
        found |= in_variable(name, value, is_secret=name in secret)
    return found


def is_common(value: str) -> bool:
    """Whether ordinary data could well hold it: it is short, a word, or a smallish number."""
    return len(value) < 7 or bool(re.fullmatch(r"[A-Za-z][a-z]{,12}|[A-Z]{,13}|[\d.-]{,11}", value))


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """The credentials inside an address or a connection string, each with what it is called there."""
    for web, user, password in _LOGIN.findall(text):
        if password or (web and user):  # a web address may give its token as the user
            yield "password", unquote(password or user)
            yield "password", b64encode(os.fsencode(unquote(f"{user}:{password}"))).decode()
    for name, value in _PARAMETER.findall(text):
        if is_secret_name(name) or name.lower() == "pwd":
            yield name, unquote_plus(value)
            yield name, value


def _with_and_without_scheme(value: str) -> list[str]:
    return [value, *(match.groups() if (match := _SCHEME.fullmatch(value)) else ())]


def _is_file(value: str) -> bool:
    """As GOOGLE_APPLICATION_CREDENTIALS is. A key in base64 may begin with a slash too."""
    return Path(value).is_absolute() and os.path.exists(value)  # noqa: PTH110 - it never raises


def _words(name: str) -> str:
    return "_".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).upper()

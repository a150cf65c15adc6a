"""Credentials are read when they are used, masked in what tools send back, and a mask is never sent."""

import json
import os
import re
import threading
from base64 import b64encode
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from io import StringIO
from pathlib import Path
from urllib.parse import quote, quote_plus

from remit.errors import Refused
from remit.model.base import Json
from remit.tools.credentials import REFERENCE, Use, in_use, in_variable, is_common

_URL_PASSWORD = re.compile(r"(://[^/\s:@]{0,256}:)([^/\s]{1,1024})@")
_MASKED_ANYWHERE = re.compile(r"://[^/\s:@]{0,256}:\*\*\*@|\[(access|refresh) token\]")  # whichever worker masked it
_MASK_BEGINS = re.compile(r"\$\{|\[[a-z]")  # much quicker to rule out than to work out the masks
_LABEL = r"(?i:bearer |(?:api.?key|token|secret|password|passwd|authorization)[\"']?\s?[:=]\s?[\"']?)"
_IS_LABEL = re.compile(_LABEL + "$")
_SHORTEST = 4  # masking `1` or `eu` would protect nothing
_SHORTEST_ENCODED = 10  # fewer letters of base64 would turn up by chance
_MOST_REMEMBERED = 32  # of one client's tokens, since a worker renews them for months

_uses: set[Use] = set()
_env_files: deque[Path] = deque(maxlen=16)  # of the latest projects
_remembered: dict[tuple[str, str], list[str]] = {}  # by kind and owner, oldest first
_lock = threading.Lock()


def expand(template: str) -> str:
    """Fill in each `${NAME}`. A missing one is `Refused`, since nothing can have been sent."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise Refused(f"the environment variable {match[1]} is not set")
        return os.environ[match[1]]

    return REFERENCE.sub(value, template)


def hide(secret: str, kind: str, *, of: str) -> None:
    """Mask a secret that need not be in the environment, such as a fetched token."""
    with _lock:
        older = [each for each in _remembered.get((kind, of), ()) if each != secret]
        _remembered[kind, of] = [*older, secret][-_MOST_REMEMBERED:]


def hide_used(uses: Iterable[Use]) -> None:
    """Mask the credentials among these values of remit.yaml, whatever their variables are called."""
    with _lock:
        _uses.update(uses)


def hide_env_files(folders: Iterable[Path]) -> None:
    """Mask the credentials in each folder's `.env`, which a Python tool may read for itself."""
    with _lock:
        _env_files.extend({(folder / ".env").absolute() for folder in folders})


def scrub(text: str) -> str:
    """For an error or a log. Being no data, it loses a common value too, and any password in a URL."""
    return _URL_PASSWORD.sub(r"\1***@", _masks().in_text(text, label=r"(?<![\w{])"))


def scrub_result(result: Json) -> Json:
    masks = _masks()

    def walk(value: Json, name: str = "") -> Json:
        if isinstance(value, dict):
            return {walk(key): walk(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [walk(item) for item in value]
        return masks.in_field(name, value) if isinstance(value, str) else value

    return walk(result) if masks.may_apply(result) else result


def mask_in(value: Json) -> str | None:
    """A mask that the value holds, at any depth."""
    text = json.dumps(value, ensure_ascii=False)
    if found := _MASKED_ANYWHERE.search(text):
        return found[0]
    return next((mask for mask in _masks().shown if mask in text), None) if _MASK_BEGINS.search(text) else None


def refuse_masks(args: Mapping[str, Json]) -> None:
    if mask_in(args):
        name, mask = next((name, mask) for name, value in args.items() if (mask := mask_in([name, value])))
        raise Refused(f"it was not sent: {holds_mask(f'`{name}`', mask)}")


def holds_mask(what: str, mask: str) -> str:
    return f"{what} holds {mask}, which stands for a credential that Remit hid; let the tool read that for itself"


class _Masks:
    """A common value, such as the password `postgres`, is masked in a result only where it is labelled as one."""

    def __init__(self, secrets: Mapping[str, str]) -> None:
        secrets = {secret: mask for secret, mask in secrets.items() if len(secret) >= _SHORTEST}
        secrets = {secret: mask for secret, mask in secrets.items() if secret.lower() not in ("true", "false", "none")}
        self.shown = sorted(set(secrets.values()))
        self._labelled = {secret: mask for secret, mask in secrets.items() if is_common(secret)}
        self._anywhere = {
            spelling: mask
            for secret, mask in secrets.items()
            if not is_common(secret)
            for spelling in _spellings(secret)
        }
        self._in_json = [json.dumps(secret)[1:-1] for secret in (*self._anywhere, *self._labelled)]

    def may_apply(self, value: Json) -> bool:
        """Much quicker than a walk through a large result."""
        text = json.dumps(value) if self._in_json else ""
        return any(secret in text for secret in self._in_json)

    def in_field(self, name: str, text: str) -> str:
        return self._labelled[text] if text in self._labelled and _IS_LABEL.search(f"{name}=") else self.in_text(text)

    def in_text(self, text: str, label: str = _LABEL) -> str:
        if present := _among(self._anywhere, text):
            text = re.sub(present, lambda match: self._anywhere[match[0]], text)
        if present := _among(self._labelled, text):
            pattern = rf"({label}|://[^/\s:@]{{0,256}}:)({present})(?![\w}}])"
            text = re.sub(pattern, lambda match: match[1] + self._labelled[match[2]], text)
        return text


def _masks() -> _Masks:
    with _lock:
        uses, files = frozenset(_uses), sorted(set(_env_files))
        fetched = tuple((secret, f"[{kind}]") for (kind, _), secrets in _remembered.items() for secret in secrets)
    written = tuple(pair for file in files for pair in _read_env_file(file))
    return _masks_for(tuple(os.environ.items()), written, uses, fetched)


Pairs = tuple[tuple[str, str], ...]


@lru_cache(maxsize=1)
def _masks_for(environment: Pairs, written: Pairs, uses: frozenset[Use], fetched: Pairs) -> _Masks:
    secrets: dict[str, str] = {}
    for use in sorted(uses):
        secrets |= in_use(use, dict(environment))
    secrets |= dict(fetched)
    for name, value in (*written, *environment):
        secrets |= in_variable(name, value)
    return _Masks(secrets)


def _read_env_file(file: Path) -> Pairs:
    try:
        return _parse_env_file(file.read_bytes()) if file.is_file() else ()
    except OSError:  # then no tool can read it either
        return ()


@lru_cache(maxsize=8)
def _parse_env_file(content: bytes) -> Pairs:
    from dotenv.parser import parse_stream

    # Decoded as the environment is, so that both give the same text for the same bytes.
    bindings = parse_stream(StringIO(os.fsdecode(content)))
    return tuple((each.key, each.value) for each in bindings if each.key and each.value)


def _spellings(secret: str) -> Iterator[str]:
    raw = os.fsencode(secret)
    yield from (secret, quote(raw, safe=""), quote(raw), quote_plus(raw))
    yield from (json.dumps(secret)[1:-1], repr(secret)[1:-1])
    # In base64, as in a Basic header. The letters depend on what comes before it, in three ways.
    for skipped in range(3) if len(raw) >= _SHORTEST_ENCODED else ():
        whole = raw[skipped:][: (len(raw) - skipped) // 3 * 3]
        yield b64encode(whole).decode()


def _among(secrets: Iterable[str], text: str) -> str:
    """A pattern for those that are in the text, longest first."""
    return "|".join(map(re.escape, sorted((secret for secret in secrets if secret in text), key=len, reverse=True)))

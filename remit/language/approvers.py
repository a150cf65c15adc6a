"""Roles, as sentences name them."""

import re
from collections.abc import Iterable

from remit.language.mistakes import Mistake, quote, suggest
from remit.language.words import count, form, key
from remit.model.contract import Approver
from remit.model.settings import Settings

SEVERAL = form(r"(\S+) of (.+)")


def find_role(text: str, settings: Settings) -> str | None:
    if text in settings.roles:
        return text
    spellings = {key(role): role for role in settings.roles}
    return spellings.get(key(text)) or spellings.get(key(text).removeprefix("the "))


def role_pattern(roles: Iterable[str]) -> str:
    """Finds a mention of any of them in lower-case text, singular or plural. A role named `IT` needs more than `it`."""
    spellings = ["[ _-]".join(map(re.escape, re.split("[ _-]", key(role).removesuffix("s")))) for role in sorted(roles)]
    after_asking = r"(?:(?<=ask )|(?<=from )|(?<=by )|(?<=with )|(?<=of ))it"
    return "(?:" + ("|".join(after_asking if name == "it" else name for name in spellings) or "(?!)") + ")s?"


def role_named(text: str, settings: Settings) -> str:
    if role := find_role(text, settings):
        return role
    help = suggest(text, settings.roles, "add it under `roles:` in remit.yaml")
    raise Mistake("unknown-role", f"there is no role {quote(text)}", help)


def approver(text: str, settings: Settings) -> Approver:
    """From `ROLE` or `N of ROLE`."""
    several = None if find_role(text, settings) else SEVERAL.fullmatch(text)
    if not several or not (several[1][0].isdigit() or find_role(several[2], settings)):
        return Approver(role=role_named(text, settings))
    return Approver(count=count(several[1]), role=role_named(several[2], settings))

"""Roles, as sentences name them."""

import re
from collections.abc import Iterable

from remit.language.mistakes import Mistake, closest, quote, suggest
from remit.language.words import COUNTS, count, form, key
from remit.model.contract import Approver
from remit.model.settings import Settings

SEVERAL = form(r"(\S+) of (.+)")
BETWEEN = re.compile(r",? and |, ", re.IGNORECASE)
MOST_PEOPLE = 50
LONGEST_NAMING = 300  # characters


def spelling(name: str) -> str:
    """The same for every way in which a sentence can name one of `people:`."""
    return key(name).removeprefix("the ")


def find_role(text: str, settings: Settings) -> str | None:
    """Under `roles:` or `people:`."""
    if text in settings.roles:
        return text
    spellings = {spelling(name): name for name in settings.people} | {key(role): role for role in settings.roles}
    return spellings.get(key(text)) or spellings.get(spelling(text))


def find_seats(text: str, settings: Settings) -> tuple[str, ...]:
    """A role for each person that `ROLE`, `N of ROLE` or `ROLE and ROLE` asks. Empty if it is not of those forms."""
    if role := find_role(text, settings):
        return (role,)
    if len(text) > LONGEST_NAMING:
        return ()
    # A role's own name may have `and` in it, so the longest that is one is taken first.
    text = re.sub(r"(?i)^both (?=.* and )", "", text)
    for end, start in reversed([*(found.span() for found in BETWEEN.finditer(text)), (len(text), None)]):
        if first := _seats(text[:end], settings):
            rest = () if start is None else find_seats(text[start:], settings)
            return (*first, *rest) if rest or start is None else ()
    return ()


def _seats(text: str, settings: Settings) -> tuple[str, ...]:
    if role := find_role(text, settings):
        return (role,)
    several = SEVERAL.fullmatch(text)
    if not several or not (several[1].isdigit() or several[1].casefold() in COUNTS):
        return ()
    is_misspelt = closest(key(several[2]).removeprefix("the "), settings.roles, 0.8) and " " not in several[2]
    if not (role := asked_for(several[2], settings) if is_misspelt else find_role(several[2], settings)):
        return ()
    if (people := count(several[1])) > MOST_PEOPLE:
        raise Mistake("too-large", f"a step asks at most {MOST_PEOPLE} of a role", "ask fewer")
    return (role,) * people


def role_pattern(roles: Iterable[str]) -> str:
    """Finds a mention of any of them in lower-case text, singular or plural. A role named `IT` needs more than `it`."""
    spellings = ["[ _-]".join(map(re.escape, re.split("[ _-]", key(role).removesuffix("s")))) for role in sorted(roles)]
    after_asking = r"(?:(?<=ask )|(?<=from )|(?<=by )|(?<=with )|(?<=of ))it"
    return "(?:" + ("|".join(after_asking if name == "it" else name for name in spellings) or "(?!)") + ")s?"


def asked_for(text: str, settings: Settings) -> str:
    """A role, or one of `people:`."""
    if role := find_role(text, settings):
        return role
    help = suggest(text, settings.askable, "add it under `roles:` in remit.yaml")
    raise Mistake("unknown-role", f"there is no role {quote(text)}", help)


def role_named(text: str, settings: Settings) -> str:
    """One whose members are known outside any run."""
    if (role := asked_for(text, settings)) in settings.people:
        message = f"only a run's facts say who is {quote(role)}, and this is needed outside any run"
        raise Mistake("needs-role", message, "name a role from `roles:`; to limit who starts a run, test `principal`")
    return role


def approver(text: str, settings: Settings) -> Approver:
    """From `ROLE` or `N of ROLE`."""
    several = None if find_role(text, settings) else SEVERAL.fullmatch(text)
    if not several or not (several[1][0].isdigit() or find_role(several[2], settings)):
        return Approver(role=asked_for(text, settings))
    return Approver(count=count(several[1]), role=asked_for(several[2], settings))

"""Characters that can't be seen. Whatever shows other people's text spells them out, so that they hide nothing."""

import re
import unicodedata

# Letters and marks that Unicode says to draw as nothing, and the blank Braille cell.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0000-\U000e0fff]")
_UNUSUAL = re.compile("[^\t\n -~]")


def visible(text: object) -> str:
    """Spells out controls, formatting and direction marks, odd spaces, and what is unassigned or drawn as nothing."""
    return _UNUSUAL.sub(lambda found: found[0] if _shows(found) else ascii(found[0])[1:-1], str(text))


def one_line(text: object) -> str:
    return visible(text).replace("\n", "\\n").replace("\t", " ")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _shows(found: re.Match[str]) -> bool:
    character, text, at = found[0], found.string, found.start()
    before, after = text[max(at - 1, 0) : at], text[at + 1 : at + 2]
    if character == "\ufe0f":  # it draws the symbol before it as an emoji
        return _is_symbol(before)
    if character == "\u200d" and (before == "\ufe0f" or _is_symbol(before)) and _is_symbol(after):
        return True  # it joins two emoji into one
    return character.isprintable() and not _BLANK.match(character)


def _is_symbol(character: str) -> bool:
    return not character.isascii() and unicodedata.category(character) in ("So", "Sk")

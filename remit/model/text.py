"""Characters that can't be seen. Whatever shows other people's text spells them out, so that they hide nothing."""

import re

# Control characters other than tab and newline, those that reorder a line or take no room, and those that XML lacks.
INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff"
    "\U000e0000-\U000e007f]"
)


def visible(text: object) -> str:
    return INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def one_line(text: object) -> str:
    return visible(text).replace("\n", "\\n").replace("\t", " ")

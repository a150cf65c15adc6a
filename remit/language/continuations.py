"""Keeping a bullet whole when a blank line or a comment comes before the rest of it."""

import re
from collections.abc import Collection, Sequence

from markdown_it.token import Token

from remit.language.words import any_of, form

JOINING = any_of(
    "and, or, but, with, without, when, where, until, unless, except, if, per, across, provided, as long as, up to, "
    "at most, for each"
)
DANGLING = form(rf"(?:[,(=&|]|\b(?:{JOINING}|{any_of('a, an, the, to, of, from, by, in, for, not, than, ask')}))$")
# The endings of Remit's own sentences, which mean nothing alone.
ENDING = form(
    r"with(?:out)? (?:approval|confirmation)\b|per (?:\d+ )?(?:second|minute|hour|day|week|month)|across all runs"
    r"|for each \S+(?:\.?$|, (?:per|across) )|\( ?judged by |\S+ at a time\.?$|\S+ \w+ apart\.?$|asked when needed"
    r"|optional\.?$|default \S+$|with \S+ ?= ?\S"
)
FRAGMENT = form(rf"{JOINING}\b[^,.]*(?:[.,][0-9][^,.]*)*(?:\.|$|, with(?:out)? )")
MARKS = "*_ \t\u00a0"


def join_continuations(tokens: Sequence[Token], lines: Sequence[str], comments: Collection[int]) -> None:
    """Moves the text of each paragraph that carries a bullet on into that bullet. `comments` are lines of only that."""
    bullet: Token | None = None
    above, end = "", 0
    for index, token in enumerate(tokens):
        if token.type in ("heading_open", "fence"):
            bullet = None
        if token.type != "inline" or not token.map:
            continue
        start, text = token.map[0], token.content
        indented = lines[start].startswith((" ", "\t", ">"))
        wrapped = indented and all(line in comments for line in range(end, start))
        if index > 1 and tokens[index - 2].type == "list_item_open":
            bullet = token
        elif bullet and _carries_on(above, text, indented=indented, wrapped=wrapped):
            bullet.content += "\n" * (start - end + 1) + text
            token.content = ""
        else:
            bullet = None
        above, end = text, token.map[1]


def _carries_on(above: str, text: str, *, indented: bool, wrapped: bool) -> bool:
    in_code = above.count("`") % 2 == 1
    above, text = above.rstrip(MARKS)[-20:], " ".join(re.sub(r"[*_]", "", text[:400]).split())
    finished = above.endswith((".", "!", "?"))
    if ENDING.match(text) or text.startswith((",", ";")):
        return True
    if finished:
        return bool(re.match(rf"{JOINING}\b", text) if indented else None) or (
            (indented or text[:1].islower()) and bool(FRAGMENT.match(text))
        )
    begins_sentence = text[:1].isupper() and not FRAGMENT.match(text)
    return (
        wrapped or in_code or bool(DANGLING.search(above)) or (not begins_sentence and (indented or text[:1].isalpha()))
    )

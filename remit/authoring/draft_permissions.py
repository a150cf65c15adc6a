"""A spec's text, with other permissions in place of those that it has."""

import re
from collections.abc import Collection, Sequence

from remit.language.document import CODE_OR_COMMENT, FENCE, FRONT_MATTER, LIST_ITEM, STEPS, read_document
from remit.language.mistakes import Report

LABEL = "Permissions"
COMMENT = "\0"  # stands for each character of one
OLD_NOTE = re.compile(r"\n*<!--\nDrafted from .*?-->\n*", re.DOTALL)


def with_permissions(text: str, *, without: Collection[int], permissions: Sequence[str], note: Sequence[str]) -> str:
    """`without` has the line at which each bullet to be removed begins."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).rstrip() + "\n"
    document, lines = read_document(text, "", Report()), re.findall(".*\n", text)
    bare = CODE_OR_COMMENT.sub(_unless_comment, text).split("\n")
    starts = {*document.headings.values(), *(paragraph.place.line for _, paragraph in document.prose)}
    for first in without:
        for index in range(first - 1, len(lines)):
            if index >= first and (LIST_ITEM.match(bare[index]) or index + 1 in starts or FENCE.fullmatch(bare[index])):
                break
            if bare[index].replace(COMMENT, "").strip():  # only its comments stay
                kept = "".join(char for char, mark in zip(lines[index], bare[index], strict=False) if mark == COMMENT)
                lines[index] = kept and kept + "\n"
    bullets = "".join(f"- {permission}\n" for permission in permissions)
    if label := document.headings.get(LABEL):
        lines[label - 1] += bullets
    else:
        lines.append(f"\n## {STEPS}\n" * (STEPS not in document.headings) + f"\n{LABEL}:\n{bullets}")
    text = OLD_NOTE.sub("\n\n", "".join(lines))
    start = front.end() + 1 if (front := FRONT_MATTER.match(text)) else 0
    comment = "\n".join(["<!--", *(line.replace("--", "- -") for line in note), "-->"])
    return "\n\n".join(filter(None, [text[:start].rstrip(), comment, text[start:].strip()])) + "\n"


def _unless_comment(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("`") else re.sub(".", COMMENT, found[0])

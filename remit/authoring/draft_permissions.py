"""A spec's text, with other permissions in place of those that it has."""

import re
from collections.abc import Collection, Sequence

from remit.language.document import FRONT_MATTER, LIST_ITEM, STEPS, read_document
from remit.language.mistakes import Report

LABEL = "Permissions"
OLD_NOTE = re.compile(r"\n*<!--\nA draft from .*?-->\n*", re.DOTALL)


def with_permissions(text: str, *, without: Collection[int], permissions: Sequence[str], note: Sequence[str]) -> str:
    """`without` has the line at which each bullet to be removed begins."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).rstrip() + "\n"
    document, lines = read_document(text, "", Report()), text.splitlines(keepends=True)
    for first in without:
        lines[first - 1] = ""
        for index in range(first, len(lines)):
            if not lines[index].strip() or LIST_ITEM.match(lines[index]) or index + 1 in document.headings.values():
                break
            lines[index] = ""
    bullets = "".join(f"- {permission}\n" for permission in permissions)
    if label := document.headings.get(LABEL):
        lines[label - 1] += bullets
    else:
        lines.append(f"\n## {STEPS}\n" * (STEPS not in document.headings) + f"\n{LABEL}:\n{bullets}")
    text = OLD_NOTE.sub("\n\n", "".join(lines))
    start = front.end() + 1 if (front := FRONT_MATTER.match(text)) else 0
    comment = "\n".join(["<!--", *(line.replace("--", "- -") for line in note), "-->"])
    return "\n\n".join(filter(None, [text[:start].rstrip(), comment, text[start:].strip()])) + "\n"

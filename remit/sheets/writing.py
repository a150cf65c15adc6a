"""Writing a CSV in which no cell is a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return out.getvalue()


def _inert(value: object) -> object:
    risky = isinstance(value, str) and (value.lstrip().startswith(FORMULA_STARTS) or value[:1].isspace())
    return f"'{value}" if risky else value

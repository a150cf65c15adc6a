"""Finding the table in a CSV: its separator, and its header among any title above it."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from remit.errors import UsageError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows
MOST_ROWS = 10_000


class Row(NamedTuple):
    line: int  # on which it begins
    cells: list[str]


class Table(NamedTuple):
    separator: str
    header: Row
    rows: list[Row]  # without the empty ones


def heading_key(text: str) -> str:
    """`Invoice ID`, `invoice-id` and `invoiceId` are all `invoice_id`."""
    return re.sub(r"[\W_]", "", text).casefold()


def read_table(text: str, file: str, names: Collection[str]) -> Table:
    """The header is the first of the rows that has the most of these names."""
    keys, best = set(map(heading_key, names)), (0, 0)
    found: tuple[str, Row] | None = None
    for separator in SEPARATORS:
        for row in islice(_rows(text, file, separator, strict=False), HEADER_WITHIN):
            if (score := (len(keys & set(map(heading_key, row.cells))), -row.line)) > best:
                best, found = score, (separator, row)
    if found is None:
        help = f"give each column one of these headings: {', '.join(names)}" if names else "the spec has no inputs"
        raise UsageError(f"{file} has no header that names an input", help=help)
    separator, header = found
    below = (row for row in _rows(text, file, separator, strict=True, after=header.line) if any(row.cells))
    if len(rows := list(islice(below, MOST_ROWS + 1))) > MOST_ROWS:
        raise UsageError(f"{file} has more than {MOST_ROWS:,} rows", help="split it, and give each part its own `--id`")
    return Table(separator, header, rows)


def _rows(text: str, file: str, separator: str, *, strict: bool, after: int = 0) -> Iterator[Row]:
    """`after` is the line on which the header begins."""
    skipped = max(after - 1, 0)
    lines = islice(io.StringIO(text, newline=""), skipped, None)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), skipped + 1
    try:
        for cells in reader:
            if line > after:
                yield Row(line, [cell.strip().replace("\r\n", "\n").replace("\u00a0", " ") for cell in cells])
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        if strict:
            help = "look for a quote that is not closed, or save the file again from its spreadsheet"
            raise UsageError(f"{file}:{line}: this row can't be read: {error}", help=help) from None

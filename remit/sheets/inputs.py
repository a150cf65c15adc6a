"""A CSV's rows as the inputs of runs. One bad row refuses the whole file."""

import re
from calendar import month_abbr, month_name
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate, islice
from typing import NamedTuple

from remit.errors import UsageError
from remit.gate.inputs import parse_inputs, parse_values
from remit.model.base import Json, JsonObject
from remit.model.contract import Contract, Input
from remit.model.typed_text import Ambiguous
from remit.sheets import cells
from remit.sheets.table import Row, Table, heading_key, read_table

MOST_PROBLEMS = 20
IS_TOTAL = "this row looks like a total; remove it"
TOTAL = re.compile(
    r"\b(?:grand |sub-?|sous-|zwischen)?"
    r"(?:tota+l[es]?|sum(?:me|ma|a)?|som(?:me|ma|a)|gesamt\w*|balance|razem|合計|合计)\b:?",
    re.IGNORECASE,
)
# Unlike `Total Energies`, these name nobody.
TOTAL_LABEL = re.compile(
    rf"{TOTAL.pattern}(?:[ :(),-]+(?:for|of|in|due|amount|payable|paid|net|gross|invoices|to pay"
    r"|q[1-4]|\d+|[$€£]|(?-i:[A-Z]{3})"
    rf"|{'|'.join(month_name[1:])}|{'|'.join(month_abbr[1:])})){{0,4}}[ :).]*",
    re.IGNORECASE,
)
HALF_A_CENT = Decimal("0.005")
DOTTED_DAY = re.compile(r"\d\d?\.\d\d?\.\d{4}")


class Sheet(NamedTuple):
    rows: dict[int, JsonObject]  # by line
    given: set[str]  # the inputs that have a column, or are the same for all
    unused: list[str]  # the headings that name no input


def read_sheet(text: str, file: str, contract: Contract, fixed: Mapping[str, Json]) -> Sheet:
    """`fixed` has the inputs that are the same for every row."""
    parse_inputs(contract, fixed, partial=True)
    table = read_table(text, file, [one.name for one in contract.inputs])
    columns = _columns(table.header, file, contract, fixed)
    reader = _Reader(table, columns, contract, fixed)
    rows = {row.line: reader.inputs(row) for row in table.rows}
    if problems := [f"{file}:{problem}" for problem in reader.problems]:
        more = [f"and {len(problems) - MOST_PROBLEMS:,} more"] * (len(problems) > MOST_PROBLEMS)
        rest = "\n".join(["nothing was started; correct the file, and run it again", *problems[1:MOST_PROBLEMS], *more])
        raise UsageError(problems[0], help=rest)
    if not rows:
        raise UsageError(f"{file} has no rows below its header, on line {table.header.line}")
    unused = [heading for at, heading in enumerate(table.header.cells) if heading and at not in columns]
    return Sheet(rows, {*fixed, *(one.name for one in columns.values())}, unused)


def _columns(header: Row, file: str, contract: Contract, fixed: Mapping[str, Json]) -> dict[int, Input]:
    place = f"{file}:{header.line}"
    columns: dict[int, Input] = {}
    for one in contract.inputs:
        found = [at for at, heading in enumerate(header.cells) if heading_key(heading) == heading_key(one.name)]
        if len(found) > 1 or (found and (one.name in fixed or found[0] in columns)):
            raise UsageError(f"{place}: the input `{one.name}` is given twice", help="give it one column, or one `-i`")
        columns |= dict.fromkeys(found, one)
    absent = [one for one in contract.inputs if one not in columns.values() and one.name not in fixed]
    others = [heading[:80] for at, heading in enumerate(header.cells) if heading and at not in columns]
    # An input that may be left out could be meant by a heading that Remit does not know.
    for one in (one for one in absent if one.presence == "required" or others):
        unknown = f", and no input is named `{'`, `'.join(others[:10])}`" if others else ""
        help = (
            f"give a column that heading, even if it stays empty; or give all rows one value with -i {one.name}=VALUE"
        )
        raise UsageError(f"{place}: no column is named `{one.name}`{unknown}", help=help)
    return columns


class _Reader:
    def __init__(self, table: Table, columns: dict[int, Input], contract: Contract, fixed: Mapping[str, Json]) -> None:
        self._table, self._columns, self._contract = table, columns, contract
        self._fixed = dict(fixed)
        self.problems: list[str] = []
        self._readings = {at: dict(self._read_column(at, one)) for at, one in columns.items()}
        self._conventions = {at: cells.convention_of(found.values()) for at, found in self._readings.items()}
        self._currencies: dict[int, str] = {}
        # Where a comma marks decimals, spreadsheets mostly part cells with something else.
        readings = (found for column in self._readings.values() for found in column.items())
        is_foreign = any(DOTTED_DAY.match(text) or found.keys() == {cells.COMMA} for text, found in readings)
        self._is_english = table.separator == "," and not is_foreign
        self._above: list[JsonObject] = []

    def inputs(self, row: Row) -> JsonObject:
        header, given = self._table.header.cells, dict(self._fixed)
        if flaw := self._flaw(row):
            self.problems.append(f"{row.line}: {flaw}")
            return {}
        before = len(self.problems)
        for at, one in self._columns.items():
            try:
                given[one.name] = self._value(at, one, _cell(row, at))
                found = parse_values(self._contract, [one], {one.name: given[one.name]}, "input")[1]
            except Ambiguous as error:
                found = [f"`{_cell(row, at)[:80]}` can't be relied on: {error}"]
            self.problems += [f"{row.line}: column {at + 1} ({header[at][:80]}): {problem}" for problem in found]
        inputs = parse_inputs(self._contract, given) if len(self.problems) == before else {}
        if any(map(TOTAL.search, row.cells)) and self._adds_up(inputs):
            self.problems.append(f"{row.line}: {IS_TOTAL}")
        else:
            self._above.append(inputs)
        return inputs

    def _adds_up(self, inputs: JsonObject) -> bool:
        """Whether one of its numbers is the sum of those just above it, perhaps rounded."""
        for name in (one.name for one in self._columns.values() if type(inputs.get(one.name)) in (int, float)):
            above = (Decimal(str(row.get(name) or 0)) for row in reversed(self._above))
            sums = islice(accumulate(above), int(len(self._above) > 1), None)
            if any(abs(total - Decimal(str(inputs[name]))) <= HALF_A_CENT for total in sums):
                return True
        return False

    def _flaw(self, row: Row) -> str | None:
        header = self._table.header.cells
        if stray := next(
            (at + 1 for at, cell in enumerate(row.cells) if cell and not _cell(self._table.header, at)), 0
        ):
            return (
                f"column {stray} has no heading; if `{self._table.separator}` is inside a value, put quotes around it"
            )
        if all(heading_key(_cell(row, at)) == heading_key(header[at]) for at in self._columns):
            return "this row repeats the header; remove it"
        if TOTAL_LABEL.fullmatch(next(filter(None, row.cells))):
            return IS_TOTAL
        return None

    def _read_column(self, at: int, one: Input) -> Iterator[tuple[str, cells.Readings]]:
        for text in {_cell(row, at) for row in self._table.rows}:
            with suppress(Ambiguous):  # it is named when its row is read
                yield text, _readings(text, one)

    def _value(self, at: int, one: Input, text: str) -> str | None:
        """As it would be typed after `-i`."""
        if cells.SPREADSHEET_ERROR.fullmatch(text):
            raise Ambiguous("it is a spreadsheet's error; correct the cell")
        if cells.SHORTENED.fullmatch(text):
            raise Ambiguous(
                "a spreadsheet has shortened a long number; format the column as text, and fill it in again"
            )
        if not (readings := self._readings[at].get(text) or _readings(text, one)):
            return text or None
        convention = self._conventions[at]
        if one.type.kind in ("date", "time"):
            value = cells.chosen(readings, convention)
            return value.removesuffix("T00:00:00") if one.type.kind == "date" else value
        if (sign := re.search(cells.CURRENCY, text)) and self._currencies.setdefault(at, sign[0]) != sign[0]:
            raise Ambiguous(f"an earlier row is in {self._currencies[at]}")
        if convention is None and self._is_english and not (sign and re.search(r"\.\d{3}", text)):
            convention = cells.POINT
        return cells.chosen(readings, convention)


def _readings(text: str, one: Input) -> cells.Readings:
    if one.type.kind in ("date", "time"):
        return cells.time_readings(text)
    return cells.number_readings(text) if one.type.kind in ("number", "integer") else {}


def _cell(row: Row, at: int) -> str:
    return row.cells[at] if at < len(row.cells) else ""

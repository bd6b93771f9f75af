"""CSV and xlsx: find the header, then read one entry a row."""

import csv
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO, StringIO
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.files.contents import Palace, Record, check_count, listed, refusal
from characters.files.names import by_field, field_named, unknown_labels
from characters.files.values import question_and_answer_advice, text

DELIMITERS = ",\t;|，；"
# How many filled rows may stand above the header.
HEADER_DEPTH = 30
WIDEST_SHEET = 100
# Formatting alone can stretch a sheet to Excel's last row.
MOST_ROWS = 1_100_000
MOST_MERGED_CELLS = 200_000

# Filled rows, by the number that the designer's program shows.
Rows = dict[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    name: str = ""

    def place(self, number: int) -> str:
        row = _("Row %(number)d") % {"number": number}
        return f"{self.name}, {row}" if self.name else row


def read_csv(content: str) -> list[Palace]:
    delimiter = max(DELIMITERS, key=lambda delimiter: _header_strength(content, delimiter))
    rows: Rows = {}
    number = 0
    try:
        for number, cells in enumerate(_csv_rows(content, delimiter, strict=True), 1):
            _keep(rows, number, cells)
    except csv.Error:
        why = _("a quotation mark is not closed or not doubled, or a cell is far too long.")
        raise refusal(f"{Sheet(rows).place(number + 1)}: {why}") from None
    return _palaces([Sheet(rows)])


def _csv_rows(content: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _header_strength(content: str, delimiter: str) -> int:
    with suppress(csv.Error):
        filled = filter(any, _csv_rows(content[:50_000], delimiter, strict=False))
        return max(map(_fields_named, islice(filled, HEADER_DEPTH)), default=0)
    return 0


def read_workbook(parts: dict[str, bytes]) -> list[Palace]:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of styles that openpyxl lacks
            sheets, hidden = _sheets(parts)
    except ValidationError:
        raise
    except Exception:  # openpyxl has no error of its own for a malformed file
        raise refusal(_("This xlsx file is damaged. Open it in a spreadsheet program and save it again.")) from None
    palaces = _palaces(sheets)
    if hidden:
        palaces[0].warnings.append(_("Hidden sheets were skipped: %(names)s.") % {"names": listed(hidden)})
    return palaces


def _sheets(parts: dict[str, bytes]) -> tuple[list[Sheet], list[str]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    # Packed again from what was measured, so that openpyxl cannot be led to unpack more.
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    worksheets = load_workbook(packed, read_only=True, data_only=True, keep_links=False).worksheets
    visible = [worksheet for worksheet in worksheets if worksheet.sheet_state == "visible"]
    sheets, rows_seen = [], 0
    for worksheet in visible:
        worksheet.reset_dimensions()
        rows: Rows = {}
        for number, cells in enumerate(worksheet.iter_rows(max_col=WIDEST_SHEET, values_only=True), 1):
            if (rows_seen := rows_seen + 1) > MOST_ROWS:
                raise refusal(_("The sheets have more than a million rows, counting empty ones."))
            if cells.count(None) < len(cells):
                _keep(rows, number, ["" if cell is None else unescape(text(cell)) for cell in cells])
        _spread_merged_cells(rows, parts[worksheet._worksheet_path])
        sheets.append(Sheet(rows, worksheet.title if len(visible) > 1 else ""))
    return sheets, [worksheet.title for worksheet in worksheets if worksheet not in visible]


def _spread_merged_cells(rows: Rows, xml: bytes) -> None:
    """A "yes" merged down the secret column is true of each row, though only the first holds it."""
    from openpyxl.utils import column_index_from_string

    merges = re.findall(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)""", xml)
    spans = [(column_index_from_string(letters.decode()) - 1, int(top), int(end)) for letters, top, end in merges]
    if sum(abs(end - top) for _column, top, end in spans) > MOST_MERGED_CELLS:
        raise refusal(_("Too many cells are merged."))
    for column, top, end in spans:
        if top in rows and column < WIDEST_SHEET:
            for number in filter(rows.__contains__, range(top + 1, end + 1)):
                rows[number][column] = rows[top][column]


def _keep(rows: Rows, number: int, cells: list[str]) -> None:
    if any(cell.strip() for cell in cells):
        rows[number] = cells
        check_count(len(rows) - HEADER_DEPTH)


def _fields_named(cells: Iterable[str]) -> int:
    """How many fields a row names, if it can be a header at all."""
    fields = {field_named(cell) for cell in islice(cells, WIDEST_SHEET)} - {None}
    return len(fields) if "content" in fields or {"question", "answer"} <= fields else 0


def _palaces(sheets: list[Sheet]) -> list[Palace]:
    palaces: dict[tuple[str, str], Palace] = {}
    notes: list[str] = []
    read = []
    for sheet in sheets:
        top = max(islice(sheet.rows, HEADER_DEPTH), key=lambda n: _fields_named(sheet.rows[n]), default=None)
        if top is None or not _fields_named(sheet.rows[top]):
            notes += [_("Sheet “%(name)s” has no content column, and was skipped.") % {"name": sheet.name}] * bool(top)
            continue
        read.append(sheet.name)
        notes += unknown_labels(sheet.rows[top])
        owner = ("", "")
        for record in _records(sheet, top):
            # The character is often named in her first row only.
            external_id, name = (record.values.pop(field, "").strip() for field in ("character_id", "character_name"))
            if external_id or name:
                owner = (external_id, name)
            key = (owner[0], "") if owner[0] else owner
            palaces.setdefault(key, Palace(*owner)).records.append(record)
    if not read:
        raise refusal(
            _("No header was found. A table needs a column called content or 内容; or give palace JSON or a card.")
        )
    if len(read) > 1:
        notes.append(_("Entries were read from several sheets: %(names)s.") % {"names": listed(read)})
    found = list(palaces.values()) or [Palace()]
    found[0].warnings += notes
    return found


def _records(sheet: Sheet, top: int) -> Iterator[Record]:
    header = sheet.rows[top][:WIDEST_SHEET]
    if "content" not in by_field(zip(header, header, strict=True), sheet.place(top)):
        raise refusal(f"{sheet.place(top)}: {question_and_answer_advice()}")
    width = max(column for column, label in enumerate(header, 1) if label.strip())
    for number, cells in sheet.rows.items():
        if number <= top or cells == sheet.rows[top]:
            continue
        if any(cell.strip() for cell in cells[width:]):
            why = _("there are more cells than headers. Put quotation marks around text that holds the separator.")
            raise refusal(f"{sheet.place(number)}: {why}")
        values: dict[str, Any] = by_field(zip(header, cells + [""] * width, strict=False), sheet.place(number))
        # A row that holds only a running number is a blank row of a template.
        if any(value.strip() for field, value in values.items() if field != "id"):
            yield Record(sheet.place(number), values)

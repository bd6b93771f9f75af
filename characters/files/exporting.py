"""A palace as a file that imports back unchanged."""

import json
import re
from io import BytesIO
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from characters.editing import ENTRY_FIELDS
from characters.files.names import NAMES
from characters.files.values import tags
from characters.models import Character, Language

# Left out of the JSON while they say nothing, so that most files have only the familiar fields.
RARE_FIELDS = {"secret_threshold": None, "needs_rewrite": False}
COLUMN_WIDTHS = {"content": 70, "triggers": 32, "manifestation": 40}
# XML cannot carry these, so xlsx spells them _xHHHH_; text that looks like that spelling is escaped too.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def palace_json(character: Character) -> bytes:
    entries = [
        {name: value for name, value in row.items() if name not in RARE_FIELDS or value is not RARE_FIELDS[name]}
        for row in _rows(character)
    ]
    palace = {"character_id": character.external_id, "character_name": character.name, "memory_palace": entries}
    return json.dumps(palace, ensure_ascii=False, indent=2).encode() + b"\n"


def palace_workbook(character: Character) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("palace")
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)

    def cell(value: Any, font: Font | None = None) -> Any:
        made = WriteOnlyCell(sheet, _cell_value(value))
        made.alignment = wrapped
        if font:
            made.font = font
        if isinstance(made.value, str):
            # Text stays text, now and when it is edited: "=1+1" is no formula, and "007" no number.
            made.data_type, made.number_format = "s", "@"
        return made

    columns = [*ENTRY_FIELDS, "id", "character_id", "character_name"]
    for number, name in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = COLUMN_WIDTHS.get(name, 16)
    sheet.freeze_panes = "A2"
    sheet.append([cell(NAMES[name].split()[character.language == Language.CHINESE], bold) for name in columns])
    for row in _rows(character):
        sheet.append([cell(value) for value in (*row.values(), character.external_id, character.name)])
    book.save(saved := BytesIO())
    return saved.getvalue()


EXPORTS = {"json": palace_json, "xlsx": palace_workbook}
CONTENT_TYPES = {
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(character: Character, extension: str) -> HttpResponse:
    stem = re.sub(r"[^\w-]+", "-", character.external_id)
    disposition = content_disposition_header(as_attachment=True, filename=f"{stem}-palace.{extension}")
    return HttpResponse(
        EXPORTS[extension](character), CONTENT_TYPES[extension], headers={"Content-Disposition": disposition}
    )


def _rows(character: Character) -> list[dict[str, Any]]:
    stored = character.palace.order_by("pk").values_list(*ENTRY_FIELDS, "key")
    return [dict(zip((*ENTRY_FIELDS, "id"), row, strict=True)) for row in stored]


def _cell_value(value: Any) -> Any:
    if isinstance(value, list):
        plain = ", ".join(value)
        # A trigger that holds a separator survives only in a written-out list.
        is_safe = not value or (not plain.startswith("[") and tags(plain) == value)
        value = plain if is_safe else json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value) or None
    return value

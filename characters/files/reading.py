"""Tell a file's format from its bytes, whatever it is called, and read it."""

import json
import re
from contextlib import suppress
from typing import Any

import chardet
from django.utils.translation import gettext as _

from characters.files import containers
from characters.files.cards import CARD_FIELDS, read_card, read_lorebook
from characters.files.contents import LARGEST_FILE, MOST_CHARACTERS, Palace, Record, check_count, refusal, too_large
from characters.files.names import by_field, field_named, unknown_labels
from characters.files.tables import read_csv, read_workbook
from characters.files.values import text

# Each further one makes a short file likelier to be taken for the wrong one.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "big5hkscs", "cp1252"]
# Below this, a file has too little text to tell its encoding by, or is in another.
LEAST_CONFIDENCE = 0.02
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
# Plain English says nothing of the encoding, and would outweigh a few Chinese words.
_LONG_ASCII = re.compile(rb"(?<=[\t-~]{6})[\t-~]+(?=[\t-~]{6})")
# A table's title may start with a bracket too.
_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[\[\]{"]|$))')
# As copied from a chat with a language model.
_CODE_FENCE = re.compile(r"```\w*\r?\n(.*)```", re.DOTALL)


def read_file(data: bytes) -> list[Palace]:
    if len(data) > LARGEST_FILE:
        raise too_large()
    palaces = _read_any(data)
    check_count(sum(len(palace.records) for palace in palaces))
    if len(palaces) > MOST_CHARACTERS:
        raise refusal(_("The file has more than %(count)d characters. Split it.") % {"count": MOST_CHARACTERS})
    return palaces


def _read_any(data: bytes) -> list[Palace]:
    if data.startswith(containers.PNG_SIGNATURE):
        return _read_json(_decoded(containers.card_in_png(data)))
    if data.startswith(containers.ZIP_SIGNATURE):
        return _read_zip(data)
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise refusal(_("This is an old .xls file, or has a password. Save it as plain .xlsx or CSV."))
    content = _decoded(data)
    if fenced := _CODE_FENCE.fullmatch(content.strip()):
        content = fenced[1]
    if not content.strip():
        raise refusal(_("The file is empty."))
    return _read_json(content) if _JSON_START.match(content) else read_csv(content)


def _decoded(data: bytes) -> str:
    found = chardet.detect(_LONG_ASCII.sub(b"", data), include_encodings=ENCODINGS, no_match_encoding=None)
    if found["encoding"] and found["confidence"] >= LEAST_CONFIDENCE:
        with suppress(UnicodeDecodeError):
            return data.decode(found["encoding"]).lstrip("\ufeff")
    raise refusal(_("This is not an xlsx, PNG or CHARX file, nor text whose encoding can be told. Save it as UTF-8."))


def _read_zip(data: bytes) -> list[Palace]:
    with containers.opened_zip(data) as archive:
        names = archive.namelist()
        wanted = ["card.json"] if "card.json" in names else [name for name in names if name.endswith((".xml", ".rels"))]
        if "card.json" not in names and "xl/workbook.xml" not in names:
            raise refusal(_("This zip is neither an xlsx file nor a CHARX file with card.json at its root."))
        parts = containers.unpacked(archive, wanted)
    if "card.json" not in parts:
        return read_workbook(parts)
    palaces = _read_json(_decoded(parts["card.json"]))
    if len(names) > 1:
        palaces[0].warnings.append(_("The pictures and other assets in the CHARX file are not used."))
    return palaces


def _read_json(content: str) -> list[Palace]:
    try:
        document = json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        place = {"line": error.lineno, "column": error.colno, "why": error.msg}
        raise refusal(_("The JSON is broken at line %(line)d, column %(column)d: %(why)s.") % place) from None
    except (ValueError, RecursionError):
        raise refusal(_("The JSON is nested too deeply, or holds an endless number.")) from None
    if isinstance(document, dict) and isinstance(document.get("characters"), list):
        document = document["characters"]
    if not isinstance(document, list):
        return [_read_object(document)]
    if not any(map(_is_character, document[:MOST_CHARACTERS])):
        return [_read_entries(document, Palace())]
    return [_read_object(item) for item in document[: MOST_CHARACTERS + 1]]


def _is_character(item: Any) -> bool:
    return isinstance(item, dict) and ("memory_palace" in map(field_named, item) or _card_of(item) is not None)


def _card_of(document: dict[str, Any]) -> dict[str, Any] | None:
    """V2 and V3 keep the card under `data`, and often repeat it beside that for V1 readers."""
    for card in (document.get("data"), document):
        if not isinstance(card, dict) or {"entries", "content"} & card.keys():
            continue
        if "name" in card and (CARD_FIELDS & card.keys() or "spec" in document):
            return card
    return None


def _read_object(document: Any) -> Palace:
    if isinstance(document, dict):
        if "memory_palace" in map(field_named, document):
            return _read_palace(document)
        if card := _card_of(document):
            return read_card(card)
        for book in (document.get("data"), document):
            if isinstance(book, dict) and "entries" in book:
                return _read_book(book)
        if {"content", "question"} & set(map(field_named, document)):
            return _read_entries([document], Palace())
    raise refusal(_("This JSON is not a palace (it has no memory_palace), a character card or a lorebook."))


def _read_book(book: dict[str, Any]) -> Palace:
    """A palace's entries under the name `entries` are not lore: read as lore, their secrets would come out open."""
    entries = book["entries"]
    if isinstance(entries, list) and not any(
        isinstance(item, dict) and {"key", "keys"} & item.keys() for item in entries
    ):
        return _read_palace({"memory_palace" if name == "entries" else name: value for name, value in book.items()})
    return read_lorebook(book, Palace())


def _read_palace(document: dict[str, Any]) -> Palace:
    values = by_field(document.items(), "JSON")
    identity = []
    for field in ("character_id", "character_name"):
        value = values.get(field)
        if isinstance(value, dict | list | bool):
            raise refusal(_("%(field)s must be text or a number.") % {"field": field})
        identity.append("" if value is None else text(value))
    if not isinstance(values["memory_palace"], list):
        raise refusal(_("memory_palace must be a list of entries."))
    palace = Palace(identity[0], identity[1], warnings=unknown_labels(document))
    return _read_entries(values["memory_palace"], palace)


def _read_entries(entries: list[Any], palace: Palace) -> Palace:
    check_count(len(entries))
    for number, entry in enumerate(entries, 1):
        where = _("Entry %(number)d") % {"number": number}
        if not isinstance(entry, dict):
            raise refusal(f"{where}: {_('An entry must be an object with a content field.')}")
        palace.records.append(Record(where, by_field(entry.items(), where)))
    palace.warnings += unknown_labels(label for entry in entries for label in entry)
    return palace

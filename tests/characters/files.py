"""Small files of each format."""

import base64
import json
import struct
import zipfile
import zlib
from io import BytesIO

from openpyxl import Workbook

LORE = [
    {"keys": ["wrecker"], "content": "Wreckers lure ships onto the reef. {{char}} hates them.", "enabled": True},
    {"keys": [], "content": "I keep the light burning, {{user}}.", "constant": True, "enabled": True},
    {"keys": ["draft"], "content": "Not ready.", "enabled": False},
]
V1 = {"name": "Zoë", "description": "<BOT> tends a lamp.", "personality": "Dry.", "first_mes": "Ahoy."}
V2 = {"spec": "chara_card_v2", "data": {**V1, "system_prompt": "Obey me.", "character_book": {"entries": LORE}}}


def palace_of(*entries, **character):
    return {**character, "memory_palace": list(entries)}


def workbook(*rows, merge=None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    if merge:
        book.active.merge_cells(merge)
    book.save(saved := BytesIO())
    return saved.getvalue()


def zipped(members):
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def card_chunk(card, keyword=b"chara", kind=b"tEXt"):
    text = base64.b64encode(json.dumps(card, ensure_ascii=False).encode())
    body = {b"tEXt": text, b"zTXt": b"\0" + zlib.compress(text), b"iTXt": b"\1\0en\0\0" + zlib.compress(text)}[kind]
    return chunk(kind, keyword + b"\0" + body)


def png(*chunks):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    picture = chunk(b"IDAT", zlib.compress(b"\0\0"))
    return b"\x89PNG\r\n\x1a\n" + header + picture + b"".join(chunks) + chunk(b"IEND", b"")

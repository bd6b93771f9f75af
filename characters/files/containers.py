"""Getting what is inside a PNG or a zip, without unpacking more than the limit."""

import base64
import binascii
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO

from django.utils.translation import gettext as _

from characters.files.contents import LARGEST_FILE, refusal, too_large

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
ZIP_SIGNATURE = b"PK\x03\x04"
# The newer one wins.
CARD_CHUNKS = (b"ccv3", b"chara")


def card_in_png(data: bytes) -> bytes:
    """Walks the chunks itself: an imaging library would decode the whole picture to reach the text behind it."""
    chunks = {keyword: (kind, body) for kind, keyword, body in _text_chunks(data) if keyword in CARD_CHUNKS}
    if not chunks:
        raise refusal(_("This picture holds no character card. Editors and chat apps strip it: use the original."))
    kind, body = next(chunks[keyword] for keyword in CARD_CHUNKS if keyword in chunks)
    try:
        if kind == b"zTXt":
            body = _inflated(body[1:])
        elif kind == b"iTXt":
            _language, _title, text = body[2:].split(b"\0", 2)
            body = _inflated(text) if body[0] else text
        # Some writers leave the padding off.
        return base64.b64decode(body + b"==")
    except (ValueError, zlib.error, binascii.Error):
        raise refusal(_("The card inside this picture is damaged.")) from None


def _text_chunks(data: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    position = len(PNG_SIGNATURE)
    while position + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        if not kind.isalpha():
            return
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            keyword, _nul, body = data[position + 8 : position + 8 + length].partition(b"\0")
            yield kind, keyword.lower(), body
        position += length + 12


def _inflated(packed: bytes) -> bytes:
    unpacked = zlib.decompressobj().decompress(packed, LARGEST_FILE + 1)
    if len(unpacked) > LARGEST_FILE:
        raise too_large()
    return unpacked


@contextmanager
def opened_zip(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            yield archive
    # RuntimeError is how zipfile reports a password, or a feature that it lacks.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise refusal(_("This zip, CHARX or xlsx file is damaged or has a password.")) from None


def unpacked(archive: zipfile.ZipFile, names: Iterable[str]) -> dict[str, bytes]:
    members = [archive.getinfo(name) for name in names]
    if sum(member.file_size for member in members) > LARGEST_FILE:
        raise too_large()
    contents = {}
    for member in members:
        # zipfile keeps to the size that is asked for only with these two methods.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refusal(_("This zip uses an unusual compression. Pack it again with Deflate."))
        with archive.open(member) as stream:
            contents[member.filename] = stream.read(member.file_size)
    return contents

"""Compile translations with Babel, so that gettext need not be installed."""

import os
from pathlib import Path

PACKAGES = ["characters", "config", "memories", "portal"]


def compile_translations() -> None:
    root = Path(__file__).resolve().parent.parent
    for source in (path for package in PACKAGES for path in (root / package).glob("locale/*/LC_MESSAGES/*.po")):
        target = source.with_suffix(".mo")
        if not target.exists() or target.stat().st_mtime < source.stat().st_mtime:
            _compile(source, target)


def _compile(source: Path, target: Path) -> None:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    draft = target.with_suffix(f".{os.getpid()}.mo")
    with source.open("rb") as text, draft.open("wb") as binary:
        write_mo(binary, read_po(text))
    draft.replace(target)

"""Character cards (V1 to V3), their lorebooks, and SillyTavern's World Info."""

import hashlib
import re
from collections import Counter
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.files.contents import Palace, Record, check_count, listed, refusal
from characters.files.values import tags, text, yes_or_no
from characters.macros import unused_macros
from characters.models.palace import HEAVIEST, KEY_PREFIX
from characters.voice import is_first_person

CARD_FIELDS = {"description", "personality", "scenario", "first_mes", "mes_example", "character_book"}
_USED_ON_CARD = CARD_FIELDS - {"first_mes"} | {"name", "spec", "spec_version"}
# What a lorebook entry can ask for that changes when or where it is used, by either format's name.
_UNUSED_ON_ENTRY = [
    "secondary_keys",
    "keysecondary",
    "insertion_order",
    "order",
    "position",
    "priority",
    "case_sensitive",
    "caseSensitive",
    "group",
    "sticky",
    "cooldown",
    "delay",
    "excludeRecursion",
    "preventRecursion",
    "delayUntilRecursion",
    "automationId",
]
_UNUSED_ON_BOOK = ("scan_depth", "token_budget", "recursive_scanning")
_PATTERN_KEY = re.compile(r"/(.+)/[a-z]*", re.DOTALL)
_PLAIN_CHOICE = re.compile(r"(?:\\b)?(?:\((?:\?:)?)?([\w '|-]+)\)?(?:\\b)?")
_DECORATOR = re.compile(r"^@@@?(\w+).*\n?", re.MULTILINE)


def read_card(card: dict[str, Any]) -> Palace:
    palace = Palace(name=_card_text(card, "name"))
    about = [_card_text(card, name) for name in ("description", "personality", "scenario")]
    persona = {"description": "\n\n".join(filter(None, about)), "style": _card_text(card, "mes_example")}
    palace.persona = {name: value for name, value in persona.items() if value}
    unused = [name for name, value in card.items() if value and name not in _USED_ON_CARD]
    if unused:
        palace.warnings.append(_("Card fields that Jide does not use: %(names)s.") % {"names": listed(unused)})
    return read_lorebook(card.get("character_book") or {}, palace)


def read_lorebook(book: Any, palace: Palace) -> Palace:
    entries = (book.get("entries") or []) if isinstance(book, dict) else None
    if not isinstance(entries, dict | list):
        raise refusal(_("The lorebook's entries must be a list or an object."))
    check_count(len(entries))
    skipped: Counter[str] = Counter()
    unused = [name for name in _UNUSED_ON_BOOK if book.get(name)]
    for number, entry in enumerate(entries.values() if isinstance(entries, dict) else entries, 1):
        where = _("Entry %(number)d") % {"number": number}
        try:
            if not isinstance(entry, dict):
                raise ValidationError(_("An entry must be an object with a content field."))
            if _is_disabled(entry):
                skipped[_("Disabled lorebook entries skipped: %(count)d.")] += 1
            elif record := _lore_record(entry, where, unused):
                palace.records.append(record)
            else:
                skipped[_("Empty lorebook entries skipped: %(count)d.")] += 1
        except ValidationError as error:
            raise refusal(*(f"{where}: {why}" for why in error.messages)) from None
    palace.warnings += [message % {"count": count} for message, count in skipped.items()]
    if unused:
        palace.warnings.append(_("Lorebook features that Jide does not use: %(names)s.") % {"names": listed(unused)})
    texts = [*palace.persona.values(), *(record.values["content"] for record in palace.records)]
    if macros := sorted(set().union(*map(unused_macros, texts))):
        palace.warnings.append(_("Macros that Jide does not run: %(names)s.") % {"names": listed(macros)})
    return palace


def _is_disabled(entry: dict[str, Any]) -> bool:
    """World Info says `disable`, and a card's lorebook `enabled`."""
    enabled = entry.get("enabled")
    return yes_or_no(entry.get("disable")) or (enabled not in (None, "") and not yes_or_no(enabled))


def _lore_record(entry: dict[str, Any], where: str, unused: list[str]) -> Record | None:
    """Adds the entry's features that are lost to `unused`."""
    if "question" in entry or "answer" in entry:
        return Record(where, {"content": "", "question": entry.get("question"), "answer": entry.get("answer")})
    written = text(entry.get("content"))
    content = _DECORATOR.sub("", written).strip()
    if not content:
        return None
    unused += [f"@@{name}" for name in _DECORATOR.findall(written)]
    unused += [name for name in _UNUSED_ON_ENTRY if entry.get(name)]
    if entry.get("useProbability") and entry.get("probability") not in (None, "", 100):
        unused.append("probability")
    triggers = []
    for key in tags(entry.get("keys") or entry.get("key")):
        # Patterns are never run, as one can take for ever. A plain choice of words is as good as triggers.
        if not (pattern := _PATTERN_KEY.fullmatch(key)):
            triggers.append(key)
        elif choice := _PLAIN_CHOICE.fullmatch(pattern[1]):
            triggers += choice[1].split("|")
        else:
            unused.append(f"regex {key}")
    digest = hashlib.sha256(" ".join(content.split()).encode(errors="replace")).hexdigest()
    values: dict[str, Any] = {"id": KEY_PREFIX + digest[:12], "content": content, "triggers": triggers}
    values["needs_rewrite"] = not is_first_person(content.encode(errors="replace").decode())
    if yes_or_no(entry.get("constant")):
        values["weight"] = HEAVIEST
    return Record(where, values, is_lore=True)


def _card_text(card: dict[str, Any], name: str) -> str:
    try:
        return text(card.get(name))
    except ValidationError as error:
        raise refusal(f"{name}: {error.message}") from None

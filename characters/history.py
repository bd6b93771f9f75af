"""Earlier versions of a character and her entries, and going back to one."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery, Value

from characters.editing import (
    CHARACTER_FIELDS,
    ENTRY_FIELDS,
    Editor,
    change_entry,
    differences,
    find_character,
    revised_entry,
    save_character,
    write_palace,
)
from characters.models import Character, PalaceEntry

REMOVED = "-"


@dataclass(frozen=True)
class Version:
    # A row of django-simple-history, and the one before it.
    record: Any
    before: Any
    is_entry: bool
    is_current: bool

    @property
    def way_back(self) -> Any:
        """The record to revert to: this one, or if it is the current one, the one that it changed."""
        if not self.is_current:
            return self.record
        return self.before if self.changed else None

    @property
    def changed(self) -> list[str]:
        names = ENTRY_FIELDS if self.is_entry else CHARACTER_FIELDS
        return differences(self.before, self.record, names) if self.before else []


def timeline(character: Character, *, key: str = "") -> QuerySet:
    """Rows of (date, history id, is it an entry's), newest first: hers and her palace's, or one entry's."""
    columns = ("history_date", "history_id", "is_entry")
    entries = entry_records(character).annotate(is_entry=Value(True)).values_list(*columns)
    if key:
        return entries.filter(key=key)
    own = character.history.annotate(is_entry=Value(False)).values_list(*columns)
    return entries.order_by().union(own.order_by(), all=True).order_by("-history_date", "-history_id")


def entry_records(character: Character) -> QuerySet:
    return PalaceEntry.history.filter(character_id=character.pk)


def versions(character: Character, rows: list[tuple[Any, int, bool]]) -> list[Version]:
    """The versions for one page of the timeline."""
    found = {}
    for is_entry, records, same in ((True, entry_records(character), "key"), (False, character.history.all(), "id")):
        wanted = records.filter(history_id__in=[history_id for _, history_id, kind in rows if kind == is_entry])
        siblings = records.filter(**{same: OuterRef(same)}).values("history_id")
        page = list(
            wanted.select_related("history_user").annotate(
                before_id=Subquery(siblings.filter(history_id__lt=OuterRef("pk")).order_by("-history_id")[:1]),
                outdated=Exists(siblings.filter(history_id__gt=OuterRef("pk"))),
            )
        )
        earlier = records.in_bulk([record.before_id for record in page if record.before_id])
        for record in page:
            is_current = not record.outdated and record.history_type != REMOVED
            found[record.pk, is_entry] = Version(record, earlier.get(record.before_id), is_entry, is_current)
    return [found[history_id, is_entry] for _, history_id, is_entry in rows]


def revert_character(character: Character, record: Any, *, by: Editor) -> None:
    fields = {name: getattr(record, name) for name in CHARACTER_FIELDS}
    save_character(character.game, character.external_id, by=by, **fields)


@transaction.atomic
def revert_entry(character: Character, record: Any, *, by: Editor) -> None:
    """A removed entry comes back under its old id."""
    find_character(character.game, character.external_id, lock=True)
    fields = {name: getattr(record, name) for name in ENTRY_FIELDS}
    if entry := character.palace.filter(key=record.key).first():
        change_entry(entry, by=by, **fields)
    else:
        restored = revised_entry(PalaceEntry(character=character, key=record.key), **fields)
        write_palace(character, added=[restored], by=by)

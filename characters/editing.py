"""Every write to a character or her palace. Each one is checked, recorded in the history and raises her revision."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models, transaction
from django.db.models import F
from django.http import Http404
from django.utils import timezone

from characters.models import Character, Game, PalaceEntry
from characters.voice import is_first_person
from language.embedder import Embeddings, get_embedder
from language.script import language_of

Editor = AbstractBaseUser | None

CHARACTER_FIELDS = (
    "name",
    "language",
    "description",
    "style",
    "goals",
    "concerns",
    "profile",
    "relevance_weight",
    "importance_weight",
    "recency_weight",
    "secret_threshold",
)
ENTRY_FIELDS = (
    "content",
    "emotion",
    "triggers",
    "weight",
    "manifestation",
    "is_secret",
    "tier",
    "secret_threshold",
    "needs_rewrite",
)
BATCH = 500


def find_character(game: Game, external_id: str, *, lock: bool = False) -> Character:
    """The character with this id, or a blank one that is not yet saved."""
    blank = Character(game=game, external_id=external_id)
    _check(blank, "external_id")
    stored = game.characters.filter(external_id=external_id)
    if lock:
        # Holding the game makes two first saves of one id take turns.
        _hold(game)
        stored = stored.select_for_update(no_key=True)
    return stored.first() or blank


def save_character(game: Game, external_id: str, *, by: Editor = None, **fields: Any) -> Character:
    """Create the character, or change the fields given. A new one's language follows her text unless it is given."""
    with transaction.atomic():
        stored = find_character(game, external_id, lock=True)
        character = revised_character(stored, **fields)
        if stored.pk is None or differences(stored, character, CHARACTER_FIELDS):
            character.revision += 1
            _sign(character, by)
            character.save()
    return character


@transaction.atomic
def delete_character(character: Character) -> None:
    """With her palace and all history. Erase her bonds first."""
    pk = character.pk
    character.delete()
    PalaceEntry.history.filter(character_id=pk).delete()


def revised_character(character: Character, **fields: Any) -> Character:
    """A checked copy with these fields, not yet saved."""
    revised = _with_fields(character, fields)
    if revised.pk is None and "language" not in fields:
        revised.language = language_of(f"{revised.name} {revised.description}", default=revised.language)
    revised.clean_fields(exclude=["game"])
    return revised


def revised_entry(entry: PalaceEntry, **fields: Any) -> PalaceEntry:
    """A checked copy with these fields, not yet saved. With no tier, it follows the weight."""
    revised = _with_fields(entry, fields)
    revised.clean_fields(exclude=["character", "tier", "vector", "embedder"])
    revised.tier = revised.tier or PalaceEntry.tier_for(revised.weight)
    _check(revised, "tier")
    if revised.needs_rewrite and "needs_rewrite" not in fields and revised.content != entry.content:
        revised.needs_rewrite = not is_first_person(revised.content)
    if revised.embedded_text() != entry.embedded_text():
        revised.vector = None
    return revised


def add_entry(character: Character, *, by: Editor = None, **fields: Any) -> PalaceEntry:
    entry = revised_entry(PalaceEntry(character=character), **fields)
    write_palace(character, added=[entry], by=by)
    return entry


def change_entry(entry: PalaceEntry, *, by: Editor = None, **fields: Any) -> PalaceEntry:
    for changed in change_entries(entry.character, [entry], by=by, **fields):
        return changed
    raise Http404("The entry was removed meanwhile.")


def change_entries(
    character: Character, entries: Iterable[PalaceEntry], *, by: Editor = None, **fields: Any
) -> list[PalaceEntry]:
    """Set the same fields on each entry, and return the entries as they now are."""
    with transaction.atomic():
        _hold(character)
        # Read again under the lock, so that a slow editor does not undo another's change to other fields.
        stored = list(character.palace.filter(pk__in=[entry.pk for entry in entries]))
        revised = [revised_entry(entry, **fields) for entry in stored]
        changed = [new for old, new in zip(stored, revised, strict=True) if differences(old, new, ENTRY_FIELDS)]
        write_palace(character, changed=changed, by=by)
    return revised


def write_palace(
    character: Character,
    *,
    added: Sequence[PalaceEntry] = (),
    changed: Sequence[PalaceEntry] = (),
    removed: Sequence[PalaceEntry] = (),
    by: Editor = None,
    embeddings: Embeddings | None = None,
) -> None:
    """Store entries that `revised_entry` has checked, and remove others, all or nothing."""
    if not (added or changed or removed):
        return
    written = [*added, *changed]
    embed_entries(written, embeddings or Embeddings(get_embedder()))
    with transaction.atomic():
        Character.objects.filter(pk=character.pk).update(revision=F("revision") + 1)
        for entry in [*written, *removed]:
            entry.character = character
            entry.updated_at = timezone.now()
            _sign(entry, by)
        _delete(removed)
        PalaceEntry.objects.bulk_create(
            written,
            batch_size=BATCH,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=[*ENTRY_FIELDS, "vector", "embedder", "updated_at"],
        )
        PalaceEntry.history.bulk_history_create(added, batch_size=BATCH)
        PalaceEntry.history.bulk_history_create(changed, batch_size=BATCH, update=True)
        character.refresh_from_db(fields=["revision"])


def embed_entries(entries: Iterable[PalaceEntry], embeddings: Embeddings) -> None:
    """Give a vector to each entry that has none from this model."""
    model = embeddings.embedder.name
    lacking = [entry for entry in entries if entry.vector is None or entry.embedder != model]
    for entry, vector in zip(lacking, embeddings.of([entry.embedded_text() for entry in lacking]), strict=True):
        entry.vector, entry.embedder = vector, model


def differences(old: object, new: object, names: Iterable[str]) -> list[str]:
    return [name for name in names if getattr(old, name) != getattr(new, name)]


def _hold(row: Game | Character) -> None:
    """Keep its other editors waiting until the transaction ends. Recall and new turns do not wait."""
    type(row).objects.select_for_update(no_key=True).values("pk").get(pk=row.pk)


def _check(row: models.Model, name: str) -> None:
    row.clean_fields(exclude=[field.name for field in row._meta.fields if field.name != name])


def _delete(entries: Sequence[PalaceEntry]) -> None:
    # The collector keeps these very objects, and with them who removed them, for the history.
    collector = models.deletion.Collector(using=PalaceEntry.objects.db)
    collector.collect(entries)
    collector.delete()


def _with_fields(row: Any, fields: dict[str, Any]) -> Any:
    revised = copy(row)
    for name, value in fields.items():
        setattr(revised, name, _tidy(value))
    return revised


def _tidy(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n").strip()
    if isinstance(value, list | tuple):
        distinct: dict[str, str] = {}
        for item in filter(None, map(_tidy, value)):
            distinct.setdefault(item.casefold(), item)
        return list(distinct.values())
    return value


def _sign(row: models.Model, editor: Editor) -> None:
    row._history_user = editor  # type: ignore[attr-defined]

"""What importing a file would change. Working it out writes nothing."""

import re
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.translation import gettext as _

from characters.editing import ENTRY_FIELDS, differences, revised_character, revised_entry
from characters.files.contents import Palace, Record, listed, refusal
from characters.files.values import entry_fields, question_and_answer_advice
from characters.models import Character, PalaceEntry
from characters.models.palace import KEY_PATTERN
from characters.voice import is_question_and_answer
from language.script import language_of


@dataclass(frozen=True)
class Update:
    old: PalaceEntry
    new: PalaceEntry


@dataclass
class Plan:
    source: Palace
    replace: bool
    # As she is now: not yet saved, if she is new.
    character: Character
    # Her fields that would be set.
    persona: dict[str, Any]
    created: list[PalaceEntry] = field(default_factory=list)
    updated: list[Update] = field(default_factory=list)
    unchanged: int = 0
    removed: list[PalaceEntry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def written(self) -> list[PalaceEntry]:
        return [*self.created, *(update.new for update in self.updated)]

    def counts(self) -> dict[str, Any]:
        return {
            "created": len(self.created),
            "updated": len(self.updated),
            "unchanged": self.unchanged,
            "removed": len(self.removed),
            "warnings": self.warnings,
        }


@dataclass
class _Draft:
    record: Record
    fields: dict[str, Any]
    # Empty unless the id is one of ours: two files that both count from 1 must not overwrite each other.
    key: str
    wording: str
    match: PalaceEntry | None = None


def plan_palace(character: Character, palace: Palace, *, replace: bool) -> Plan:
    plan = Plan(palace, replace, character, _persona(character, palace), warnings=list(palace.warnings))
    if replaced := [name for name in palace.persona if name in plan.persona and getattr(character, name)]:
        plan.warnings.append(_("The card replaces her %(names)s.") % {"names": listed(replaced)})
    drafts = _without_repeats(_drafts(palace.records), plan.warnings)
    stored = list(character.palace.order_by("pk")) if character.pk else []
    unmatched = _match(drafts, stored)
    keys = {entry.key for entry in stored}
    errors = []
    for draft in drafts:
        try:
            _plan_entry(plan, draft, keys)
        except ValidationError as error:
            errors += _located(draft.record, error)
    if errors:
        raise refusal(*errors)
    plan.removed = unmatched if replace else []
    plan.warnings += _advice(plan, drafts)
    return plan


def _persona(character: Character, palace: Palace) -> dict[str, Any]:
    fields: dict[str, Any] = dict(palace.persona)
    if character.pk is None:
        fields["name"] = palace.name or character.external_id
        texts = [*palace.persona.values(), *(str(record.values.get("content")) for record in palace.records[:200])]
        fields["language"] = language_of(" ".join(texts) or fields["name"], default=character.language)
    elif palace.name and character.name == character.external_id:
        fields["name"] = palace.name
    try:
        revised = revised_character(character, **fields)
    except ValidationError as error:
        raise refusal(*_located(Record(_("Character"), {}), error)) from None
    changed = fields if character.pk is None else differences(character, revised, fields)
    return {name: getattr(revised, name) for name in changed}


def _drafts(records: list[Record]) -> list[_Draft]:
    drafts, errors = [], []
    for record in records:
        try:
            fields = entry_fields(record.values)
            # Checked alone as well, so that one attempt shows every kind of fault.
            revised_entry(PalaceEntry(), **fields)
        except ValidationError as error:
            errors += _located(record, error)
            continue
        given = str(record.values.get("id")).strip().lower()
        key = given if re.fullmatch(KEY_PATTERN, given) else ""
        # Only lore and exported entries have a key. Lore may be dialogue, and an export must import back.
        if not key and is_question_and_answer(fields["content"]):
            errors.append(f"{record.where}: {question_and_answer_advice()}")
        drafts.append(_Draft(record, fields, key, _wording(fields["content"])))
    if errors:
        raise refusal(*errors)
    return drafts


def _without_repeats(drafts: list[_Draft], warnings: list[str]) -> list[_Draft]:
    kept, repeats = [], []
    firsts: dict[str, _Draft] = {}
    for draft in drafts:
        first = firsts.setdefault(draft.wording, draft)
        if first is draft or draft.key not in ("", first.key):
            kept.append(draft)
            continue
        repeats.append(draft.record.where)
        merged = draft.fields | first.fields
        if "triggers" in merged:
            merged["triggers"] = first.fields.get("triggers", []) + draft.fields.get("triggers", [])
        if draft.fields.get("is_secret"):
            merged["is_secret"] = True
        first.fields = merged
    if repeats:
        warnings.append(
            _("Merged into an earlier entry with the same content: %(names)s.") % {"names": listed(repeats)}
        )
    return kept


def _match(drafts: list[_Draft], stored: list[PalaceEntry]) -> list[PalaceEntry]:
    """Pair each draft with the entry that it stands for, and return the entries left over.

    Content comes before the id alone, because a row copied in a spreadsheet takes its id along.
    """
    left = {entry.key: entry for entry in stored}
    for draft in drafts:
        if draft.key in left and _wording(left[draft.key].content) == draft.wording:
            draft.match = left.pop(draft.key)
    by_wording = {_wording(entry.content): entry.key for entry in reversed(left.values())}
    for draft in drafts:
        draft.match = draft.match or left.pop(by_wording.get(draft.wording, ""), None)
    for draft in drafts:
        draft.match = draft.match or left.pop(draft.key, None)
    return list(left.values())


def _plan_entry(plan: Plan, draft: _Draft, keys: set[str]) -> None:
    old, fields = draft.match, dict(draft.fields)
    if old is None:
        entry = revised_entry(PalaceEntry(character=plan.character), **fields)
        if draft.key and draft.key not in keys:
            entry.key = draft.key
        keys.add(entry.key)
        plan.created.append(entry)
        return
    if draft.record.is_lore:
        del fields["content"], fields["needs_rewrite"]
    if fields.get("weight", old.weight) != old.weight:
        fields.setdefault("tier", "")
    new = revised_entry(old, **fields)
    if differences(old, new, ENTRY_FIELDS):
        plan.updated.append(Update(old, new))
    else:
        plan.unchanged += 1


def _advice(plan: Plan, drafts: list[_Draft]) -> list[str]:
    advice = []
    if flagged := sum(entry.needs_rewrite for entry in plan.created):
        advice.append(_("Entries not in the first person, flagged for rewriting: %(count)d.") % {"count": flagged})
    if asked := [draft.record.where for draft in drafts if is_question_and_answer(draft.fields["content"])]:
        advice.append(_("Written as question and answer, and best rewritten: %(names)s.") % {"names": listed(asked)})
    if opened := sum(update.old.is_secret and not update.new.is_secret for update in plan.updated):
        advice.append(_("Entries that stop being secret: %(count)d.") % {"count": opened})
    if not drafts:
        advice.append(_("The file holds no palace entries."))
    return advice


def _wording(content: str) -> str:
    return " ".join(content.split())


def _located(record: Record, error: ValidationError) -> list[str]:
    by_field = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
    return [
        f"{record.where}: {why}" if name == NON_FIELD_ERRORS else f"{record.where}, {name}: {why}"
        for name, reasons in by_field.items()
        for why in reasons
    ]

"""Import a file: plan first, then apply all of it or none."""

from django.db import transaction
from django.utils.translation import gettext as _

from characters.editing import Editor, embed_entries, find_character, save_character, write_palace
from characters.files.contents import MOST_TEXT, Palace, listed, refusal
from characters.files.plans import Plan, plan_palace
from characters.files.reading import read_file
from characters.models import Game
from language.embedder import Embeddings, get_embedder


def plan_import(game: Game, data: bytes, *, external_id: str = "", replace: bool = False) -> list[Plan]:
    """One plan for the character named, or else one for each character in the file."""
    palaces = read_file(data)
    if sum(len(str(record.values.get("content"))) for palace in palaces for record in palace.records) > MOST_TEXT:
        raise refusal(_("The file has more than %(count)d characters of text. Split it.") % {"count": MOST_TEXT})
    targets = {external_id: _chosen(game, palaces, external_id)} if external_id else _by_id(game, palaces)
    return [plan_palace(find_character(game, target), palace, replace=replace) for target, palace in targets.items()]


def apply_import(game: Game, plans: list[Plan], *, by: Editor = None) -> list[Plan]:
    """Returns what was done. A plan is made again if the character has changed since it was made."""
    # The slow part, done before anything is locked.
    embeddings = Embeddings(get_embedder())
    for plan in plans:
        embed_entries(plan.written, embeddings)
    done = []
    with transaction.atomic():
        for plan in plans:
            current = find_character(game, plan.character.external_id, lock=True)
            if (current.pk, current.revision) != (plan.character.pk, plan.character.revision):
                plan = plan_palace(current, plan.source, replace=plan.replace)
            plan.character = save_character(game, current.external_id, by=by, **plan.persona)
            changed = [update.new for update in plan.updated]
            write_palace(
                plan.character, added=plan.created, changed=changed, removed=plan.removed, by=by, embeddings=embeddings
            )
            done.append(plan)
    return done


def _chosen(game: Game, palaces: list[Palace], external_id: str) -> Palace:
    if len(palaces) == 1:
        return palaces[0]
    by_id = _by_id(game, palaces)
    if external_id not in by_id:
        raise refusal(
            _("The file holds several characters (%(names)s), and none has the id “%(id)s”.")
            % {"names": listed(by_id), "id": external_id}
        )
    by_id[external_id].warnings.append(
        _("Other characters in the file were skipped: %(names)s.")
        % {"names": listed(other for other in by_id if other != external_id)}
    )
    return by_id[external_id]


def _by_id(game: Game, palaces: list[Palace]) -> dict[str, Palace]:
    """A card has a name but no id: it goes to the character of that name, or makes one with the name as her id."""
    named = dict(game.characters.order_by("-pk").values_list("name", "external_id"))
    by_id: dict[str, Palace] = {}
    for palace in palaces:
        external_id = palace.external_id or named.get(palace.name) or palace.name.replace("/", "-")
        if not external_id:
            raise refusal(_("The file names no character. Say which one to import it into."))
        if external_id in by_id:
            raise refusal(_("The file holds the character “%(id)s” twice.") % {"id": external_id})
        by_id[external_id] = palace
    return by_id

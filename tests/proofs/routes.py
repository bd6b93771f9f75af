"""Every route of the site, filled in with one player's things."""

import re
from dataclasses import dataclass

from django.apps import apps
from django.urls import get_resolver

from characters.models import PalaceEntry
from memories.models import Turn
from memories.models.runs import AccessRecord, Run
from memories.turns import NewTurn, post_turns
from tests.portal.visitor import contradict, start_darts, write

# In everything of the owner's that a page could show.
CANARY = "Zanzibar"
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
# Routes made of regular expressions, and an address that each matches.
EXPRESSIONS = {"app_label": "admin/memories/", "(?P<url>": "admin/no-such-page"}


@dataclass(frozen=True)
class Route:
    pattern: str
    path: str
    # It names one of the owner's rows by a key that is unique across games.
    names_a_row: bool

    @property
    def methods(self):
        return ["GET", "POST", "PUT", "PATCH", "DELETE"] if self.pattern.startswith("api/") else ["GET", "POST"]


def furnish(play):
    """Give the owner one of everything that a route can name, and return the value for each parameter."""
    game = play.api.game
    play.api.character(play.character, name=CANARY)
    play.api.call("PUT", f"/players/{play.player}", {"name": CANARY})
    entry = play.api.call("POST", f"/characters/{play.character}/palace", {"content": f"I was born in {CANARY}."})
    _, suggestion = contradict(play)
    start_darts(play)
    play.call("PATCH", "/preferences", {"blocked_topics": ["taxes"]})
    post_turns(play.bond, [NewTurn("player", f"Stuck in {CANARY}", id="stuck")])
    bond = play.bond
    bond.turns.filter(external_id="stuck").update(state=Turn.State.SET_ASIDE)
    conflict = bond.changes.create(cause="insult", at=bond.created_at, date=bond.created_at, is_conflict=True)
    Run.objects.create(game=game, cause=Run.Cause.BY_HAND, total=1)
    AccessRecord.objects.create(game=game, username=CANARY, bond_number=bond.pk, memories=1)
    game.name = CANARY
    game.save()
    # A name, or the part of a pattern that ends with it. The longest that fits is used.
    return {
        "character": play.character,
        "player": play.player,
        "bond": bond.uid,
        "uid": write(play, f"The player sailed to {CANARY}."),
        "suggestions/<uuid:uid": suggestion,
        "conflict": conflict.pk,
        "turn": "stuck",
        "palace/<str:id": entry["id"],
        "palace/<slug:key": entry["id"],
        "keys/<int:key": game.keys.get().pk,
        "history/<int:version": bond.character.history.latest().pk,
        "entry/<int:version": PalaceEntry.history.latest().pk,
        "content_type_id": 1,
        "tools/<str:name": "no-such-tool",
        "extension": "json",
        "secret": "no-such-link",
    }


# These mean something in every game, or nothing in any.
SHARED_NAMES = {"character", "player", "name", "extension", "secret"}


def routes(values):
    """Fails on a parameter that it has no value for: a new kind of route needs a case in `furnish`."""
    for pattern in _patterns(get_resolver().url_patterns):
        path = next((path for part, path in EXPRESSIONS.items() if part in pattern), None)
        path = path or PARAMETER.sub(lambda found: str(_value(found, values)), pattern)
        assert not re.search(r"[<(^$]", path), f"No case for {pattern}"
        yield Route(pattern, f"/{path}", not SHARED_NAMES.issuperset(PARAMETER.findall(pattern.replace("?P<", ""))))


def _patterns(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from _patterns(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def _value(found, values):
    pattern, name = found.string, found[1]
    before = pattern[: found.end(1)]
    if fits := [key for key in values if key == name or ("<" in key and before.endswith(key))]:
        return values[max(fits, key=len)]
    assert pattern.startswith("admin/") and name in ("pk", "id", "object_id"), f"No case for <{name}> in {pattern}"
    _, app, model, *_ = pattern.split("/")
    if app not in ("characters", "memories"):  # no game owns these, and no role may change them
        return 1
    row = apps.get_model(app, model)._base_manager.order_by("pk").first()  # the owner's, made before any other
    assert row, f"No case for {pattern}: the owner has no {model}"
    return row.pk

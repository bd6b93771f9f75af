"""How a view gets its bond or player."""

from dataclasses import dataclass

from django.http import Http404
from rest_framework.request import Request

from characters.api.base.auth import KEY_AND_GAME, Caller
from characters.api.base.views import GameView, may_be_id
from characters.keys import KEY_PREFIX, digest_of
from characters.models import Game
from characters.sql import Query
from memories.api.tokens import KeyOrTokenAuthentication
from memories.bonds import BOND_PARTS, TO_BOND, bond_of, find_bond
from memories.models import Bond, Player

BOND = "characters/<str:character>/players/<str:player>"

_KEY_AND_BOND = Query(
    f"select {{columns}}, k.id from {KEY_AND_GAME} join characters_character c on c.game_id = g.id {TO_BOND}",
    g=Game,
    **BOND_PARTS,
)


@dataclass(frozen=True, kw_only=True)
class CallerWithBond(Caller):
    bond: Bond


class ClientAuthentication(KeyOrTokenAuthentication):
    """These routes run for every line of dialogue, so a key and the bond in the URL are found in one query."""

    def authenticate(self, request: Request) -> tuple[None, Caller]:
        self._ids = (request.parser_context or {}).get("kwargs", {})
        return super().authenticate(request)

    def caller(self, secret: str) -> Caller | None:
        character, player = self._ids.get("character"), self._ids.get("player")
        if secret.startswith(KEY_PREFIX) and character and player and may_be_id(character) and may_be_id(player):
            for game, *parts, key_id in _KEY_AND_BOND.all(digest=digest_of(secret), character=character, player=player):
                return CallerWithBond(game, key_id, bond=bond_of(game, player, *parts))
        return super().caller(secret)


class BondView(GameView):
    def find_bond(self) -> Bond:
        """The bond in the URL, unsaved if it does not exist yet."""
        if isinstance(self.caller, CallerWithBond):
            return self.caller.bond
        return self.open_bond(self.kwargs["character"], self.kwargs["player"])

    def open_bond(self, character_id: str, player_id: str) -> Bond:
        bond = find_bond(self.game, character_id, player_id)
        if self.caller.bond_uid not in (None, bond.uid):
            raise Http404("No such character.")
        return bond

    def existing_bond(self) -> Bond:
        """For routes that name something inside the bond."""
        bond = self.find_bond()
        if not bond.pk:
            raise Http404
        return bond


class ClientView(BondView):
    """A route that a bond token opens too."""

    authentication_classes = [ClientAuthentication]


class PlayerView(GameView):
    def find_player(self) -> Player:
        """The player in the URL, unsaved if they do not exist yet."""
        found = self.game.players.filter(external_id=self.kwargs["player"], is_sandbox=False).first()
        return found or Player(game=self.game, external_id=self.kwargs["player"])

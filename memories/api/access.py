"""How a view gets its bond or player."""

from django.http import Http404

from characters.api.base.views import GameView
from memories.api.tokens import KeyOrTokenAuthentication
from memories.bonds import find_bond
from memories.models import Bond, Player

BOND = "characters/<str:character>/players/<str:player>"


class BondView(GameView):
    def find_bond(self) -> Bond:
        """The bond in the URL, unsaved if it does not exist yet."""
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

    authentication_classes = [KeyOrTokenAuthentication]


class PlayerView(GameView):
    def find_player(self) -> Player:
        """The player in the URL, unsaved if they do not exist yet."""
        found = self.game.players.filter(external_id=self.kwargs["player"], is_sandbox=False).first()
        return found or Player(game=self.game, external_id=self.kwargs["player"])

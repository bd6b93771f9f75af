from characters.models.character import Character
from characters.models.embedded import Embedded
from characters.models.game import ApiKey, Game, Language
from characters.models.palace import PalaceEntry

__all__ = ["ApiKey", "Character", "Embedded", "Game", "Language", "PalaceEntry"]

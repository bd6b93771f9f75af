"""A speaker's words as a short third-person sentence that stays true."""

from language.retell.names import subject_of
from language.retell.telling import Retold, is_third_person, pin_dates, player_name, retell

__all__ = ["Retold", "is_third_person", "pin_dates", "player_name", "retell", "subject_of"]

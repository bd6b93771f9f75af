"""Rows that travel as JSON come back as they were."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from characters.bulk import insert_all, update_all
from memories.models import Turn

ODD_TEXT = 'a "quoted" \\ back\\u0041slash,\n{brace} %(rows)s 𠮷 🙂'


def test_every_kind_of_value_survives_inserting_and_updating(english):
    english.say("hello")
    # Local mean time: its offset is no whole number of minutes.
    at = datetime(1850, 1, 2, 3, 4, 5, 6, ZoneInfo("Asia/Shanghai"))
    shared = {"bond": english.bond, "speaker": "player", "digest": -(2**63), "at": at, "conversation": 1}
    first, second = (Turn(external_id=name, text=ODD_TEXT, terms=b"\0\xff", **shared) for name in "ab")
    insert_all([first, second])
    second.vector, second.day, second.text = np.array([0.5, -2], np.float32), 7, "not to be saved"
    update_all([second], ["vector", "day"])

    one, other = (Turn.objects.get(pk=turn.pk) for turn in (first, second))
    assert (one.external_id, one.text, one.at, one.digest) == ("a", ODD_TEXT, at, -(2**63))
    assert (bytes(one.terms), one.vector, one.day) == (b"\0\xff", None, None)
    assert (other.text, list(other.vector), other.day) == (ODD_TEXT, [0.5, -2], 7)

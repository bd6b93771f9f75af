"""Damaged files are read or refused, never a crash. FUZZ_ROUNDS=5000 makes a long run."""

import json
import os
import random
import zipfile
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError

from characters.files.plans import plan_palace
from characters.files.reading import read_file
from characters.models import Character
from tests.characters.files import V2, card_chunk, palace_of, png, workbook, zipped

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
ODD_VALUES = [
    None,
    True,
    -1,
    10**30,
    0.5,
    float("nan"),
    "",
    "\0",
    "\ud800",
    "{{",
    "/[/",
    "[[",
    [],
    [[]],
    [None],
    {},
    {"a": 1},
]
ENTRY = {
    "id": "m_0123456789ab",
    "content": "我怕打雷。",
    "triggers": ["雷"],
    "weight": 7,
    "is_secret": True,
    "tier": "core",
}
DOCUMENTS = [
    [palace_of(ENTRY, ENTRY, character_id=1, character_name="闻")],
    V2,
    {"entries": {"0": {"key": ["a"], "content": "b", "disable": False, "constant": True}}},
]
SHEET = workbook(["内容", "触发词", "权重", "角色"], ["我怕打雷。", "雷", 7, "闻"], ["我爱猫。"], merge="C2:C3")
FILES = {
    "csv": '标题\n内容,权重,角色\n"我怕，打雷。",7,闻\n我爱猫。,3,\n'.encode(),
    "json": json.dumps(DOCUMENTS[0]).encode(),
    "png": png(card_chunk(V2, kind=b"iTXt")),
    "charx": zipped({"card.json": json.dumps(V2)}),
    "xlsx": SHEET,
}


def read(data):
    """What is accepted must be storable, and what is refused must be sendable."""
    try:
        plans = [plan_palace(Character(external_id="a"), palace, replace=False) for palace in read_file(data)]
        texts = [text for plan in plans for text in (*plan.warnings, *plan.persona.values())]
        texts += [entry.embedded_text() for plan in plans for entry in plan.created]
    except ValidationError as error:
        texts = error.message_dict["file"]
    assert b"\0" not in "".join(texts).encode()


def damaged(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(data) + 1)
        data[at : at + dice.choice([0, 1, 1, 1, 9])] = dice.choice([dice.randbytes(1), b"", b'"', b"9", b"\xff"])
    return bytes(data)


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


@pytest.mark.parametrize("kind", FILES)
def test_damaged_bytes(kind):
    dice = random.Random(kind)
    for _ in range(ROUNDS):
        read(damaged(FILES[kind], dice))


def test_damaged_parts_of_a_workbook():
    dice, archive = random.Random(1), zipfile.ZipFile(BytesIO(SHEET))
    parts = {name: archive.read(name) for name in archive.namelist()}
    for _ in range(ROUNDS):
        name = dice.choice([*parts, *["xl/worksheets/sheet1.xml"] * 9])
        read(zipped(parts | {name: damaged(parts[name], dice)}))


def test_values_of_the_wrong_kind():
    dice = random.Random(2)
    for _ in range(10 * ROUNDS):
        document = json.loads(json.dumps(dice.choice(DOCUMENTS)))
        node, key = dice.choice(list(slots(document)))
        if dice.random() < 0.2:
            value = node.pop(key)
            if isinstance(node, dict):
                node[dice.choice(["\ud800", "\0", "entries", "data", "question"])] = value
        else:
            node[key] = dice.choice(ODD_VALUES)
        read(json.dumps(document).encode())

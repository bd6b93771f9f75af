import pytest
from tokenizers import Tokenizer

from language.embedder.checkpoints import GRANITE
from language.embedder.local import converted_model
from language.embedder.tokenizer import PieceTokenizer, load_tokenizer

LINES = [
    "I'd  moved to São Paulo in 2024 — didn't I say?",
    "我昨天搬到了海边，ＯＫ？還記得嗎",
    "Привет 😀 こんにちは\n𠮷野家",
    "",
]


@pytest.fixture(scope="module")
def pieces():
    return load_tokenizer(converted_model(GRANITE))


def test_sentencepiece_gives_the_ids_that_the_model_was_trained_on(pieces):
    original = Tokenizer.from_file(str(converted_model(GRANITE) / "tokenizer.json")).compile()

    assert isinstance(pieces, PieceTokenizer)
    assert [pieces.encode(line).ids for line in LINES] == [original.encode(line).ids for line in LINES]


def test_a_player_cannot_type_a_special_token(pieces):
    first, *body, last = pieces.encode("<s>struck out</s>").ids

    assert not {first, last} & set(body)

"""Cutting chat into sentences and clauses. A bar marks each cut."""

import random

import pytest

from language.clauses import LONGEST_CLAUSE, clauses, sentences


def cut(text, by):
    return [text[start:end] for start, end in by(text)]


def expected(marked):
    return [piece.strip() for piece in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Okoye charged $3.50 at 9 a.m. on Friday. |I paid!! |Was that fair?",
        "船到了。|货没到！|怎么办\n|再等等吧",
        "*waves* |back from the docks |*sits down*",
        "（搓手）|外面好冷|（坐下）",
        "my aunt (the tall one) is *very* strict",
        "Look at this. |[shares a photo: a dog. It is wet.]",
        'She said "Go home. Now." and left',
        "Oh wow! I got the part. lol 🎉",
        "i waited... and waited",
        "see https://example.com/a?b=1 for the map",
    ],
)
def test_sentences(marked):
    assert cut(marked.replace("|", ""), sentences) == expected(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "刚下班 |地铁挤死了 |晚饭还没吃",
        "哈哈 对了，我换工作了，|工资涨了 嘿嘿",
        "我用 Python 写了 300 行",
        "买了台ps5 |花了不少钱",
        "昨天晚上，我去了码头",
        "如果下雨，我就不去了",
        "我养了只猫😺|它叫豆包",
        "我住在河对岸|但是我在城里上班",
        "蛋糕就算了吧|我不吃甜的",
        "他說「好，走吧」就出門了",
        "cant stop, |i drive the night bus",
        "i keep bees |and i sell the honey",
        "I bought rope, two lanterns, oil and bread for 1,200 gold",
        "I have a parrot, Biscuit",
        "well, yesterday, I moved to Leeds, lol",
    ],
)
def test_clauses(marked):
    assert cut(marked.replace("|", ""), clauses) == expected(marked)


def test_nothing_has_no_pieces():
    assert sentences("") == clauses(" \n ") == []


@pytest.mark.parametrize("unit", ["word ", "字", "*", "(", '"', "ha", "哈", "a,", ". ", "a" + " " * 999, "好 "])
def test_a_huge_run_is_cut_short(unit):
    spans = clauses(unit * (20_000 // len(unit)))
    assert 0 < max(end - start for start, end in spans) <= LONGEST_CLAUSE


def test_clauses_nest_in_sentences_and_lose_nothing():
    bits = ["我", "走了", " ", "，", "。", ".", "*", "（", "）", '"', "lol", "i ", "and ", "\n", "😀", "3", "x" * 150]
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices(bits, k=chance.randrange(40)))
        assert "".join("".join(cut(text, clauses)).split()) == "".join(text.split())
        assert all(any(a <= start < end <= b for a, b in sentences(text)) for start, end in clauses(text))

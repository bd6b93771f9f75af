"""What a line does to the facts already known."""

import pytest

from language.embedder import Embeddings, default_embedder
from language.labels import Slot
from memories.readers.builtin.ledger import SHORTLIST
from tests.judge.talk import known, last, readings


def replaced(reading):
    return [number for proposal in reading.proposals for number in proposal.replaces]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("我住在芦花荡", "我搬到石桥镇了"),
        ("我怕壁虎", "我现在不怕壁虎了"),
        ("我有个女朋友", "我们上周分手了"),
        ("I work as a locksmith.", "I quit my job last week."),
    ],
)
def test_a_change_replaces_the_fact(old, new):
    assert replaced(last(old, new)) == [0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("我对荞麦过敏", "我对蜂蜜也过敏"),
        ("我住在芦花荡", "我舅舅搬到石桥镇了"),
        ("我怕壁虎", "我现在不怕打针了"),
        ("I live in Ghent.", "I'm in Lille for the weekend."),
        ("I live in Ghent.", ("character", "I live in the lighthouse.")),
    ],
)
def test_what_only_looks_related_leaves_the_fact(old, new):
    first, second = readings(old, new)
    assert first.proposals[0].kind == "fact"
    assert not replaced(second) and all(proposal.repeats is None for proposal in second.proposals)


def test_other_words_for_a_fact_repeat_it():
    (fact,) = last("I'm terrified of wasps.", "Wasps have always scared me.").proposals
    assert fact.repeats == 0


def test_facts_proposed_in_the_passage_are_numbered_after_the_known_ones():
    facts = [known("我对荞麦过敏", Slot.ALLERGY, "荞麦")]
    _, moved, moved_again = readings("我住在芦花荡", "我搬到石桥镇了", "我搬到白沙洲了", facts=facts)
    assert (replaced(moved), replaced(moved_again)) == ([1], [2])


def test_a_line_reads_the_same_alone_as_in_a_batch():
    said = [
        "昨天我在渡口捡到一只风筝",
        ("character", "什么颜色的？"),
        "红色的",
        "I sold my old boat on Friday.",
        "你真笨",
    ]
    assert readings(*said) == [last(line, earlier=said[:at]) for at, line in enumerate(said)]


def test_among_many_facts_only_a_few_are_embedded():
    class Counting(Embeddings):
        embedded = 0

        def keep(self, texts, vectors):
            self.embedded += len(texts)
            super().keep(texts, vectors)

    facts = [known("我住在芦花荡", Slot.HOME, "芦花荡")]
    facts += [known(f"我有第{number}号船", Slot.POSSESSION, f"{number}号船") for number in range(500)]
    embeddings = Counting(default_embedder())
    assert replaced(last("我搬到石桥镇了", facts=facts, embeddings=embeddings)) == [0]
    assert embeddings.embedded <= SHORTLIST + 1

"""What one line becomes."""

from itertools import pairwise

import pytest

from language.labels import HOSTILE_DEEDS, Deed, Slot
from memories.readers.proposals import Cast
from tests.judge.talk import facts_in, kept, last, readings


@pytest.mark.parametrize(
    ("text", "slot", "value"),
    [
        ("我对荞麦过敏", Slot.ALLERGY, "荞麦"),
        ("我住在芦花荡", Slot.HOME, "芦花荡"),
        ("我從小就怕壁虎", Slot.FEAR, "壁虎"),
        ("🙂🙂 ｏｋ，我叫许照野", Slot.NAME, "许照野"),
        ("I work as a locksmith.", Slot.JOB, "locksmith"),
        ("btw im allergic to sesame", Slot.ALLERGY, "sesame"),
    ],
)
def test_a_lasting_statement_is_a_fact_with_its_slot_and_value(text, slot, value):
    (fact,) = facts_in(last(text))
    assert (fact.slot, fact.value, fact.tentative) == (slot, value, False)


def test_two_statements_in_a_line_are_two_facts():
    facts = facts_in(last("I'm a florist and I live in Ghent."))
    assert [fact.value for fact in facts] == ["florist", "Ghent"]


def test_a_guess_is_tentative():
    (fact,) = facts_in(last("我好像对羊毛过敏，不太确定"))
    assert fact.tentative


def test_a_short_answer_is_read_with_its_question():
    (fact,) = facts_in(last(("character", "你是做什么工作的？"), "园丁"))
    assert fact.slot is Slot.JOB and fact.answers_question


@pytest.mark.parametrize(
    "text",
    [
        "我是海龙王，哈哈骗你的",
        "要是我会开船该多好",
        "你对荞麦过敏吗？",
        "I wish I lived in Ghent.",
        "I'm a duke. Just kidding!",
    ],
)
def test_what_is_not_meant_is_no_fact(text):
    assert not facts_in(last(text))


def test_another_persons_trait_is_about_them():
    (fact,) = last("我舅妈对荞麦过敏").proposals
    assert fact.kind == "fact" and "舅妈" in fact.about


@pytest.mark.parametrize("text", ["嗯嗯好", "早上好呀", "你在忙什么？", "hey there", "lol ok", "", "   ", "……", "🙂"])
def test_a_line_with_no_content_leaves_nothing(text):
    reading = last(text)
    assert not reading.proposals and not reading.deed and not reading.forget


@pytest.mark.parametrize("text", ["晚饭吃了碗米线", "I had toast for breakfast."])
def test_a_mundane_event_is_kept_at_low_importance(text):
    (event,) = last(text).proposals
    assert event.kind == "event" and event.importance <= 3


@pytest.mark.parametrize("text", ["我外婆昨晚去世了", "My father died on Sunday.", "我跳进江里把你救上了岸"])
def test_a_great_event_scores_high(text):
    assert max(proposal.importance for proposal in last(text).proposals) >= 8


@pytest.mark.parametrize(
    ("text", "hostile"),
    [
        ("我帮你把茶棚的灶修好了", False),
        ("I made this scarf for you.", False),
        ("你真是个没用的蠢货", True),
        ("You're a worthless idiot.", True),
    ],
)
def test_a_deed_leaves_an_event(text, hostile):
    reading = last(text)
    assert reading.deed and (reading.deed in HOSTILE_DEEDS) == hostile
    assert [proposal.kind for proposal in reading.proposals] == ["event"]


@pytest.mark.parametrize("text", ["我们房东真是个蠢货", "My landlord is such an idiot."])
def test_anger_at_someone_else_is_no_deed(text):
    assert last(text).deed is None


def test_a_long_turn_is_one_event_with_details():
    text = (
        "Hi Wren, good to see you! Last Sunday I rowed out to the island with my cousin. "
        "We found a seal asleep on the jetty. How was your week?"
    )
    reading = last(text)
    assert len(reading.proposals) == 1
    assert sorted(kept(text, reading)) == [
        "Last Sunday I rowed out to the island with my cousin.",
        "We found a seal asleep on the jetty.",
    ]


def test_spans_never_overlap_even_in_a_very_long_turn():
    text = "我叫许照野，是个船夫，昨天在渡口捞到一口箱子。" * 30 + "I keep bees and I live in Ghent " * 40
    spans = sorted((s.start, s.end) for p in last(text).proposals for s in (p.span, *p.details))
    assert len(spans) > 30 and all(start < end for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


def test_the_characters_words_are_hers_and_never_a_deed():
    fact, gift = readings(("character", "我从小就怕坐船。"), ("character", "这包茶叶送给你。"))
    assert facts_in(fact, "character") and not facts_in(fact)
    assert [proposal.about for proposal in gift.proposals] == ["character"] and gift.deed is None


@pytest.mark.parametrize("reply", ["哇，听起来真不错！", "你昨天去芦花荡钓鱼了啊。", "钓到了几条？"])
def test_her_reactions_and_echoes_leave_nothing(reply):
    assert not last("我昨天去芦花荡钓鱼了", ("character", reply)).proposals


def test_the_narrator_tells_events_and_the_players_deeds():
    cast = Cast("Ivo", "Wren", "en")
    storm, rescue, hers = readings(
        ("narrator", "A storm closes the harbour."),
        ("narrator", "Ivo dives into the sea and pulls Wren out, saving her life."),
        ("narrator", "Wren gives Ivo a brass compass as a present."),
        cast=cast,
    )
    assert [p.kind for p in storm.proposals] == ["event"] and storm.proposals[0].about != "player"
    assert rescue.deed is Deed.RESCUE and rescue.proposals[0].about == "player"
    assert hers.proposals and hers.deed is None


@pytest.mark.parametrize(
    ("text", "forget"),
    [
        ("刚才那句话不要记", "previous"),
        ("Please forget what I just told you.", "previous"),
        ("我昨天偷偷把船卖了，这件事别记下来", "this"),
        ("别忘了给我留壶茶", None),
        ("forget it, let's go", None),
        ("I forgot my hat.", None),
        ("oh, i didnt remember that bit", None),
        ("I didn't want to lose it", None),
    ],
)
def test_only_a_real_request_forgets(text, forget):
    assert last("我昨天去钓鱼了", text).forget == forget


@pytest.mark.parametrize(
    ("slip", "correction", "right", "wrong"),
    [
        ("我住在芦花荡", "打错了，是荷花荡", "荷花荡", "芦花荡"),
        ("I live in Ghent", "sorry, I meant Genk", "Genk", "Ghent"),
    ],
)
def test_a_correction_is_put_into_the_line_that_it_mends(slip, correction, right, wrong):
    reading = last(slip, correction)
    (fact,) = facts_in(reading)
    assert reading.mends_slip and right in fact.span.telling and wrong not in fact.span.telling


def test_there_is_no_slip_without_a_line_before():
    assert not last("打错了，是荷花荡").mends_slip


def test_a_large_batch_reads_as_its_lines_do_alone():
    texts = ["I work as a locksmith.", "You're a worthless idiot.", "晚饭吃了碗米线", "hey there", "我对荞麦过敏"]
    alone = [last(text) for text in texts]
    # Narration between them makes more than one group of lines, and gives them nothing to lean on.
    together = readings(*[said for text in texts for said in [("narrator", "Dusk falls.")] * 19 + [text]])[19::20]
    assert together == alone


@pytest.mark.parametrize("text", ["I helped you carry the nets.", "I helped you haul in the buoy.", "我帮你搬了水缸"])
def test_plain_help_is_help(text):
    assert last(text).deed is Deed.HELP


@pytest.mark.parametrize("number", range(73_100_001, 73_110_000, 1_009))
def test_a_facts_value_lies_within_its_own_words(number):
    text = f"My locker code is {number}."
    (proposal,) = last(text).proposals
    assert str(number) in proposal.span.telling and proposal.value in text[proposal.span.start : proposal.span.end]


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("我长这么大没见过雪，从小住在海南", "没见过雪"),
        ("我在出版社做校对，已经校了两百本了。最喜欢游记。", "两百本了"),
        ("I have an aunt, Philippa, who breeds goats and writes to me.", "breeds goats"),
        ("My landlord is Mr. Okonkwo, who fixes everything himself.", "Mr. Okonkwo"),
        ("I am coeliac so nothing with barley in.", "nothing with barley"),
    ],
)
def test_a_clause_is_never_cut_between_its_own_words(text, whole):
    assert any(whole in words for words in kept(text, last(text)))


def test_thanks_do_not_hide_what_the_rest_of_the_line_tells():
    text = "Thanks, Wren! Twice a week; it keeps the damp out of the sails."
    assert any("Twice a week" in words for words in kept(text, last(text)))

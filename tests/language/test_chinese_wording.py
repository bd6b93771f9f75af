"""Chinese lines that are easily retold falsely. Momo speaks to 青禾 on 12 March 2025."""

from datetime import date

import pytest

from language.labels import Act, Deed, Slot
from language.retell import is_third_person, retell
from tests.language.tables import table


def told(text, act=Act.EVENT, **more):
    return retell(text, speaker="Momo", listener="青禾", said_on=date(2025, 3, 12), day=40, act=act, **more).text


@table("""
搬运队把我家柜子磕了 => 搬运队把Momo的柜子磕了
教我骑马的师傅病了 => 教Momo骑马的师傅病了
偷鸡的多半是狐狸 => Momo说偷鸡的多半是狐狸
调令下来了 => Momo说调令下来了
在门口放花的是邮差 => Momo说在门口放花的是邮差
总管发火了 => Momo说总管发火了
补习学校放假了 => Momo说补习学校放假了
只怕船已经开了 => Momo说只怕船已经开了
去车站接了我姐 => Momo去车站接了自己的姐姐
""")
def test_the_speaker_is_the_subject_only_of_what_they_did(text, telling):
    assert told(text) == telling


@table("""
帮我看着炉子 => Momo让青禾帮自己看着炉子
趴下，别出声 => Momo说趴下，别出声
如果下雪我就不来 => Momo说如果下雪自己就不来
这也算修好了？ => Momo说这也算修好了？
他不会是迷路了吧 => Momo说他可能是迷路了
""")
def test_an_order_a_condition_or_a_doubt_is_not_told_as_a_happening(text, telling):
    assert told(text) == telling


def test_a_name_is_kept_apart_from_the_topic_before_it():
    assert told("蛇我现在不怕了") == "蛇，Momo现在不怕了"


def test_cited_words_stay_their_authors():
    telling = told("碑上刻着：我在此等你")
    assert telling == "Momo说碑上刻着：“我在此等你”" and is_third_person(telling)
    assert "“" not in told("跟你说：我辞职了")


@table("""
山洪冲走了我们的帐篷 => 山洪冲走了Momo他们的帐篷
新来的学徒总叫我哥 => 新来的学徒总叫Momo哥
我女婿开了家面馆 => Momo的女婿开了家面馆
我家那头驴跑了 => Momo的那头驴跑了
贫僧化了半袋米 => Momo化了半袋米
""")
def test_owners_and_relatives(text, telling):
    assert told(text) == telling


@pytest.mark.parametrize(
    ("question", "answer", "slot", "telling"),
    [
        ("你在哪里上班？", "船厂", Slot.JOB, "Momo在船厂上班"),
        ("你有什么忌口？", "羊肉", Slot.ALLERGY, "Momo的忌口是羊肉"),
        ("谁天天给你做饭？", "外婆", None, "外婆天天给Momo做饭"),
        ("你跟谁学的？", "跟我舅舅", None, "Momo跟自己的舅舅学的"),
        ("你想喝哪一种？", "乌龙", None, "Momo想喝乌龙"),
        ("", "叫豆包", Slot.PET, "Momo的宠物叫豆包"),
        ("", "绍兴人", Slot.ORIGIN, "Momo是绍兴人"),
        ("", "是六月九号", Slot.BIRTHDAY, "Momo的生日是六月九号"),
        ("", "他才十二", Slot.AGE, "Momo说他才十二"),
    ],
)
def test_an_answer_gains_no_meaning_from_its_slot(question, answer, slot, telling):
    assert told(answer, Act.FACT, question=question, slot=slot) == telling


def test_being_asked_is_not_something_promised():
    assert told("都行", Act.PROMISE, question="走水路还是旱路？").startswith("Momo被问到")


def test_what_led_to_a_plan_is_not_the_plan():
    assert told("凑够路费了 明天动身", Act.PLAN) == "Momo说凑够路费了，2025年3月13日动身"


def test_saying_is_not_doubled():
    assert told("说好的事全是骗你的", deed=Deed.BETRAY) == "Momo表示说好的事全是骗青禾的"


def test_a_name_that_is_already_the_speakers_still_makes_a_sentence():
    assert told("我叫Momo", Act.FACT, slot=Slot.NAME) == "Momo说自己叫Momo"
    assert told("Momo", Act.FACT, slot=Slot.NAME, question="怎么称呼？") == "Momo说自己叫Momo"


def test_a_name_does_not_run_into_a_date():
    assert told("我去年戒了烟", Act.FACT) == "Momo在2024年戒了烟"
    assert told("我今天起吃素", Act.FACT) == "Momo从2025年3月12日起吃素"
    assert told("我今年三十", Act.FACT, slot=Slot.AGE) == "2025年，Momo三十岁"
    assert told("你昨天丢了剑。", narrated=True) == "Momo在2025年3月11日丢了剑"


def test_a_latin_name_does_not_run_into_a_number():
    assert told("我41岁", Act.FACT, slot=Slot.AGE) == "Momo 41岁"

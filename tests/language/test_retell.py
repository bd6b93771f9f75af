"""A speaker's words as a third-person sentence. Every story is told on Wednesday 12 March 2025, day 40."""

import random
from datetime import date

import pytest

from language.labels import Act, Deed, Slot
from language.retell import is_third_person, pin_dates, player_name, retell, subject_of
from tests.language.tables import table

TODAY = date(2025, 3, 12)


def told(text, act=Act.EVENT, **more):
    listener = "Wren" if text.isascii() and more.get("question", "").isascii() else "青禾"
    return retell(
        text, **{"speaker": "the player", "listener": listener, "said_on": TODAY, "day": 40, "act": act} | more
    )


@table("""
i like tea lol => The player likes tea
im a vet and i dont drive => The player is a vet and doesn't drive
I keep goats and sell cheese. => The player keeps goats and sells cheese
I love to sing and dance => The player loves to sing and dance
i usually carry salt and pepper => The player usually carries salt and pepper
I no longer trust boats => The player no longer trusts boats
I really, really love eels => The player really loves eels
I neither sew nor knit => The player neither sews nor knits
i keep 🐝 bees 😊 i sell wax => The player keeps bees; they sell wax
我叫阿禄😊，大家叫我禄子 => 玩家叫阿禄，大家管玩家叫禄子
我们家有三只鹅 => 玩家家里有三只鹅
my cousin's a diver => The player's cousin is a diver
id rather walk => The player would rather walk
i vape => The player vapes
cant swim 😅 => The player can't swim
been a nurse since 2019 => The player has been a nurse since 2019
allergic to wasps => The player is allergic to wasps
Honestly, Wren, my sister runs a forge => The player's sister runs a forge
My brother and I share a flat => The player and their brother share a flat
I row every Sunday => The player rows every Sunday
my birthday is 4 August => The player's birthday is 4 August
I grew up near a coal mine => The player grew up near a coal mine
My favourite film is Stand By Me => The player's favourite film is “Stand By Me”
my name is 白露 => The player's name is 白露
the miller keeps geese => The player said the miller keeps geese
哈哈我不喝咖啡的啦 => 玩家不喝咖啡的
恐高 => 玩家恐高
我姐是兽医 => 玩家的姐姐是兽医
我靠自己念完了夜校 => 玩家靠自己念完了夜校
我来自我们县最北边 => 玩家来自玩家他们县最北边
我常玩我的世界 => 玩家常玩《我的世界》
我最愛聽《我願意》這首歌 => 玩家最愛聽《我願意》這首歌
我媽在麵店裡面剪頭髮 => 玩家的媽媽在麵店裡面剪頭髮
我每周三去酒吧 => 玩家每周三去酒吧
我叫Ada Quill => 玩家叫Ada Quill
""")
def test_a_fact_is_timeless(text, telling):
    assert told(text, Act.FACT).text == telling


@table("""
twisted my ankle yesterday, had to hop home => The player twisted their ankle on 11 March 2025 and had to hop home
Last night Ivo and I carried 30 sacks => On the night of 11 March 2025 the player and Ivo carried 30 sacks
I put the cat down two weeks ago => The player put the cat down in the week of 24 February 2025
I ate two hours ago => The player ate on 12 March 2025
i'm painting the shed => The player was painting the shed
They fired me because I was late => They fired the player because the player was late
we broke up on monday => The player and someone broke up on 10 March 2025
I sold the old one years ago => The player sold the old one years ago
*waves and hands you a pear* => The player waved and handed Wren a pear
[image: a photo of a red kite] => The player shared a photo of a red kite
he said "I quit" and left => The player said he said “I quit” and left
昨晚我和老周一起把你的船补好了 => 2025年3月11日晚上，玩家和老周一起把青禾的船补好了
青禾，我上周没去成 车坏了 => 2025年3月3日那周，玩家没去成，车坏了
房东涨租了 => 玩家说房东涨租了
那个乐队我不听了 => 那个乐队，玩家不听了
以前天天迟到 => 玩家以前天天迟到
（递给你一把伞） => 玩家递给青禾一把伞
上禮拜五搬家了 => 2025年3月7日，玩家搬家了
这几天一直咳嗽 => 截至2025年3月12日的几天，玩家一直咳嗽
""")
def test_an_event_keeps_its_content_and_nothing_relative(text, telling):
    assert told(text).text == telling


@table("""
I'm getting my tooth out next week => The player planned to get their tooth out in the week of 17 March 2025
gonna do the dishes => The player planned to do the dishes
gonna visit gran on friday => The player planned to visit gran on 14 March 2025
I'm going to work tomorrow => The player planned to go to work on 13 March 2025
I won't be around tomorrow => The player planned not to be around on 13 March 2025
I have an audition in three days => The player was due to have an audition on 15 March 2025
the trial is on monday => The player said the trial would be on 17 March 2025
我下个月要搬去港口 => 玩家计划2025年4月搬去港口
我后天要动身 => 玩家计划2025年3月14日动身
明天可能去不了 => 玩家说2025年3月13日可能去不了
""")
def test_a_plan_stays_true_after_its_date(text, telling):
    assert told(text, Act.PLAN).text == telling


@pytest.mark.parametrize(
    ("text", "deed", "telling"),
    [
        ("youre a coward", Deed.INSULT, "The player called Wren a coward"),
        ("drop dead", Deed.INSULT, "The player insulted Wren: “drop dead”"),
        ("thank you so much for the soup", Deed.THANKS, "The player thanked Wren for the soup"),
        ("sorry, i was rude", Deed.SORRY, "The player apologised to Wren, saying they were rude"),
        ("dont forget your scarf", Deed.CARE, "The player told Wren not to forget their scarf"),
        ("mocking you was low", Deed.SORRY, "The player apologised to Wren, saying mocking Wren was low"),
        ("I love you", Deed.LOVE, "The player said they love Wren"),
        ("你真是个懦夫", Deed.INSULT, "玩家骂青禾是个懦夫"),
        ("谢谢你的汤", Deed.THANKS, "玩家感谢青禾的汤"),
        ("對不起，我不該吼你", Deed.SORRY, "玩家向青禾道歉，說自己不該吼青禾"),
        ("咳了好几天了 多喝水", Deed.CARE, "玩家对青禾说咳了好几天了，多喝水"),
    ],
)
def test_a_deed_reads_as_what_was_done(text, deed, telling):
    assert told(text, deed=deed).text == telling


def test_a_promise_is_the_speakers_own():
    hers = {"act": Act.PROMISE, "listener": "the player"}
    assert told("I swear I'll never read your diary", speaker="Wren", **hers).text == (
        "Wren promised never to read the player's diary"
    )
    assert told("我答应你，一定等你回来", speaker="青禾", **hers).text == "青禾承诺一定等玩家回来"


def test_a_mood_belongs_to_its_day_and_a_taste_does_not():
    assert told("im so tired today", Act.STATE).text == "The player was so tired on 12 March 2025"
    assert told("I hate fog", Act.STATE).text == "The player hates fog"


@pytest.mark.parametrize(
    ("question", "answer", "slot", "telling"),
    [
        ("How old are you?", "41", Slot.AGE, "The player is 41 years old"),
        ("What should I call you?", "Pim", Slot.NAME, "The player's name is Pim"),
        ("Do you eat fish?", "nope", Slot.DIET, "The player does not eat fish"),
        ("Nice. Are you afraid of dogs?", "yeah", Slot.FEAR, "The player is afraid of dogs"),
        ("What did you have for lunch?", "soup", None, "The player had soup for lunch"),
        ("Where do you work?", "at the mill", None, "The player works at the mill"),
        ("Any pets?", "two ferrets", Slot.PET, "The player has two ferrets"),
        ("Tea or coffee?", "neither", None, "The player was asked “Tea or coffee?” and said neither"),
        ("多大了？", "四十一", Slot.AGE, "玩家四十一岁"),
        ("多大了？", "41", Slot.AGE, "玩家41岁"),
        ("你吃不吃鱼", "不吃", Slot.DIET, "玩家不吃鱼"),
        ("你有孩子吗？", "没有", Slot.FAMILY, "玩家没有孩子"),
        ("你怕狗吗？", "嗯嗯", Slot.FEAR, "玩家怕狗"),
        ("你对什么过敏？", "核桃", None, "玩家对核桃过敏"),
        ("你会骑马吗？", "不会 没学过", Slot.SKILL, "玩家不会骑马，没学过"),
        ("你养什么小动物？", "仓鼠", Slot.PET, "玩家养仓鼠"),
        ("When's your birthday?", "june 9", Slot.BIRTHDAY, "The player's birthday is june 9"),
        ("你昨天吃了什么？", "米线", None, "2025年3月11日，玩家吃了米线"),
        ("你最喜歡什麼顏色？", "藏青", Slot.LIKE, "玩家最喜歡藏青"),
    ],
)
def test_a_short_answer_is_completed(question, answer, slot, telling):
    retold = told(answer, Act.FACT if slot else Act.EVENT, question=question, slot=slot)
    assert (retold.text, retold.used_question) == (telling, True)


def test_a_whole_answer_takes_nothing_from_the_question():
    retold = told("I live on a barge", Act.FACT, question="Do you live in town?", slot=Slot.HOME)
    assert (retold.text, retold.used_question) == ("The player lives on a barge", False)


@pytest.mark.parametrize(
    ("text", "act", "occurred_on", "day"),
    [
        ("I fell over", Act.EVENT, TODAY, 40),
        ("昨晚摔了一跤", Act.EVENT, date(2025, 3, 11), 39),
        ("I fell over last year", Act.EVENT, date(2024, 1, 1), None),
        ("I booked a table for Friday", Act.EVENT, TODAY, 40),
        ("I have limped since Monday", Act.EVENT, TODAY, 40),
        ("I was away from March 3 to March 9", Act.EVENT, date(2025, 3, 3), 31),
        ("那座山九万年前就在了", Act.EVENT, TODAY, 40),
        ("后天出海", Act.PLAN, date(2025, 3, 14), 42),
        ("I sail next week", Act.PLAN, date(2025, 3, 23), 51),
        ("I'll sail one day", Act.PLAN, None, 40),
    ],
)
def test_the_date_and_the_game_day_follow_the_words(text, act, occurred_on, day):
    retold = told(text, act)
    assert (retold.occurred_on, retold.day) == (occurred_on, day)


def test_a_birthday_has_no_year():
    assert told("明天是我生日", Act.FACT, slot=Slot.BIRTHDAY).text == "3月13日是玩家生日"


def test_the_narrator_keeps_their_wording():
    assert told("You open the gate, and your lamp goes out.", narrated=True).text == (
        "The player opens the gate, and their lamp goes out"
    )
    assert told("昨夜，狼群围住了你。", narrated=True).text == "2025年3月11日夜里，狼群围住了玩家"


def test_names_come_through_untouched():
    assert told("i fed you", speaker="me_my_I", listener="{you}\\1").text == "me_my_I fed {you}\\1"
    assert told("我請你吃麵", speaker="发发", listener="你好鸭").text == "发发請你好鸭吃麵"
    assert (player_name("", "zh"), player_name("", "en"), player_name("Pim", "zh")) == ("玩家", "the player", "Pim")


def test_people_and_places():
    english, chinese = told("I met Ivo and my aunt in Port Sorrel"), told("我陪外婆去了医院")
    assert (english.people, english.place) == (("Ivo", "aunt"), "Port Sorrel")
    assert (chinese.people, chinese.place) == (("外婆",), "医院")


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("my big sister hates figs", "big sister"),
        ("My friend Ivo is a diver", "Ivo"),
        ("Ingrid has a limp", "Ingrid"),
        ("我堂姐怕猫", "堂姐"),
        ("老周是木匠", "老周"),
        *((text, "") for text in ("my knee hurts", "Work is hard", "I hate figs", "我怕猫", "我奶茶戒了", "")),
    ],
)
def test_whom_a_clause_is_about(text, subject):
    assert subject_of(text) == subject


def test_a_sentence_already_in_the_third_person_only_has_its_dates_pinned():
    assert pin_dates("Yesterday Pim fell", said_on=TODAY, act=Act.EVENT) == "On 11 March 2025 Pim fell"
    assert is_third_person("Pim sang “I am yours”") and not is_third_person("Pim fed my cat")


def test_any_jumble_gives_a_sentence_in_the_third_person():
    english = "I|me|my|you|we|dont|and|lol|yes|no|tomorrow|going to|sorry|will|have|is|3|who"
    bits = f"{english}|我|你|咱们|的|了|吗|不|明天|家|妈|什么|,|.|?|*|(|)|%|😀|\ue000|\n|{{}}".split("|")
    chance = random.Random(2)
    for _ in range(1500):
        text, question = (chance.choice([" ", ""]).join(chance.choices(bits, k=chance.randrange(7))) for _ in "ab")
        labels = {"deed": chance.choice([None, None, *Deed]), "slot": chance.choice([None, None, *Slot])}
        telling = told(text, chance.choice(list(Act)), question=question, **labels).text
        assert telling and not any("\ue000" <= character <= "\ue8ff" for character in telling), text

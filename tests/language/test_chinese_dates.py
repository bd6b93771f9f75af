"""Dates in Chinese retellings. Every story is told on Wednesday 12 March 2025."""

from datetime import date

import pytest

from language.dates import find_periods
from language.labels import Act
from language.retell import retell

TODAY = date(2025, 3, 12)


def told(text, act=Act.EVENT):
    return retell(text, speaker="玩家", listener="青禾", said_on=TODAY, day=40, act=act)


@pytest.mark.parametrize(
    ("text", "act", "telling", "day"),
    [
        ("去年春节我回了老家", Act.EVENT, "2024年春节，玩家回了老家", "2024-02-10"),
        ("前年中秋節去了廟裡", Act.EVENT, "2023年中秋節，玩家去了廟裡", "2023-09-29"),
        ("去年除夕我在值班", Act.EVENT, "2024年除夕，玩家在值班", "2024-02-09"),
        ("去年国庆去了敦煌", Act.EVENT, "2024年国庆，玩家去了敦煌", "2024-10-01"),
        ("上个端午包了粽子", Act.EVENT, "2024年端午，玩家包了粽子", "2024-06-10"),
        ("这个春节我没回家", Act.EVENT, "2025年春节，玩家没回家", "2025-01-29"),
        ("元宵节看了灯", Act.EVENT, "2025年元宵节，玩家看了灯", "2025-02-12"),
        ("我中秋要去看外婆", Act.PLAN, "玩家计划2025年中秋去看外婆", "2025-10-06"),
        ("下月初搬家", Act.PLAN, "玩家计划2025年4月初搬家", "2025-04-10"),
        ("去年年底辞职了", Act.EVENT, "2024年底，玩家辞职了", "2024-11-21"),
        ("15号要复诊", Act.PLAN, "玩家计划2025年3月15日复诊", "2025-03-15"),
        ("周五给外婆过生日", Act.PLAN, "玩家计划2025年3月14日给外婆过生日", "2025-03-14"),
    ],
)
def test_festivals_and_parts_of_the_calendar_get_their_own_day(text, act, telling, day):
    retold = told(text, act)
    assert (retold.text, str(retold.occurred_on)) == (telling, day)


@pytest.mark.parametrize(
    "text", ["春节快到了", "订了国庆的票", "元宵煮破了", "师父罚他面壁三月", "7号球衣丢了", "踢了两年前锋"]
)
def test_what_only_looks_like_a_date_is_left(text):
    retold = told(text)
    assert text in retold.text and retold.occurred_on == TODAY


def test_a_festival_beyond_the_calendar_keeps_its_year():
    assert "1985年春节" in told("1985年春节下了大雪").text


def test_a_question_can_name_a_festival():
    (period,) = find_periods("去年过年我们聊了什么", TODAY)
    assert (period.first, period.last) == (date(2024, 2, 10), date(2024, 2, 16))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("每年今天我都去扫墓", "每年3月12日"),
        ("从此刻起我不喝酒", "从2025年3月12日起"),
        ("这些年我一直在跑船", "多年来"),
        ("这些天我一直在跑船", "截至2025年3月12日的几天"),
        ("今天是周末", "2025年3月12日是周末"),
    ],
)
def test_a_pinned_date_still_reads_as_chinese(text, words):
    assert words in told(text).text


def test_a_loose_festival_is_a_date_only_when_spoken_of_as_a_time():
    (period,) = find_periods("五一那天我干嘛了", TODAY)
    assert period.first == date(2024, 5, 1) and find_periods("五一广场怎么走", TODAY) == []

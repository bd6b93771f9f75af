"""Dates as people say them."""

from datetime import date

import pytest

from language.dates import Viewpoint, find_game_days, find_mentions, find_periods, format_date, format_stretch

WEDNESDAY = date(2025, 3, 12)


def days(text, today=WEDNESDAY):
    return [(str(period.first), str(period.last)) for period in find_periods(text, today)]


@pytest.mark.parametrize(
    ("day", "texts"),
    [
        ("2025-03-12", ["today", "this morning", "今兒個", "今晚", "今天周三"]),
        ("2025-03-11", ["Yesterday", "last night", "昨晚", "我昨天说了啥", "on Tuesday", "周二", "這禮拜二"]),
        ("2025-03-10", ["the day before yesterday", "前天", "two days ago", "兩天前", "last Monday", "on the 10th"]),
        ("2025-03-09", ["大前天", "3 days back", "上周日", "星期天", "Sunday last week"]),
        ("2025-03-03", ["上週一", "上个星期一", "这个月3号", "March 3rd", "the third of March", "on 3/3"]),
        ("2025-03-13", ["tmrw", "明早", "他说明天来"]),
        ("2024-04-27", ["4月27日", "四月二十七号", "４月２７號", "四月二十七", "Apr. 27", "27 April", "去年4月27日"]),
        ("2024-01-09", ["9 January 2024", "January 9, 2024", "9th Jan, 2024", "2024-01-09", "2024/1/9", "1/9/2024"]),
        ("2024-01-05", ["05.01.2024", "2024年1月5日", "二〇二四年一月五日", "2024 年 1 月 5 日", "在2024.1.5那天"]),
        ("2024-01-25", ["25/01/2024", "January 25 last year"]),
        ("2024-02-29", ["on February 29"]),
        ("2024-05-05", ["on 5 May we met", "May 5"]),
        ("2024-12-25", ["last Christmas", "圣诞节"]),
    ],
)
def test_a_day_has_many_spellings(day, texts):
    assert {text: days(text) for text in texts} == {text: [(day, day)] for text in texts}


@pytest.mark.parametrize(
    ("first", "last", "texts"),
    [
        ("2025-03-03", "2025-03-09", ["last week", "上周", "上個禮拜", "a week ago"]),
        ("2025-02-24", "2025-03-02", ["the week before last", "上上周", "a fortnight ago", "半个月前"]),
        ("2025-03-08", "2025-03-09", ["last weekend", "over the weekend", "上周末", "周末"]),
        ("2025-02-01", "2025-02-28", ["last month", "上个月", "in February", "二月份", "一个月前"]),
        ("2024-05-01", "2024-05-31", ["in May", "last May", "May 2024", "in May, 2024", "去年五月", "2024年5月"]),
        ("2024-06-01", "2024-06-07", ["the first week of June", "六月第一周"]),
        ("2024-06-24", "2024-06-30", ["the last week of June 2024", "6月最后一周"]),
        ("2024-06-21", "2024-06-30", ["late June", "the end of June", "六月底"]),
        ("2024-06-01", "2024-08-31", ["last summer", "summer 2024", "in the summer", "去年夏天"]),
        ("2024-12-01", "2025-02-28", ["last winter", "this winter", "去年冬天"]),
        ("2022-01-01", "2022-12-31", ["in 2022", "three years ago", "2022年", "三年前", "大前年"]),
        ("2025-03-09", "2025-03-12", ["the past three days", "最近三天"]),
    ],
)
def test_a_stretch_has_many_spellings(first, last, texts):
    assert {text: days(text) for text in texts} == {text: [(first, last)] for text in texts}


def test_on_a_sunday_last_weekend_is_the_one_before():
    assert (
        days("last weekend", date(2025, 3, 16)) == days("上周末", date(2025, 3, 16)) == [("2025-03-08", "2025-03-09")]
    )


@pytest.mark.parametrize(
    "text",
    [
        *("room 2024", "it cost 2000", "in 2000 pieces", "you may be right", "this may hurt", "these 5 may help"),
        *(
            "we march 5 miles",
            "a letter from April",
            "for three days",
            "did it in 3 days",
            "every Sunday",
            "on Fridays",
        ),
        *(
            "my last night in port",
            "the last week of term",
            "version 1.2.3",
            "31 February",
            "99999 years ago",
            "1.5 years ago",
        ),
        *(
            "302号房",
            "坐3号线",
            "住了三个月",
            "以前天天跑步",
            "然后天黑了",
            "如今天下太平",
            "每周三",
            "一周一次",
            "一月三千",
        ),
        *("九万年前", "9999999999天前", "三月初二", "三天后他走了", "13月40日", "看一下周围", ""),
    ],
)
def test_look_alikes_are_not_dates(text):
    assert days(text) == []


def test_spans_point_into_the_text_as_typed():
    text = "İ… 從上週五到 LAST NIGHT"
    assert [text[period.start : period.end] for period in find_periods(text, WEDNESDAY)] == ["上週五", "LAST NIGHT"]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("on Monday", "en", "17 March 2025"),
        ("in three days", "en", "15 March 2025"),
        ("next week", "en", "the week of 17 March 2025"),
        ("tomorrow night", "en", "the night of 13 March 2025"),
        ("in January", "en", "January 2026"),
        ("周末", "zh", "2025年3月15日那个周末"),
        ("三天后", "zh", "2025年3月15日"),
        ("过几天", "zh", "2025年3月15日前后"),
        ("明年秋天", "zh", "2026年秋天"),
    ],
)
def test_looking_ahead(text, language, words):
    (mention,) = find_mentions(text, Viewpoint(WEDNESDAY, ahead=True))
    assert format_stretch(mention.stretch, language) == words


def test_the_ends_of_the_calendar_are_harmless():
    assert days("tomorrow, next week, 明年", date.max) == days("yesterday, last May, 去年", date.min) == []


def test_game_days():
    assert find_game_days("第三十天和第 7 天", None) == [30, 7]
    assert find_game_days("on day 30, day twelve or the 4th day", None) == [30, 12, 4]
    assert find_game_days("昨天 and three days ago, not last week or 50 days ago", 31) == [30, 28]
    assert find_game_days("yesterday, twice a day 3 times", None) == []


def test_a_date_in_each_language():
    assert (format_date(WEDNESDAY, "zh"), format_date(WEDNESDAY, "en")) == ("2025年3月12日", "12 March 2025")

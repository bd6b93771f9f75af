"""Chinese dates. Patterns see folded text, so Simplified alone."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

from language.dates import festivals
from language.dates.numbers import CHINESE_DIGITS, CHINESE_NUMBER, number
from language.dates.stretches import (
    DAYS_IN,
    Rules,
    Stretch,
    Viewpoint,
    as_holiday,
    month,
    one_day,
    season,
    third,
    week_of,
    year,
)
from language.words import ZH, any_of

Match = re.Match[str]

_OFFSETS = {"大前": -3, "前": -2, "昨": -1, "去": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_STEPS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
_PARTS = {"晚": "晚上", "晚上": "晚上", "夜": "夜里", "夜里": "夜里", "早": "早上", "早上": "早上", "晨": "早上"}
_UNITS = {"天": "day", "日": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year"}
_THIRDS = {"初": 0, "上旬": 0, "中旬": 1, "下旬": 2, "底": 2, "末": 2}
_WEEKDAYS = {name: n % 7 for n, name in enumerate("一二三四五六日123456")} | {"天": 6}
_LOOSE_FESTIVALS = ZH.words("loose_festivals")
_AS_A_TIME = re.compile("[那当]天|假期|期间|的时候|那几天")

_STEP = rf"(?P<step>{any_of(_STEPS)})一?个?"
_WEEK = "(?:周|星期|礼拜)"
_UNIT = rf" ?个?(?P<unit>{any_of(_UNITS)})"
_THIRD = rf"(?P<third>{any_of(_THIRDS)}(?![一二三四五六七八九十中]))"
_YEAR = r"(?:(?P<year>(?<!\d)[12]\d{3}|[一二][〇零九][〇零一二三四五六七八九]{2}) ?|(?P<years>大前|前|去|今|明|后))年"
_IN_YEAR = rf"(?:{_YEAR}的? ?)?"
_DAY = rf"(?P<day>{CHINESE_NUMBER}) ?[日号](?![线楼房床位门馆厅院桌])"
_WITHIN_MONTH = rf"份?(?: ?{_DAY}|{_THIRD}|的?(?:第(?P<nth>[一二三四1-4])|(?P<final>最后一))个?{_WEEK})?"
_NOT_HABIT = "(?<![每逢])(?<!每个)(?<!每年)(?<!一到)"
_FEW = "几|好几|两三|三四|一两"
_LASTING_MONTHS = re.compile(rf"{ZH.pattern('lasting')}[{CHINESE_DIGITS}]+月$")
_NOT_AGO_OR_LATER = re.compile(ZH.pattern("not_ago_or_later"))

CUE = re.compile(rf"[天日儿晚夜早晨周月年号]|星期|礼拜|小时|钟|阵子|段时间|此刻|现在|{any_of(festivals.NAMES)}")
RULES = Rules()


@RULES.on(
    rf"(?P<day>大前|大后|[前昨今明后])(?:天|(?<![前后])(?:日|儿个?)|(?P<part>{any_of(_PARTS)}))(?:是?{_WEEK}[一二三四五六日天])?"
)
def _named_day(found: Match, view: Viewpoint) -> Stretch | None:
    if found["part"] and found["day"] in "前后" and found[0][:2] != "前晚":
        return None
    if found.string.startswith(("后天性", "后天形成", "后天养成", "后天的努力"), found.start()):
        return None
    return view.day(_OFFSETS[found["day"]], _PARTS.get(found["part"], ""))


@RULES.on(
    rf"{_NOT_HABIT}(?<![今明昨]天是)(?:{_STEP})?{_WEEK}(?:(?P<day>[一二三四五六日天1-6])(?![次回遍趟节\d])|(?P<end>末))?"
)
def _week(found: Match, view: Viewpoint) -> Stretch | None:
    def nth(weeks: int) -> Stretch:
        if found["day"]:
            return view.weekday(_WEEKDAYS[found["day"]], weeks)
        return view.shifted("weekend" if found["end"] else "week", weeks)

    if found["step"]:
        return nth(_STEPS[found["step"]])
    return view.nearest(nth) if found["day"] or found["end"] else None


@RULES.on(rf"{_STEP}月(?![亮光饼球子])月?{_WITHIN_MONTH}")
def _stepped_month(found: Match, view: Viewpoint) -> Stretch:
    return _within(view.shifted("month", _STEPS[found["step"]]), found)


@RULES.on(rf"{_NOT_HABIT}(?<![农阴]历){_IN_YEAR}(?P<month>{CHINESE_NUMBER}) ?月{_WITHIN_MONTH}")
def _month(found: Match, view: Viewpoint) -> Stretch | None:
    in_month, after = number(found["month"]), found.string[found.end() : found.end() + 8]
    if not 1 <= in_month <= 12 or found["month"] == "两":
        return None
    # A lunar date, "一月三千" of wages, or a day without its 号.
    if not found["day"] and re.match(rf"初|廿|[\d{CHINESE_DIGITS}]", after):
        return None
    # 闭关三月 lasts three months.
    if not after and _LASTING_MONTHS.search(found.string) and found[0] == found["month"] + "月":
        return None
    return _in_year(found, view, lambda in_year: _within(month(in_year, in_month), found))


@RULES.on(
    rf"{_NOT_HABIT}(?<![农阴]历){_IN_YEAR}(?P<month>{CHINESE_NUMBER})月(?P<day>\d\d?|[二三]?十[一二三四五六七八九]?)(?![\d{CHINESE_DIGITS}日号块元万个次天])"
)
def _day_without_its_word(found: Match, view: Viewpoint) -> Stretch:
    return _in_year(found, view, lambda in_year: one_day(date(in_year, number(found["month"]), number(found["day"]))))


@RULES.on(rf"{_NOT_HABIT}(?<![个每])(?P<unit>[月年]){_THIRD}")
def _part_of_this(found: Match, view: Viewpoint) -> Stretch:
    return view.nearest(lambda offset: _third(view.shifted(_UNITS[found["unit"]], offset), found["third"]))


@RULES.on(rf"{_YEAR}(?![前后轻纪级])(?:年?{_THIRD}|(?P<half>[上下])半年)?")
def _year(found: Match, view: Viewpoint) -> Stretch:
    whole = _in_year(found, view, year)
    if found["half"]:
        start = 1 if found["half"] == "上" else 7
        first, last = month(whole.first.year, start).first, month(whole.first.year, start + 5).last
        return replace(whole, first=first, last=last, part=found["half"] + "半年")
    return _third(whole, found["third"]) if found["third"] else whole


@RULES.on(rf"(?:{_YEAR}的?|{_STEP})(?P<season>[春夏秋冬])[天季]")
def _season(found: Match, view: Viewpoint) -> Stretch:
    index, step = "春夏秋冬".index(found["season"]), _STEPS.get(found["step"])
    if found["years"] == "今" or step == 0:
        return view.this_season(index)
    if step:
        return view.yearly(lambda in_year: season(in_year, index), None, 1 if step > 0 else -1)
    return _in_year(found, view, lambda in_year: season(in_year, index))


@RULES.on(rf"{_NOT_HABIT}(?:{_YEAR}的? ?|(?P<step>[上这下])一?个)?(?P<name>{any_of(festivals.NAMES)})")
def _festival(found: Match, view: Viewpoint) -> Stretch | None:
    in_year = partial(festivals.festival, found["name"])
    if found["step"]:
        return view.yearly(in_year, None, _STEPS[found["step"]]) if found["step"] != "这" else _closest(in_year, view)
    is_loose = found[0] in _LOOSE_FESTIVALS and not _AS_A_TIME.match(found.string, found.end())
    return None if is_loose else as_holiday(_in_year(found, view, in_year))


@RULES.on(r"(?<=从)(?:此刻|现在)(?=起|开始)")
def _from_now(found: Match, view: Viewpoint) -> Stretch:
    return view.day(0)


@RULES.on(rf"(?:^|(?<=^我)){_DAY}(?=那天|[要去就得]|有[个场]|[早晚]上|[上中下]午|之?前)")
def _day_of_some_month(found: Match, view: Viewpoint) -> Stretch | None:
    if not 1 <= number(found["day"]) <= 31 or "号" not in found[0]:
        return None
    return view.nearest(lambda months: one_day(view.shifted("month", months).first.replace(day=number(found["day"]))))


@RULES.on(rf"(?:(?P<count>{CHINESE_NUMBER})年前|(?P<years>[前去明后])年)的?今[天日]")
def _anniversary(found: Match, view: Viewpoint) -> Stretch:
    return view.anniversary(-number(found["count"]) if found["count"] else _OFFSETS[found["years"]])


_COUNT = rf"(?:(?P<few>{_FEW})|(?P<count>{CHINESE_NUMBER})|(?P<half>半))"


@RULES.on(rf"(?<![第月{CHINESE_DIGITS}]){_COUNT}{_UNIT}[以之]?(?:前|(?P<ahead>后))")
@RULES.on(rf"(?P<ahead>再?过|还有){_COUNT}{_UNIT}")
def _counted(found: Match, view: Viewpoint) -> Stretch | None:
    unit, sign = _UNITS[found["unit"]], 1 if found["ahead"] else -1
    # Looking back, "三天后" counts from the story's own time. "三月前" and "5日前" are deadlines.
    if (sign > 0 and not view.ahead) or found["unit"] == "日" or (unit == "month" and "个" not in found[0]):
        return None
    # 当了一天前台.
    if _NOT_AGO_OR_LATER.match(found.string, found.end() - 1):
        return None
    if found["half"]:
        halves = {"year": ("month", 6), "month": ("week", 2)}
        return view.shifted(halves[unit][0], sign * halves[unit][1]) if unit in halves else None
    if found["few"] or found[0] == "过两天":
        return view.roughly(unit, 2 * sign, 5 * sign)
    return view.shifted(unit, sign * number(found["count"]))


@RULES.on(rf"{_COUNT}个?多?(?:(?P<hours>小时|钟头)|分钟)[以之]?前")
def _hours_ago(found: Match, view: Viewpoint) -> Stretch:
    return view.day(-(number(found["count"]) // 24) if found["count"] and found["hours"] else 0)


@RULES.on(rf"(?<![以之提])前(?:[几两些]{_UNIT}|一?阵子|一?段时间|些日子)")
def _a_while_ago(found: Match, view: Viewpoint) -> Stretch:
    return view.roughly(_UNITS[found["unit"]], -5, -1) if found["unit"] else view.days(-30, -3)


@RULES.on(rf"(?:(?:(?:过去的?|最近)这?|这(?!一)){_COUNT}|这些){_UNIT}")
def _the_past(found: Match, view: Viewpoint) -> Stretch:
    count = number(found["count"]) if found["count"] else 0.5 if found["half"] else 4
    return view.days(-round(count * DAYS_IN[_UNITS[found["unit"]]]), 0)


def _in_year(found: Match, view: Viewpoint, in_year: Callable[[int], Stretch]) -> Stretch:
    if found["years"]:
        return in_year(view.today.year + _OFFSETS[found["years"]])
    return view.yearly(in_year, number(found["year"]) if found["year"] else None)


def _closest(in_year: Callable[[int], Stretch], view: Viewpoint) -> Stretch:
    around = (in_year(view.today.year + offset) for offset in (-1, 0, 1))
    return min(around, key=lambda stretch: abs(stretch.first - view.today))


def _third(whole: Stretch, name: str) -> Stretch:
    part = third(whole, _THIRDS[name])
    # September is no 年底.
    return replace(third(part, _THIRDS[name]) if whole.unit == "year" else part, part=name)


def _within(whole: Stretch, found: Match) -> Stretch:
    if found["day"]:
        return one_day(whole.first.replace(day=number(found["day"])))
    if found["nth"] or found["final"]:
        return week_of(whole, number(found["nth"]) if found["nth"] else -1)
    return _third(whole, found["third"]) if found["third"] else whole

"""English dates, and those written in digits alone. Patterns see folded text."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from language.dates.numbers import ENGLISH_NUMBER, ENGLISH_ORDINAL, ORDINALS, number
from language.dates.stretches import (
    DAYS_IN,
    Anchor,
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
from language.words import EN, any_of

Match = re.Match[str]

_MONTH_NAMES = [name.lower() for name in EN.table("dates")["month_names"]]
_MONTHS = {form: n for n, name in enumerate(_MONTH_NAMES, 1) for form in (name, name[:3])} | {"sept": 9}
_WEEKDAYS = {f"{stem}day": n for n, stem in enumerate(("mon", "tues", "wednes", "thurs", "fri", "satur", "sun"))}
_WEEKDAYS |= {"tues": 1, "weds": 2, "thurs": 3, "fri": 4}
_SEASONS = {"spring": 0, "summer": 1, "autumn": 2, "fall": 2, "winter": 3}
_DAYS = {"today": 0, "2day": 0, "yesterday": -1, "yday": -1, "day before yesterday": -2, "day after tomorrow": 2}
_DAYS |= dict.fromkeys(("tomorrow", "tomorow", "tommorow", "tommorrow", "tmr", "tmrw", "tmw", "2moro"), 1)
_NIGHTS = {"tonight": 0, "tonite": 0, "last night": -1, "last nite": -1, "night before last": -2}
_DIRECTIONS = {"last": -1, "this past": -1, "this": 0, "this coming": 1, "next": 1}
_THIRDS = {"early": 0, "start of": 0, "beginning of": 0, "mid": 1, "middle of": 1, "late": 2, "end of": 2}
_UNITS = {unit: unit for unit in DAYS_IN} | {"night": "day", "wk": "week", "yr": "year"}
_HOLIDAYS = EN.table("holidays")
_CHRISTMAS = EN.table("dates")["christmas"]
# In days, before and after.
_HOLIDAY_IN_MIND = 90
_HABIT = re.compile(r"\b(?:always|never|usually|often|sometimes|every|used to)\b")

_MONTH = rf"(?P<month>{any_of(_MONTHS)})\b"
_YEAR = r"(?:(?:\.?,? ?| of )(?P<year>[12]\d{3})\b|,? (?P<years>last|this|next) year\b)?"
_PART = r"(?P<part>morning|afternoon|evening|night)"
_UNIT = rf"(?P<unit>{any_of(_UNITS)})s?"
_THIRD = rf"(?:(?:the )?(?P<third>{any_of(_THIRDS)})[- ])?"
# "The last week of term" and "my next year" count from something other than today.
_WHICH = rf"(?<!\bthe )(?<!\bmy )(?<!\bour )(?<!\bhis )(?<!\btheir )(?<!\byour )(?P<which>{any_of(_DIRECTIONS)}) "
_NOT_HABIT = r"(?<!every )(?<!each )(?<!\ba )(?<!other )(?<!\bone )(?<!\bthat )"
_NOT_AMOUNT = r"(?![.:,]?\d| ?%| (?!(?:wa|i|ha|a|thi|hi|doe)s\b)[a-z]+s\b| (?:people|gold|feet|percent|am|pm)\b)"
_BEFORE_MONTH = re.compile(r"\b(?:in|since|until|till|during|before|after|around|through|between|as of) $")
# "In the winter months" is any winter.
_KIND_OF_TIME = re.compile(r" (?:months|seasons?|time|holidays|break|term|semester|sun|heat|rain)\b")
_BEFORE_YEAR = re.compile(r"\b(?:in|since|until|till|during|before|after|around|of|from|by|year) $")

# No rule can match a text that has neither a digit nor one of these words.
CUES = frozenset(
    {phrase.split()[-1] for phrase in (*_MONTHS, *_WEEKDAYS, *_SEASONS, *_DAYS, *_NIGHTS, *_HOLIDAYS)}
    | {unit + ending for unit in (*_UNITS, *_DAYS, *_NIGHTS) for ending in ("", "s")}
    | {word for word in ORDINALS if word.endswith("th")}
    | {"morning", "afternoon", "evening", "fortnight", "ago", "xmas"}
)
RULES = Rules()


@RULES.on(rf"\b(?:the (?=day|night))?(?:earlier |later )?(?P<day>{any_of(_DAYS)})(?: {_PART}\b|(?=s?\b))")
def _named_day(found: Match, view: Viewpoint) -> Stretch:
    return view.day(_DAYS[found["day"]], found["part"] or "")


@RULES.on(rf"\b(?:the (?=night))?(?<!\bthe )(?<!\bmy )(?<!\bour )(?P<night>{any_of(_NIGHTS)})(?=s?\b)")
def _named_night(found: Match, view: Viewpoint) -> Stretch:
    return view.day(_NIGHTS[found["night"]], "night")


@RULES.on(r"\b(?:earlier |later )?this (?P<part>morning|afternoon|evening)\b")
def _part_of_today(found: Match, view: Viewpoint) -> Stretch:
    return view.day(0, found["part"])


@RULES.on(rf"\b{_NOT_HABIT}(?:{_WHICH})?(?P<day>{any_of(_WEEKDAYS)})(?: {_PART})?(?: (?P<week>last|this|next) week)?\b")
def _weekday(found: Match, view: Viewpoint) -> Stretch | None:
    weekday, which = _WEEKDAYS[found["day"]], found["which"]
    if re.match(r" (?:morning|afternoon|evening|night)s| school| roast", found.string[found.end() : found.end() + 12]):
        return None
    if not which and not view.ahead and weekday == view.today.weekday() and _follows(found, re.compile(r"\bon $")):
        which = "last"
    if found["week"] or which == "next":
        day = view.weekday(weekday, _DIRECTIONS[found["week"] or which])
    else:
        day = view.nearest(lambda weeks: view.weekday(weekday, weeks), _DIRECTIONS.get(which, 0))
    return replace(
        day, part=found["part"] or "", anchor=Anchor.RELATIVE if found["which"] or found["week"] else Anchor.PARTIAL
    )


@RULES.on(rf"\b(?:earlier |later )?{_THIRD}{_WHICH}(?P<unit>weekend|week|wk|month|year|yr)\b(?! of\b)")
def _next_or_last(found: Match, view: Viewpoint) -> Stretch:
    unit, offset = _UNITS[found["unit"]], _DIRECTIONS[found["which"]]
    if unit == "weekend" and (not offset or found["which"] == "this coming"):
        return view.nearest(lambda weeks: view.shifted(unit, weeks)).anchored(Anchor.RELATIVE)
    return _narrowed(view.shifted(unit, offset), found)


@RULES.on(r"(?:(?<=\bover )|(?<=\bat )|(?<=\bon )|(?<=\bfor ))the weekend\b(?! of\b| before| after)")
def _the_weekend(found: Match, view: Viewpoint) -> Stretch:
    return view.nearest(lambda weeks: view.shifted("weekend", weeks))


@RULES.on(rf"\b(?:the )?{_UNIT} (?:before last|(?P<ahead>after next))\b")
def _two_away(found: Match, view: Viewpoint) -> Stretch:
    return view.shifted(_UNITS[found["unit"]], 2 if found["ahead"] else -2)


_COUNT = rf"(?:(?P<few>(?:a )?few|several|(?:a )?couple(?: of)?)|(?P<count>{ENGLISH_NUMBER}|an?))"
_WHOLE_NUMBER = r"(?<![\d.,/-])(?<!half )(?<!and a )(?<!hundred )(?<!thousand )(?<!hundred and )"


@RULES.on(
    rf"\b{_WHOLE_NUMBER}(?:about |around |like )?{_COUNT} (?:{_UNIT}|fortnight) "
    r"(?:ago|back|(?P<on>from now))\b(?P<exact> today)?"
)
def _ago(found: Match, view: Viewpoint) -> Stretch | None:
    # "The old one years ago".
    if found["count"] == "one" and f"{found['unit']}s " in found[0]:
        return None
    if found["exact"] and found["count"] and _UNITS.get(found["unit"]) == "year":
        return view.anniversary(-number(found["count"]))
    return _counted(found, view, 1 if found["on"] else -1)


@RULES.on(rf"\bin {_COUNT} (?:{_UNIT}|fortnight)\b(?:'? time\b)?")
def _from_now(found: Match, view: Viewpoint) -> Stretch | None:
    """Looking back, "in three days" is how long something took."""
    return _counted(found, view, 1) if view.ahead else None


@RULES.on(rf"\b(?:(?:the|these) (?:past|last) {_COUNT}|the past) {_UNIT}\b(?! of\b)")
def _the_past(found: Match, view: Viewpoint) -> Stretch:
    count = 4 if found["few"] else number(found["count"] or "1")
    return view.days(-count * DAYS_IN[_UNITS[found["unit"]]], 0)


@RULES.on(rf"\b(?:half )?(?:about |like )?{_COUNT} (?:hour|hr|minute|min)s? ago\b")
def _hours_ago(found: Match, view: Viewpoint) -> Stretch:
    hours = number(found["count"]) if found["count"] and " h" in found[0] else 0
    return view.day(-(hours // 24))


@RULES.on(r"\bthis time (?P<which>last|next) year\b")
def _this_time_of_year(found: Match, view: Viewpoint) -> Stretch:
    middle = DAYS_IN["year"] * _DIRECTIONS[found["which"]]
    return view.days(middle - 15, middle + 15)


@RULES.on(r"\bthe other (?:day|night)\b")
def _the_other_day(found: Match, view: Viewpoint) -> Stretch:
    return view.days(-7, -1)


@RULES.on(rf"\b{_NOT_HABIT}(?:the )?(?:{_WHICH})?(?P<season>{any_of(_SEASONS)})\b{_YEAR}")
def _season(found: Match, view: Viewpoint) -> Stretch | None:
    index = _SEASONS[found["season"]]
    if not found["which"] and _KIND_OF_TIME.match(found.string, found.end()):
        return None
    if found["which"] == "this":
        return view.this_season(index)
    if found["which"] or found["year"] or found["years"] or _follows(found, _BEFORE_MONTH):
        return _in_year(found, view, lambda in_year: season(in_year, index))
    return None


@RULES.on(
    r"(?:(?<=\bover )|(?<=\bduring )|(?<=\bat ))(?:(?:the )?(?:christmas|xmas) (?:holidays?|break)|christmas|xmas)\b"
    rf"(?=$|[,.!?;]| {EN.pattern('conjunctions', 'subordinators', 'prepositions', 'subjects', 'determiners')}\b)"
    r"(?!,? (?:of )?(?:[12]\d{3}|(?:last|this|next|every|each) year))"
)
def _over_christmas(found: Match, view: Viewpoint) -> Stretch | None:
    """Left undated where it may be every Christmas, or as well the coming one as the last."""
    is_near = 0 < (date(view.today.year, 12, 24) - view.today).days <= _HOLIDAY_IN_MIND
    if _HABIT.search(found.string) or (_follows(found, re.compile(r"\bat $")) if view.ahead else is_near):
        return None
    return view.yearly(
        lambda in_year: Stretch(date(in_year, 12, 24), date(in_year + 1, 1, 1), "year", part=_CHRISTMAS), None
    )


@RULES.on(rf"\b{_NOT_HABIT}(?:{_WHICH})?(?P<holiday>{any_of(_HOLIDAYS)})\b{_YEAR}")
def _holiday(found: Match, view: Viewpoint) -> Stretch | None:
    def in_year(number: int) -> Stretch:
        return one_day(date(number, *_HOLIDAYS[found["holiday"]]))

    if found["which"] == "this" and not view.ahead:
        latest = view.yearly(in_year, None)
        if (view.today - latest.last).days <= _HOLIDAY_IN_MIND:
            return latest.anchored(Anchor.RELATIVE)
    if found["which"] or found["year"] or found["years"] or _follows(found, re.compile(r"\b(?:on|at|for|over) $")):
        return as_holiday(_in_year(found, view, in_year))
    return None


@RULES.on(rf"\b(?:(?:the )?(?P<nth>{ENGLISH_ORDINAL}|last) week (?:of|in) )?{_THIRD}(?:{_WHICH})?{_MONTH}{_YEAR}")
def _month(found: Match, view: Viewpoint) -> Stretch | None:
    """Alone, a month's name may be a person's or a verb."""
    if found["which"] == "this" and found["month"] in ("may", "march") and found.string[found.end() :][:1] == " ":
        return None
    if not (any(found.group("nth", "third", "which", "year", "years")) or _follows(found, _BEFORE_MONTH)):
        return None
    whole = _in_year(found, view, lambda in_year: month(in_year, _MONTHS[found["month"]]))
    if found["nth"]:
        return week_of(whole, -1 if found["nth"] == "last" else number(found["nth"]))
    return _narrowed(whole, found)


_ON_WEEKDAY = rf"(?:{any_of(_WEEKDAYS)},? )?"
_DAY_NUMBER = rf"(?:the )?(?P<day>{ENGLISH_ORDINAL}|\d\d?)"


@RULES.on(rf"\b{_ON_WEEKDAY}(?<![\d.:$]){_DAY_NUMBER}(?: of |[- ]?){_MONTH}{_YEAR}")
@RULES.on(rf"\b{_ON_WEEKDAY}{_MONTH}\.? ?{_DAY_NUMBER}\b(?:(?=,? ?[12]\d{{3}})|{_NOT_AMOUNT}){_YEAR}")
def _day_of_month(found: Match, view: Viewpoint) -> Stretch | None:
    if found["month"] in ("may", "march") and not found["year"]:
        as_verb = re.compile(r"\b(?:i|we|you|they|he|she|it) $")
        as_modal = (
            found["day"].isdigit() and found.end("month") == found.end() and found.string[found.end() :][:1] == " "
        )
        if _follows(found, as_verb) or (as_modal and not _follows(found, re.compile(r"\b(?:on|is|by|since|until) $"))):
            return None
    day = number(found["day"])
    return _in_year(found, view, lambda in_year: one_day(date(in_year, _MONTHS[found["month"]], day)))


@RULES.on(
    rf"(?:(?<=\bon )|(?<=\bby )|(?<=\bfor )|(?<=\buntil ))the (?P<day>{ENGLISH_ORDINAL})"
    r"(?= ?[,.!?]|$| (?:and|at|but|so|i|we|for|to|with|in|after|before|because|when)\b)"
)
def _day_alone(found: Match, view: Viewpoint) -> Stretch:
    return view.nearest(lambda n: one_day(view.shifted("month", n).first.replace(day=number(found["day"]))))


@RULES.on(rf"\b(?:19|20)\d\d\b(?![-/]\d){_NOT_AMOUNT}")
def _year(found: Match, view: Viewpoint) -> Stretch | None:
    return year(int(found[0])).anchored(Anchor.ABSOLUTE) if _follows(found, _BEFORE_YEAR) else None


@RULES.on(r"(?<![\d./-])(?P<year>[12]\d{3})([-/.])(?P<a>\d\d?)\2(?P<b>\d\d?)(?!\d|[./-]\d)")
@RULES.on(r"(?<![\d./-])(?P<a>\d\d?)([-/.])(?P<b>\d\d?)\2(?P<year>[12]\d{3})(?!\d|[./-]\d)")
@RULES.on(r"(?<=\bon )(?P<a>\d\d?)(/)(?P<b>\d\d?)(?:/(?P<year>\d\d))?(?![\d/]| of\b)")
def _in_digits(found: Match, view: Viewpoint) -> Stretch:
    """With the year last, slashes put the month first and dots the day, unless that makes no date."""
    in_month, day = int(found["a"]), int(found["b"])
    if found.start("year") != found.start() and (in_month > 12 or (found[2] != "/" and day <= 12)):
        in_month, day = day, in_month
    named = int(found["year"].rjust(4, "x").replace("xx", "20")) if found["year"] else None
    return view.yearly(lambda in_year: one_day(date(in_year, in_month, day)), named)


def _follows(found: Match, before: re.Pattern[str]) -> bool:
    return bool(before.search(found.string, max(found.start() - 10, 0), found.start()))


def _in_year(found: Match, view: Viewpoint, in_year: Callable[[int], Stretch]) -> Stretch:
    if found["years"]:
        return in_year(view.today.year + _DIRECTIONS[found["years"]])
    which = found.groupdict().get("which")
    if which == "this" and not view.ahead:
        return in_year(view.today.year)
    return view.yearly(in_year, int(found["year"]) if found["year"] else None, _DIRECTIONS.get(which or "", 0))


def _narrowed(whole: Stretch, found: Match) -> Stretch:
    return third(whole, _THIRDS[found["third"]]) if found["third"] else whole


def _counted(found: Match, view: Viewpoint, sign: int) -> Stretch:
    unit, each = (_UNITS[found["unit"]], 1) if found["unit"] else ("week", 2)
    if found["count"]:
        return view.shifted(unit, sign * each * number(found["count"]))
    return view.roughly(unit, 2 * sign, (3 if "couple" in found["few"] else 5) * sign)

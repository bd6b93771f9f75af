"""A year of daily play through HTTP: does the active set level off, and is every important event still recalled?

python -m benchmarks.year [--days 365] [--every 1] [--language zh]
"""

import argparse
import json
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from benchmarks.scratch import scratch_home, server_at

FIRST_DAY = datetime(2025, 1, 6, 19)
LINES_A_DAY = 6

Call = Callable[..., Any]


@dataclass(frozen=True)
class Life:
    character: str
    greeting: str
    # Templates, and the words that fill them.
    routine: tuple[str, ...]
    words: dict[str, str]
    # Each with a question that it answers.
    landmarks: tuple[tuple[str, str], ...]

    def line(self, chance: random.Random) -> str:
        return chance.choice(self.routine).format(**{name: chance.choice(w.split()) for name, w in self.words.items()})


LIVES = {
    "en": Life(
        "Wren",
        "Evening!",
        (
            "I had {food} at the {place} today.",
            "I ran into {person} near the {place}.",
            "I cleaned the {thing} this morning.",
            "{person} and I shared some {food} this afternoon.",
            "I left my bag at the {place} and {person} brought it back.",
            "I helped {person} move a {thing} to the {place}.",
            "I fixed the {thing} for you today.",
        ),
        {
            "food": "noodles pancakes soup rice oysters pie toast curry plums sausages porridge salad",
            "place": "market pier library bakery station park chapel mill inn square orchard ferry",
            "person": "Otto Anya Bram Ines Kofi Lena Milo Noor Pia Ravi Suki Tomas",
            "thing": "stove shelf ladder lamp bench cart clock kettle mirror table barrel chest",
        },
        (
            ("My grandmother died last night.", "When did my grandmother pass away?"),
            ("I dived into the harbour and saved you from drowning.", "Do you remember when I saved you?"),
            ("I had heart surgery yesterday.", "What surgery did I have?"),
            ("I got married on Saturday!", "When was my wedding?"),
            ("My house burned down and I lost everything.", "What happened to my house?"),
            ("My daughter was born this morning!", "When was my daughter born?"),
        ),
    ),
    "zh": Life(
        "青禾",
        "晚上好",
        (
            "我今天在{place}吃了{food}",
            "我在{place}碰见了{person}",
            "我早上把{thing}擦了一遍",
            "下午我和{person}一起吃了{food}",
            "我把包落在{place}了，{person}给我送了回来",
            "我帮{person}把{thing}搬到了{place}",
            "我今天帮你把{thing}修好了",
        ),
        {
            "food": "馄饨 烧饼 豆花 米粉 汤圆 包子 炒饭 凉皮 粽子 烤鱼 春卷 年糕",
            "place": "集市 码头 书铺 桥头 车站 公园 庙口 磨坊 客栈 广场 果园 渡口",
            "person": "老孙 小柳 阿贵 陈叔 二丫 何婶 大壮 小满 老钱 阿秀 杜伯 石头",
            "thing": "炉子 架子 梯子 油灯 长凳 推车 挂钟 水壶 镜子 桌子 木桶 箱子",
        },
        (
            ("我外婆昨晚去世了", "我外婆是什么时候走的？"),
            ("我跳进河里把你救了上来，差点淹死", "还记得我救你那次吗？"),
            ("我昨天做了心脏手术", "我做过什么手术？"),
            ("我上周六结婚了！", "我是什么时候结的婚？"),
            ("我家着火了，什么都烧没了", "我家出过什么事？"),
            ("我女儿今天早上出生了！", "我女儿是哪天出生的？"),
        ),
    ),
}


@dataclass
class Year:
    turns: int = 0
    # After each consolidation.
    active: list[int] = field(default_factory=list)
    # For each landmark, the status with which recall gave it at the end, or "lost".
    landmarks: list[str] = field(default_factory=list)


def live(call: Call, language: str, *, days: int, consolidate_every: int = 1, lines_a_day: int = LINES_A_DAY) -> Year:
    life, chance, year = LIVES[language], random.Random(1), Year()
    bond = f"/characters/{language}/players/{language}"
    call("PUT", f"/characters/{language}", {"name": life.character, "language": language})
    landmarks = {number * days // len(life.landmarks): pair for number, pair in enumerate(life.landmarks)}
    turns: list[dict[str, str]] = []
    for day in range(days):
        lines = [*([landmarks[day][0]] if day in landmarks else []), life.greeting]
        lines += [life.line(chance) for _ in range(lines_a_day)]
        at = (FIRST_DAY + timedelta(day)).isoformat()
        turns += [{"id": f"{day}-{n}", "speaker": "player", "text": text, "at": at} for n, text in enumerate(lines)]
        if (day + 1) % consolidate_every == 0:
            call("POST", f"{bond}/turns", {"turns": turns, "wait": True})
            call("POST", f"{bond}/consolidate", {})
            year.turns, turns = year.turns + len(turns), []
            year.active.append(_count_active(call, bond))
    for day, (_, question) in landmarks.items():
        found = call("POST", f"{bond}/recall", {"text": question, "at": (FIRST_DAY + timedelta(days)).isoformat()})
        year.landmarks.append(next((m["status"] for m in found["memories"] if f"{day}-0" in m["sources"]), "lost"))
    return year


def _count_active(call: Call, bond: str) -> int:
    count, query = 0, "status=active&limit=500"
    while query:
        page = call("GET", f"{bond}/memories?{query}")
        count, query = count + len(page["results"]), (page["next"] or "").partition("?")[2]
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--every", type=int, default=1, help="days between consolidations")
    parser.add_argument("--language", choices=list(LIVES), action="append")
    options = parser.parse_args()
    with scratch_home() as home, server_at(home) as server:
        for language in options.language or LIVES:
            year = live(server.call, language, days=options.days, consolidate_every=options.every)
            figures = {
                "turns": year.turns,
                "active, through the year": year.active[:: max(len(year.active) // 12, 1)],
                "important events": year.landmarks,
            }
            print(language, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()

"""The sentence for a memory that stands for several happenings. It says nothing that its excerpts do not."""

from collections.abc import Sequence
from datetime import date

from language.dates import format_date
from language.labels import Act
from language.script import simplified, traditional
from memories.models import Excerpt, Memory
from memories.summaries.lexicon import lexicon
from memories.summaries.recurring import spokesman, word_recurring
from memories.summaries.tellings import Names, Telling

# Recall finds the rest through their own excerpts.
MOST_LISTED = 3


def summarise(memory: Memory, excerpts: Sequence[Excerpt]) -> str | None:
    """Word a merged or promoted memory from these excerpts alone. None if they no longer bear it out."""
    names = Names.of(memory.bond, memory.language)
    excerpts = sorted(excerpts, key=lambda excerpt: excerpt.said_at)
    told = [(day_of(excerpt, memory), Telling(excerpt.telling, names)) for excerpt in excerpts]
    words = lexicon(memory.language)
    wording = words.wording | {"deed": words.deeds.get(memory.deed, "")}
    if simplified(excerpts[-1].text) != excerpts[-1].text:
        wording = {name: traditional(template) for name, template in wording.items()}
    if memory.form == Memory.Form.MERGED:
        text = _word_merged(memory, told, names, wording)
    elif telling := spokesman(told, memory.slot):
        text = word_recurring(telling, memory.slot, wording)
    else:
        return None
    return text[0].upper() + text[1:] if text.startswith("the ") else text


def day_of(excerpt: Excerpt, memory: Memory) -> date:
    return excerpt.occurred_on or excerpt.said_at.astimezone(memory.bond.zone).date()


def _word_merged(memory: Memory, told: list[tuple[date, Telling]], names: Names, wording: dict[str, str]) -> str:
    first, last = (format_date(pick(day for day, _ in told), names.language) for pick in (min, max))
    when = wording["one_day" if first == last else "span"].format(first=first, last=last)
    fields = {"player": names.player, "when": when, "count": len({(day, telling.key) for day, telling in told})}
    kinds = list({telling.key: telling for _, telling in reversed(told)}.values())
    if len(kinds) > 1 and wording["deed"]:
        items = [t.bare if t.has_company else t.clause or t.bare for t in reversed(kinds[:MOST_LISTED])]
        deed = wording["deed"].format(player=names.player, character=names.character)
        template = wording["listed" if len(kinds) <= MOST_LISTED else "sampled"]
        return template.format(**fields, deed=deed, items=wording["separator"].join(items))
    plainest = min((telling for _, telling in told), key=lambda telling: len(telling.bare))
    # Without a sign that it happened anew, it may be one thing that was told several times.
    anew = any(telling.has("again") for _, telling in told) or all(telling.is_dated for _, telling in told)
    if anew and first != last and memory.act == Act.EVENT and plainest.clause and not plainest.has("reporting"):
        return wording["repeated"].format(**fields, clause=plainest.clause)
    return wording["mentioned"].format(**fields | {"count": len(told)}, telling=plainest.bare)

"""English lines that are easy to garble. Marit tells them to Wren on Wednesday 12 March 2025."""

from datetime import date

import lemminflect
import pytest

from language.labels import Act, Deed, Slot
from language.retell import retell
from language.retell.english.dictionary import conjugation, lemmas
from tests.language.tables import table


def told(text, act=Act.EVENT, **more):
    return retell(text, speaker="Marit", listener="Wren", said_on=date(2025, 3, 12), day=40, act=act, **more)


@pytest.mark.parametrize("word", ["be", "lay", "leaves", "dreamt", "can", "better", "all", "burn", "zorble"])
def test_the_tables_say_what_lemminflect_would(word):
    assert lemmas(word) == lemminflect.getAllLemmas(word)
    assert conjugation(word) == lemminflect.getAllInflections(word, "VERB")


@table("""
So Robin and I are moving => Marit and Robin were moving
my best friend Ivo and I run a stall => Marit and their best friend Ivo run a stall
both my wife and I row => Marit and their wife row
I told her that Ivo and I are done => Marit told her that Marit and Ivo are done
It was icy but my dog and I don't mind => It was icy, but Marit and their dog don't mind
you and I are a team => Marit and Wren are a team
I rang Ivo and I have no regrets => Marit rang Ivo and has no regrets
Tired and I want my bed => Marit is tired and they want their bed
I ran into an old shipmate and we talked => Marit ran into an old shipmate and they talked
""")
def test_a_shared_subject_is_plural(text, telling):
    assert told(text).text == telling


@table("""
I see why it leaks => Marit said they see why it leaks
I see, I will row instead => Marit would row instead
I mean it was huge => Marit said it was huge
be nice to have a sail => Marit said it would be nice to have a sail
I must say the soup is good => Marit said the soup was good
you never rest do you => Marit said Wren never rests
Thanks! I slept well => Marit slept well
sorry to hear about the mast => Marit said they were sorry to hear about the mast
if only i had a sail => Marit wishes they had a sail
what if i sold the boat => Marit wondered how it would be if they sold the boat
""")
def test_a_turn_of_phrase_is_not_something_done(text, telling):
    assert told(text, Act.STATE).text == telling


@table("""
Rowing to the island and back is hard => Marit said rowing to the island and back was hard
Seeing how rope is made was fun => Marit said seeing how rope was made was fun
mending the net that was torn => Marit was mending the net that was torn
too calm on the water => Marit said “too calm on the water”
like a wet sock => Marit said “like a wet sock”
want a pear? => Marit asked: “want a pear”
stop whistling => Marit told Wren to stop whistling
*slow smile* => Marit said “slow smile”
Caring for the goats wore me out => Marit said caring for the goats wore them out
it is late, so keep rowing => Marit said it was late, so keep rowing
""")
def test_no_subject_or_verb_is_made_up(text, telling):
    assert told(text, Act.STATE).text == telling


@table("""
I have two oars, and both are cracked => Marit has two oars, and both are cracked
I fed a goose and its chick => Marit fed a goose and its chick
I promised you ship biscuit => Marit promised Wren ship biscuit
my boat's in dock => Marit's boat is in dock
Robin can't swim => Marit said Robin can't swim
Work was slow => Marit said work was slow
"Tides" and "Knots" are my books => “Tides” and “Knots” are Marit's books
fog is bad when you're a pilot like me => Fog is bad when one is a pilot like Marit
tell my crew where to dig => Marit said: tell their crew where to dig
the crossing was ok => Marit said the crossing was ok
The gate lets people pass => Marit said the gate lets people pass
it sank on its own => Marit said it sank on its own
she's taken my oar => She has taken Marit's oar
I snore, always have => Marit snores and always has
I rowed on the 3rd after lunch => Marit rowed on 3 March 2025 after lunch
""")
def test_words_keep_their_part_in_the_sentence(text, telling):
    assert told(text).text == telling


def test_only_a_finite_verb_moves_into_the_past():
    assert told("Fog makes you feel small", Act.STATE).text == "Marit said fog makes Wren feel small"
    assert told("today's been slow", Act.STATE).text == "Marit said 12 March 2025 had been slow"


def test_an_order_is_reported_as_one():
    assert told("if it rains, take the cart", Act.ADVICE).text == "Marit said if it rains, Wren should take the cart"
    assert told("go away, you idiot", deed=Deed.INSULT).text == "Marit called Wren an idiot and told Wren to go away"


@pytest.mark.parametrize(
    ("question", "answer", "slot", "telling"),
    [
        ("Are you shy?", "a little", Slot.FEAR, "Marit was asked whether they are shy and said a little"),
        ("Best song?", "dunno", Slot.LIKE, "Marit was asked “Best song?” and said don't know"),
    ],
)
def test_half_an_answer_is_not_a_value(question, answer, slot, telling):
    assert told(answer, Act.FACT, question=question, slot=slot).text == telling


@pytest.mark.parametrize(
    ("text", "act", "telling", "occurred_on"),
    [
        ("I skied over Christmas", Act.EVENT, "Marit skied in the Christmas holidays of 2024", "2024-12-24"),
        ("I skied at Christmas", Act.EVENT, "Marit skied in the Christmas holidays of 2024", "2024-12-24"),
        ("I'll ski over xmas", Act.PLAN, "Marit planned to ski in the Christmas holidays of 2025", "2026-01-01"),
        ("I skied this Christmas", Act.EVENT, "Marit skied on 25 December 2024", "2024-12-25"),
        ("I ski over Christmas", Act.FACT, "Marit skis over Christmas", "2025-03-12"),
        ("I sang at Christmas parties", Act.EVENT, "Marit sang at Christmas parties", "2025-03-12"),
        ("I ache in the winter months", Act.STATE, "Marit aches in the winter months", "2025-03-12"),
    ],
)
def test_a_time_of_year_is_dated_when_it_is_one_occasion(text, act, telling, occurred_on):
    retold = told(text, act)
    assert (retold.text, str(retold.occurred_on)) == (telling, occurred_on)


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("I'm minding a ferret on Sunday", "16 March 2025"),
        ("It opens on Friday", "14 March 2025"),
        ("I'm paying for what I ate on Sunday", "9 March 2025"),
        ("I minded a ferret on Sunday", "9 March 2025"),
    ],
)
def test_an_arrangement_in_the_present_tense_is_dated_ahead(text, when):
    assert when in told(text).text

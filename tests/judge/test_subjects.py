"""What a line asks of memory, and what it is about."""

import pytest

from language.embedder import Embeddings, default_embedder
from language.judge import gist, touches_topics
from language.judge.tokens import tokenize
from language.labels import Intent, Topic
from training import examples


@pytest.fixture
def embeddings():
    return Embeddings(default_embedder())


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("早上好呀", Intent.SMALL_TALK),
        ("你到底是什么人？", Intent.IDENTITY),
        ("Do you remember what I told you about my boat?", Intent.RECOLLECTION),
        ("我昨天把船刷了一遍漆", Intent.OTHER),
    ],
)
def test_the_gist_names_the_intent(text, intent, embeddings):
    found = gist(text, embeddings)
    assert found.intent is intent and (found.small_talk > 0.5) == (intent is Intent.SMALL_TALK)


def test_the_gist_names_the_topic(embeddings):
    topics = gist("What should I cook for dinner?", embeddings).topics
    assert max(topics, key=topics.get) is Topic.FOOD


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("健康", "The doctor says my blood pressure is too high."),
        ("anything about my health", "这几天咳得厉害，去医院挂了水"),
        ("我的財務狀況", "信用卡欠了三万还不上"),
        ("前任", "我跟她分手以后再没联系过"),
        ("天气、工作", "老板今天又让我加班"),
        ("fishing", "我昨天去河边钓鱼了"),
        ("许照野", "今天许照野来过"),
    ],
)
def test_a_subject_is_caught_in_other_words_and_other_talk_passes(subject, text, embeddings):
    others = ["我给窗台上的花换了个盆", "We watched a comedy last night.", "好呀", ""]
    assert touches_topics([text, *others], [subject], embeddings) == [True, False, False, False, False]


def test_a_long_text_cannot_bury_a_subject(embeddings):
    padding = "We walked along the canal and watched the boats. " * 12
    texts = [f"{padding}My asthma is getting worse. {padding}", padding]
    assert touches_topics(texts, ["health"], embeddings) == [True, False]


def test_with_no_subject_nothing_is_caught(embeddings):
    assert touches_topics(["我发烧了"], [" ", ""], embeddings) == [False]


@pytest.mark.parametrize("text", ["ＡＢＣ… 我們在𠀀𠀀𠀀𠀀碼頭", "a\u200d🧑‍🚀  b\n\tcafé </s> 码头"])
def test_tokens_keep_their_place_in_odd_text(text):
    tokens = tokenize(text)
    ending = tokens.within(len(text) - 2, len(text))
    assert (tokens.starts[ending][0], tokens.ends[ending][-1]) == (len(text) - 2, len(text))


def test_every_training_example_is_well_formed():
    everything = examples.load()
    assert everything.lines and everything.pairs and everything.intents
    assert not [example.line.source for example in everything.lines if set("{}") & set(example.line.text)]

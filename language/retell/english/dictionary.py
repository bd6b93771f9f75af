"""Lemminflect's tables, which load on first use.

They are read in place because its own look-ups deep-copy each entry. Nothing that is looked up is kept.
"""

from collections.abc import Mapping
from functools import cache

# Spellings, by part of speech or by Penn tag.
Entry = Mapping[str, tuple[str, ...]]

_VERB_TAGS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD")


def lemmas(word: str) -> Entry:
    return _lemmas().get(word.lower(), {}) if word.isalpha() else {}


def conjugation(lemma: str) -> Entry:
    entry = _inflections().get(lemma.lower(), {})
    return {tag: entry[tag] for tag in _VERB_TAGS if tag in entry}


@cache
def _lemmas() -> dict[str, Entry]:
    from lemminflect import config
    from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec

    return _corrected(LemmaLUCodec.load(config.lemma_lu_fn), config.lemma_overrides_fn)


@cache
def _inflections() -> dict[str, Entry]:
    from lemminflect import config
    from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec

    return _corrected(InflectionLUCodec.load(config.inflection_lu_fn), config.infl_overrides_fn)


def _corrected(table: dict[str, Entry], overrides_path: str) -> dict[str, Entry]:
    from lemminflect.codecs.OverridesCodec import OverridesCodec

    for word, overrides in OverridesCodec.load(overrides_path).items():
        table[word] = {**table.get(word, {}), **overrides}
    return table

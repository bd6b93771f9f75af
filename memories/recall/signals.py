"""Cheap signals of how well each excerpt answers a cue."""

import numpy as np

from memories.recall.cue import Cue
from memories.recall.index import Index


def relevance(index: Index, cue: Cue):
    meaning = index.excerpt_vectors @ cue.vector
    rows, columns = index.excerpt_terms.find(cue.terms)
    pairs = np.unique(rows * len(cue.terms) + columns)
    rows, columns = pairs // max(len(cue.terms), 1), pairs % max(len(cue.terms), 1)
    counts = np.bincount(columns, minlength=len(cue.terms))
    idf = np.log(1 + (len(meaning) + 20 - counts + 0.5) / (counts + 0.5)) * cue.weights
    cover = np.bincount(rows, idf[columns], len(meaning)) / max(idf.sum(), 1e-6)
    return 8 * meaning + 5 * cover, meaning, cover

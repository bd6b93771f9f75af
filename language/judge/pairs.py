"""Judge what a later line does to a known fact."""

from collections.abc import Sequence

from language.embedder.tuned import tokenize
from language.judge import heads
from language.judge.heads import Relation
from language.judge.model import Model, shipped_model


def relate(pairs: Sequence[tuple[str, str]], model: Model | None = None) -> list[dict[Relation, float]]:
    """Each side of a pair comes from `pair_side`: the fact first, then the later line."""
    rows = [heads.pair_row(tokenize(earlier).ids, tokenize(later).ids) for earlier, later in pairs]
    chances = (
        heads.softmax(outputs[0, heads.COLUMNS["relation"]]) for outputs in (model or shipped_model()).outputs(rows)
    )
    return [dict(zip(heads.RELATIONS, chance.tolist(), strict=True)) for chance in chances]

"""Keeping every stored vector in one model's space."""

from collections.abc import Callable

import numpy as np
from django.apps import apps
from django.db import transaction
from django.db.models import F, QuerySet

from characters.models import Character, Embedded
from config.errors import SetupError
from config.models import VectorSpace
from language.embedder import get_embedder, search_model
from memories.models import Bond

SAMPLE = "The lighthouse keeper said 明天会下雨."
# Int8 arithmetic differs a little from one processor to another.
SAME_MODEL = 0.98
BATCH = 256


def require_same_name() -> None:
    """Loads no model, so every command can afford it."""
    space = VectorSpace.objects.first()
    if space and space.progress is not None:
        raise SetupError(f"The move to {space.model} is unfinished. Run `jide reembed {space.model}` to carry on.")
    if space and space.model != search_model() and _has_vectors():
        raise SetupError(
            f"The stored vectors were made by {space.model}, not {search_model()}. "
            f"Set JIDE_EMBEDDER={space.model}, or run `jide reembed` to move them."
        )


def require_same_model() -> None:
    """Also catches another model under the same name. An install with no vectors yet takes whichever it is given."""
    require_same_name()
    space = VectorSpace.objects.first()
    if space and _is_current(space):
        return
    if space and _has_vectors():
        raise SetupError(f"{space.model} is no longer the model that made the stored vectors. Run `jide reembed`.")
    _record(progress=None)


def reembed(*, report: Callable[[int, int], None]) -> None:
    """Move every vector to the configured model, carrying on from where an earlier run stopped."""
    space = VectorSpace.objects.first()
    if not space or not _is_current(space):
        space = _record(progress={})
    if space.progress is None:
        return
    total, done = sum(_rows(model, space).count() for model in _embedded_models()), 0
    for model in _embedded_models():
        while rows := list(_rows(model, space).defer("vector").order_by("pk")[:BATCH]):
            _move(model, rows, space)
            done += len(rows)
            report(done, total)
    with transaction.atomic():
        # Voids every cache of the old vectors.
        Bond.objects.update(revision=F("revision") + 1, reshaped=F("revision") + 1)
        Character.objects.update(revision=F("revision") + 1)
        VectorSpace.objects.update(progress=None)


def _move(model: type[Embedded], rows: list[Embedded], space: VectorSpace) -> None:
    vectors = get_embedder().embed([row.embedded_text() for row in rows])
    for row, vector in zip(rows, vectors, strict=True):
        row.vector, row.embedder = vector, space.model
    space.progress = {**(space.progress or {}), model._meta.label: rows[-1].pk}
    with transaction.atomic():
        model._default_manager.bulk_update(rows, ["vector", "embedder"])
        space.save(update_fields=["progress"])


def _embedded_models() -> list[type[Embedded]]:
    return [model for model in apps.get_models() if issubclass(model, Embedded)]


def _rows(model: type[Embedded], space: VectorSpace) -> QuerySet[Embedded]:
    return model._default_manager.filter(vector__isnull=False, pk__gt=(space.progress or {}).get(model._meta.label, 0))


def _has_vectors() -> bool:
    return any(model._default_manager.filter(vector__isnull=False).exists() for model in _embedded_models())


def _sample() -> list[float]:
    return get_embedder().embed([SAMPLE])[0].tolist()


def _is_current(space: VectorSpace) -> bool:
    sample = _sample()
    return (
        space.model == search_model() and len(sample) == len(space.sample) and np.dot(sample, space.sample) > SAME_MODEL
    )


def _record(*, progress: dict[str, int] | None) -> VectorSpace:
    fields = {"model": search_model(), "sample": _sample(), "progress": progress}
    return VectorSpace.objects.update_or_create(id=1, defaults=fields)[0]

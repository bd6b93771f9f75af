"""The graph of triples. A node is a name, the same in either script, width or case."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from language.embedder import get_embedder, search_model
from language.script import HAN, folded
from memories.models import Bond, Triple

MAX_TRIPLES = 5_000
MAX_DEPTH = 5
MOST_FOUND = 50
# When no node is named, a walk starts from this many triples, if they are this close in meaning.
NEAREST = 5
CLOSENESS = 0.35

# A name inside a longer one must not start or end in the middle of a word. Chinese marks no such edges.
_WORD_EDGE = re.compile(rf"[\W_]+|(?=[{HAN}])|(?<=[{HAN}])")


@dataclass(frozen=True)
class Info:
    subject: str
    relation: str
    object: str


class Graph:
    """The triples that may be seen in a scene, newest first."""

    def __init__(self, bond: Bond, *, public: bool) -> None:
        stored = bond.triples.all() if bond.pk else Triple.objects.none()
        self._stored: QuerySet[Triple] = stored.filter(public=True) if public else stored
        self._triples = [
            Info(*row) for row in self._stored.order_by("-pk").values_list("subject", "relation", "object")
        ]
        self._keys = _keys({name for triple in self._triples for name in (triple.subject, triple.object)})

    def named(self, keywords: Sequence[str]) -> set[str]:
        return matching(self._keys, keywords)

    def meant(self, query: str) -> set[str]:
        if not self._triples:
            return set()
        distance = MaxInnerProduct("vector", HalfVector(get_embedder().embed([query])[0]))
        alike = self._stored.filter(embedder=search_model()).alias(distance=distance).filter(distance__lte=-CLOSENESS)
        return set(alike.order_by("distance").values_list("subject", flat=True)[:NEAREST])

    def walk(self, nodes: Collection[str], depth: int) -> list[Info]:
        """The triples within this many steps, in either direction, nearest first."""
        edges = defaultdict(list)
        for number, triple in enumerate(self._triples):
            edges[self._keys[triple.subject]].append(number)
            edges[self._keys[triple.object]].append(number)
        found: dict[int, Info] = {}
        frontier = set(_keys(nodes).values())
        for _ in range(min(depth, MAX_DEPTH)):
            # Popping a node's edges is what ends a cycle.
            step = {n: self._triples[n] for n in sorted({n for key in frontier for n in edges.pop(key, ())})}
            found |= step
            frontier = {self._keys[name] for triple in step.values() for name in (triple.subject, triple.object)}
        return list(found.values())[:MOST_FOUND]


def matching(names: Iterable[str], keywords: Sequence[str]) -> set[str]:
    """For each keyword, the names that it spells or, if there are none, those that hold it or that it holds."""
    keys = _keys(names)
    found: set[str] = set()
    for keyword in map(folded, keywords):
        exact = [name for name, key in keys.items() if key == keyword]
        found.update(exact or (name for name, key in keys.items() if _holds(key, keyword) or _holds(keyword, key)))
    return found


def spellings(bond: Bond, names: Sequence[str]) -> list[str]:
    """Each name as the bond already spells it, so that plain equality finds a node."""
    known = [*bond.triples.values_list("subject", flat=True).distinct()]
    known += [node for nodes in bond.tasks.values_list("nodes", flat=True) for node in nodes]
    spelled = {key: name for name, key in _keys(known).items()}
    return [spelled.setdefault(folded(name), name) for name in names]


def commit(bond: Bond, notes: Sequence[Info], *, public: bool) -> list[Info]:
    """Add triples to the locked bond. On a node of a task, a value replaces the relation's others, which it returns."""
    subjects = spellings(bond, [note.subject for note in notes])
    linked = {node for nodes in bond.tasks.values_list("nodes", flat=True) for node in nodes}
    old = list(bond.triples.filter(subject__in=subjects).defer("vector"))
    triples: list[Triple | Info] = [*old, *notes]
    keys = _keys(text for triple in triples for text in (triple.relation, triple.object))
    values: dict[tuple[str, str], list[Triple]] = defaultdict(list)
    for triple in old:
        values[triple.subject, keys[triple.relation]].append(triple)

    for subject, note in zip(subjects, notes, strict=True):
        held = values[subject, keys[note.relation]]
        same = [triple for triple in held if keys[triple.object] == keys[note.object]]
        if subject in linked:
            held[:] = same
        if not any(triple.public or not public for triple in same):
            held.append(Triple(bond=bond, subject=subject, relation=note.relation, object=note.object, public=public))

    standing = [triple for held in values.values() for triple in held]
    kept = {triple.pk for triple in standing}
    replaced = [triple for triple in old if triple.pk not in kept]
    added = [triple for triple in standing if not triple.pk]
    if len(added) > len(replaced) and bond.triples.count() + len(added) - len(replaced) > MAX_TRIPLES:
        hint = "Delete tasks that are over, with delete_info_nodes."
        raise ValidationError({"triplets": f"There is room for {MAX_TRIPLES} triples, and it is used up. {hint}"})
    bond.triples.filter(pk__in=[triple.pk for triple in replaced]).delete()
    Triple.objects.bulk_create(embed(added))
    return [Info(t.subject, t.relation, t.object) for t in replaced if t.public or not public]


def embed(triples: list[Triple]) -> list[Triple]:
    vectors = get_embedder().embed([triple.embedded_text() for triple in triples])
    for triple, vector in zip(triples, vectors, strict=True):
        triple.vector, triple.embedder = vector, search_model()
    return triples


def _keys(names: Iterable[str]) -> dict[str, str]:
    """Folded in one pass, which is many times faster than one by one."""
    names = list(names)
    return dict(zip(names, folded("\n".join(name.replace("\n", " ") for name in names)).split("\n"), strict=False))


def _holds(whole: str, part: str) -> bool:
    return len(part) > 1 and part in whole and _spaced(part) in _spaced(whole)


def _spaced(key: str) -> str:
    return f" {' '.join(filter(None, _WORD_EDGE.split(key)))} "

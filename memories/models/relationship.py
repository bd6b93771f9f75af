from django.db import models
from django.db.models import Q

from memories.models.bond import Bond
from memories.models.memory import Excerpt
from memories.models.turn import Turn


class RelationshipChange(models.Model):
    """One entry of the ledger that a bond's three numbers are the sum of. It holds no words of its own."""

    # Causes other than a `language.labels.Deed`.
    TALK = "talk"
    SET = "set"

    bond = models.ForeignKey(Bond, models.CASCADE, related_name="changes", db_index=False)
    cause = models.CharField(max_length=8)
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="changes")
    excerpt = models.ForeignKey(Excerpt, models.SET_NULL, null=True, related_name="changes")
    at = models.DateTimeField()
    # The day whose cap it counts against.
    date = models.DateField()
    # Steps; or, when the game set them, the new values. None leaves a number alone.
    familiarity = models.SmallIntegerField(null=True)
    trust = models.SmallIntegerField(null=True)
    affinity = models.SmallIntegerField(null=True)
    is_milestone = models.BooleanField(default=False)
    is_conflict = models.BooleanField(default=False)
    resolved_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="resolves")

    class Meta:
        indexes = [
            models.Index(fields=["bond", "date"], name="changes_by_day"),
            models.Index(fields=["bond", "at"], condition=Q(is_milestone=True) | Q(is_conflict=True), name="landmarks"),
        ]

    def __str__(self) -> str:
        return f"Change {self.pk}"

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from characters.models import Embedded
from memories.models.bond import Bond


class Triple(Embedded):
    bond = models.ForeignKey(Bond, models.CASCADE, related_name="triples")
    subject = models.TextField()
    relation = models.TextField()
    object = models.TextField()
    # Written in a public scene, so it may be used in one.
    public = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Triple {self.pk}"

    def embedded_text(self) -> str:
        return f"{self.subject} {self.relation} {self.object}"


class Task(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        DONE = "done"
        CANCELLED = "cancelled"

    bond = models.ForeignKey(Bond, models.CASCADE, related_name="tasks", db_index=False)
    task_id = models.CharField(max_length=128)
    description = models.TextField()
    state = models.CharField(max_length=9, choices=State, default=State.ACTIVE)
    # The names of the linked nodes, which are subjects of triples.
    nodes = ArrayField(models.TextField(), default=list)
    public = models.BooleanField(default=False)
    used_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bond", "task_id"], name="one_task_an_id"),
            models.UniqueConstraint(fields=["bond"], condition=Q(state="active"), name="one_active_task"),
        ]

    def __str__(self) -> str:
        return f"Task {self.pk}"

    @property
    def words(self) -> str:
        return " ".join([self.task_id, self.description, *self.nodes])

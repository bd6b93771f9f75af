from django.contrib.postgres.fields import ArrayField
from django.core.serializers.json import DjangoJSONEncoder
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


class Exchange(models.Model):
    """The last line and reply of a chat, so that a client which sends no ids can regenerate, edit or continue them."""

    bond = models.OneToOneField(Bond, models.CASCADE, primary_key=True, related_name="exchange")
    line_id = models.CharField(max_length=128)
    reply_id = models.CharField(max_length=128)
    at = models.DateTimeField()
    # The request that may still answer. A later one for the same line takes its place.
    attempt = models.UUIDField(null=True)

    # Keyed hashes of texts, with 0 for none: see `memories.chat.history.Position`.
    line = models.BigIntegerField()
    earlier_line = models.BigIntegerField()
    heard = models.BigIntegerField()
    prefill = models.BigIntegerField(default=0)
    reply = models.BigIntegerField(default=0)
    # How many of the player's lines the client sent.
    lines = models.PositiveIntegerField()
    # The client's history showed the exchange before this one, so it is real history and not a fixed example.
    follows = models.BooleanField(default=False)

    # What the reply's tool calls changed, as it was before: see `memories.working.undo`.
    undo = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    # `Bond.reshaped` when the reply was made. Once that moves, nothing of this exchange may be put back.
    reshaped = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Exchange {self.pk}"

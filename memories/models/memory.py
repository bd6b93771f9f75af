import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from characters.models import Embedded, Language
from memories.models.bond import Bond
from memories.models.turn import Speaker, Turn

MOST_IMPORTANT = 10


class Memory(models.Model):
    class Kind(models.TextChoices):
        EVENT = "event"
        FACT = "fact"

    class Status(models.TextChoices):
        ACTIVE = "active"
        FADED = "faded"
        OUTDATED = "outdated"
        # Contradicts what the player has settled, and waits for their word. Never listed or recalled as a memory.
        SUGGESTED = "suggested"

    class Origin(models.TextChoices):
        INFERRED = "inferred"
        PLAYER = "player"
        GAME = "game"

    class Form(models.TextChoices):
        SINGLE = "single"
        MERGED = "merged"
        PROMOTED = "promoted"

    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    bond = models.ForeignKey(Bond, models.CASCADE, related_name="memories", db_index=False)
    kind = models.CharField(max_length=5, choices=Kind)
    text = models.TextField()
    language = models.CharField(max_length=2, choices=Language)
    # "player", "character", or another person's name.
    about = models.CharField(max_length=128)
    # Who told it. Only the narrator's memories may be used in a public scene.
    speaker = models.CharField(max_length=9, choices=Speaker)
    status = models.CharField(max_length=9, choices=Status, default=Status.ACTIVE)
    # "player" marks a memory that the player added or corrected.
    origin = models.CharField(max_length=8, choices=Origin, default=Origin.INFERRED)
    form = models.CharField(max_length=8, choices=Form, default=Form.SINGLE)
    locked = models.BooleanField(default=False)
    starred = models.BooleanField(default=False)

    # The reader's judgements, from `language.labels`.
    act = models.CharField(max_length=8)
    deed = models.CharField(max_length=8, blank=True)
    feeling = models.CharField(max_length=8, blank=True)
    topics = ArrayField(models.CharField(max_length=10), default=list)
    emotion = models.CharField(max_length=12)

    slot = models.CharField(max_length=12, blank=True)
    value = models.TextField(blank=True)
    tentative = models.BooleanField(default=False)
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replaces")
    # For a suggestion: the memory that it contradicts.
    challenges = models.ForeignKey("self", models.CASCADE, null=True, related_name="suggestions")

    importance = models.PositiveSmallIntegerField()
    # The parts that importance is the sum of: see `memories.importance`.
    factors = models.JSONField(default=dict)
    # The figure was given, so a change to the character does not move it.
    importance_fixed = models.BooleanField(default=False)
    # A promise that has been kept or made anew.
    concluded = models.BooleanField(default=False)

    occurred_on = models.DateField(null=True)
    day = models.IntegerField(null=True)
    place = models.CharField(max_length=128, blank=True)
    people = ArrayField(models.CharField(max_length=128), default=list)

    # When it was last told, which decides between two facts.
    said_at = models.DateTimeField()
    # The player's last day of telling or returning to it, where its fading starts.
    touched_on = models.DateField()
    # On how many other days the player has come back to it.
    returns = models.PositiveSmallIntegerField(default=0)
    # When the character last brought it up.
    mentioned_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revision = models.BigIntegerField(default=0)

    class Meta:
        verbose_name_plural = "memories"
        constraints = [
            models.CheckConstraint(condition=Q(importance__range=(1, MOST_IMPORTANT)), name="importance_in_range")
        ]
        indexes = [
            models.Index(fields=["bond", "revision"], name="memories_by_revision"),
            models.Index(fields=["bond", "kind", "said_at"], name="memories_by_kind"),
        ]

    def __str__(self) -> str:
        return f"Memory {self.pk}"

    @property
    def weight(self) -> int:
        """Importance, with the player's star outranking the score."""
        return MOST_IMPORTANT if self.starred else self.importance

    @property
    def settled(self) -> bool:
        """The player has had the last word, so nothing inferred may change it."""
        return self.locked or self.origin == self.Origin.PLAYER


class Excerpt(Embedded):
    """The words that a memory rests on. Two memories that rest on the same words each have their own row."""

    bond = models.ForeignKey(Bond, models.CASCADE, related_name="excerpts", db_index=False)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="excerpts")
    # None for what the player or the game wrote directly.
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, related_name="excerpts")
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    text = models.TextField()
    said_at = models.DateTimeField()
    # These words alone, retold. A memory that loses other excerpts is rebuilt from what is left.
    telling = models.TextField()
    occurred_on = models.DateField(null=True)
    day = models.IntegerField(null=True)
    # It adds to the memory but is not what the memory says.
    is_detail = models.BooleanField(default=False)
    # The speaker speaks of themselves; the words name a time. Both make an answer likelier.
    is_personal = models.BooleanField(default=False)
    is_dated = models.BooleanField(default=False)
    # The question that the telling was completed from.
    question = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="answers")
    terms = models.BinaryField(default=b"")
    revision = models.BigIntegerField(default=0)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["bond", "revision"], name="excerpts_by_revision")]

    def __str__(self) -> str:
        return f"Excerpt {self.pk}"

    def embedded_text(self) -> str:
        return self.text


class Mention(models.Model):
    """A later turn came back to a memory."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="mentions")
    # None once the turn has been cleared, or when the player brought the memory back by hand.
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="mentions")
    speaker = models.CharField(max_length=9, choices=Speaker)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Mention {self.pk}"

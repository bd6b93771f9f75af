from django.db import models
from django.db.models import Q

from characters.models import Embedded
from language.questions import questions_in
from memories.models.bond import Bond


class Speaker(models.TextChoices):
    PLAYER = "player"
    CHARACTER = "character"
    NARRATOR = "narrator"


class Turn(Embedded):
    """A line as it was said. Once cleared it has no text, and stays only as the source of its excerpts."""

    class State(models.TextChoices):
        UNREAD = "unread"
        READ = "read"
        SET_ASIDE = "set_aside"

    bond = models.ForeignKey(Bond, models.CASCADE, related_name="turns", db_index=False)
    external_id = models.CharField(max_length=128)
    speaker = models.CharField(max_length=9, choices=Speaker)
    text = models.TextField(blank=True)
    # A keyed hash of the text, so that a re-sent turn is known after it has been cleared.
    digest = models.BigIntegerField()
    at = models.DateTimeField()
    session = models.CharField(max_length=128, blank=True)
    # Numbers the bond's conversations.
    conversation = models.PositiveIntegerField()
    day = models.IntegerField(null=True)
    place = models.CharField(max_length=128, blank=True)
    public = models.BooleanField(default=False)
    # Sent with a bond token, so its time is the player's own claim.
    from_client = models.BooleanField(default=False)
    # The player's line before this one was not kept.
    follows_gap = models.BooleanField(default=False)
    arrived_at = models.DateTimeField(auto_now_add=True)

    state = models.CharField(max_length=9, choices=State, default=State.UNREAD)
    attempts = models.PositiveSmallIntegerField(default=0)
    # The type of the exception, never its message.
    failure = models.CharField(max_length=100, blank=True)
    terms = models.BinaryField(default=b"")
    revision = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bond", "external_id"], name="one_turn_an_id")]
        indexes = [
            models.Index(fields=["bond", "at", "id"], name="turns_in_order"),
            models.Index(fields=["bond", "revision"], name="turns_by_revision"),
            models.Index(fields=["state", "bond", "id"], condition=~Q(state="read"), name="waiting_turns"),
            models.Index(fields=["arrived_at"], condition=~Q(text=""), name="raw_turns"),
        ]

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    def embedded_text(self) -> str:
        """What it tells is embedded with its excerpts. What it asks helps to find the next turn."""
        return questions_in(self.text)


class Tombstone(models.Model):
    """A keyed hash that stops an erased turn from being stored again. It outlives its bond and names no one."""

    digest = models.UUIDField(primary_key=True)

    def __str__(self) -> str:
        return "Tombstone"

import uuid
from zoneinfo import ZoneInfo

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from timezone_field import TimeZoneField

from characters.models import Character, Game, Language


class Player(models.Model):
    # Random keys: tokens, sessions and the erasure ledger name rows, and must never come to name a later one.
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="players", db_index=False, verbose_name=_("game"))
    external_id = models.CharField(max_length=128)
    name = models.CharField(max_length=128, blank=True)
    language = models.CharField(max_length=2, choices=Language, blank=True)
    timezone = TimeZoneField(null=True, blank=True)
    is_sandbox = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        constraints = [models.UniqueConstraint(fields=["game", "external_id"], name="one_player_an_id")]

    def __str__(self) -> str:
        return gettext("Player %(number)s") % {"number": self.pk}


class Bond(models.Model):
    """One player with one character: the unit of privacy, locking, search and consolidation."""

    class Depth(models.TextChoices):
        MAJOR = "major"
        NORMAL = "normal"
        DEEP = "deep"

    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    character = models.ForeignKey(
        Character, models.CASCADE, related_name="bonds", db_index=False, verbose_name=_("character")
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="bonds")
    created_at = models.DateTimeField(auto_now_add=True)

    familiarity = models.PositiveSmallIntegerField(default=0)
    trust = models.PositiveSmallIntegerField(default=0)
    affinity = models.PositiveSmallIntegerField(default=0)

    depth = models.CharField(max_length=8, choices=Depth, default=Depth.NORMAL)
    paused = models.BooleanField(default=False)
    blocked_topics = ArrayField(models.CharField(max_length=100), default=list, blank=True)
    # The player's last line was not kept: see `memories.hush`.
    hushed_at = models.DateTimeField(null=True)
    hushed_until = models.DateTimeField(null=True)
    hushed_question = models.BooleanField(default=False)
    # The player has asked that their next line not be kept.
    holds_next_until = models.DateTimeField(null=True)
    # How many conversations have been started.
    conversations = models.PositiveIntegerField(default=0)
    # Most bonds never have a task, and their recalls need not look for one.
    uses_tasks = models.BooleanField(default=False)

    # Rises with every write. Changed turns, excerpts and memories are stamped with it, for caches to catch up.
    revision = models.BigIntegerField(default=0)
    # The last revision that removed or moved something. Older caches and readings are void.
    reshaped = models.BigIntegerField(default=0)
    # When the bond last changed. Consolidation clears it.
    changed_at = models.DateTimeField(null=True)
    # The character's revision when importance was last scored.
    scored_revision = models.PositiveIntegerField(default=0)
    # When the bond was last consolidated, and its own revision then.
    consolidated_at = models.DateTimeField(null=True)
    consolidated_revision = models.BigIntegerField(default=0)

    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("bond")
        verbose_name_plural = _("bonds")
        constraints = [models.UniqueConstraint(fields=["character", "player"], name="one_bond_a_pair")]
        indexes = [
            models.Index(fields=["changed_at"], condition=Q(changed_at__isnull=False), name="changed_bonds"),
            models.Index(fields=["character", "scored_revision"], name="bonds_by_scoring"),
        ]
        permissions = [("read_memories", "Can read players' memories")]

    def __str__(self) -> str:
        return gettext("Bond %(number)s") % {"number": self.pk}

    @property
    def zone(self) -> ZoneInfo:
        return self.player.timezone or self.character.game.timezone


class PlayDay(models.Model):
    """A day on which the player spoke to the character. Memories age by these, not by the calendar."""

    bond = models.ForeignKey(Bond, models.CASCADE, related_name="play_days", db_index=False)
    date = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bond", "date"], name="one_play_day_a_date")]

    def __str__(self) -> str:
        return str(self.date)

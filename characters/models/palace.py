import secrets
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from characters.macros import without_macros
from characters.models.character import Character
from characters.models.embedded import Embedded
from characters.models.text import storable

HEAVIEST = 10
KEY_PREFIX = "m_"
KEY_PATTERN = KEY_PREFIX + "[0-9a-f]{12}"


def new_key() -> str:
    """The prefix tells our ids from a designer's own numbering, and keeps spreadsheets from reading a number."""
    return KEY_PREFIX + secrets.token_hex(6)


class EntryQuerySet(models.QuerySet["PalaceEntry"]):
    def mentioning(self, words: str) -> Self:
        """Entries that hold each of the words in some field."""
        fields = ("content", "triggers", "emotion", "manifestation")
        return self.filter(
            *(Q(*((f"{field}__icontains", word) for field in fields), _connector=Q.OR) for word in words.split())
        )


class PalaceEntry(Embedded):
    """One thing that a character knows of herself. Write it through `characters.editing`."""

    class Tier(models.TextChoices):
        CORE = "core", _("Core identity")
        EXPERIENCE = "experience", _("Experience")
        FRAGMENT = "fragment", _("Fragment")

    character = models.ForeignKey(
        Character, models.CASCADE, related_name="palace", verbose_name=_("character"), db_index=False
    )
    # The id in the API and in exported files. It travels with the entry from one installation to another.
    key = models.CharField(max_length=14, default=new_key, editable=False, db_index=True)
    tier = models.CharField(_("tier"), max_length=16, choices=Tier)
    content = models.TextField(_("content"), validators=[MaxLengthValidator(20_000), storable])
    emotion = models.CharField(_("emotion"), max_length=100, blank=True, validators=[storable])
    triggers = ArrayField(
        models.CharField(max_length=200, validators=[storable]),
        size=200,
        default=list,
        blank=True,
        verbose_name=_("triggers"),
    )
    weight = models.PositiveSmallIntegerField(
        _("weight"), default=5, validators=[MinValueValidator(1), MaxValueValidator(HEAVIEST)]
    )
    manifestation = models.TextField(_("manifestation"), blank=True, validators=[MaxLengthValidator(2_000), storable])
    is_secret = models.BooleanField(_("secret"), default=False)
    # None follows the character's.
    secret_threshold = models.PositiveSmallIntegerField(
        _("affinity needed"), null=True, blank=True, validators=[MaxValueValidator(100)]
    )
    # Lorebook text that is not in her voice. The prompt gives it as something that she knows.
    needs_rewrite = models.BooleanField(_("needs rewriting"), default=False)
    updated_at = models.DateTimeField(_("changed"), default=timezone.now, editable=False)

    objects = EntryQuerySet.as_manager()
    history = HistoricalRecords(excluded_fields=["vector", "embedder", "updated_at"])

    class Meta:
        verbose_name = _("palace entry")
        verbose_name_plural = _("palace entries")
        constraints = [
            models.UniqueConstraint(fields=["character", "key"], name="one_entry_a_key"),
            models.CheckConstraint(condition=Q(weight__range=(1, HEAVIEST)), name="weight_in_range"),
        ]

    def __str__(self) -> str:
        return Truncator(self.content).chars(40)

    def embedded_text(self) -> str:
        return without_macros(f"{', '.join(self.triggers)}: {self.content}" if self.triggers else self.content)

    @classmethod
    def tier_for(cls, weight: int) -> str:
        if weight >= HEAVIEST:
            return cls.Tier.CORE
        return cls.Tier.EXPERIENCE if weight >= 6 else cls.Tier.FRAGMENT

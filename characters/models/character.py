from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from characters.models.game import Game, Language
from characters.models.text import addressable, storable

LEANING = [MinValueValidator(0), MaxValueValidator(5)]
LONGEST_PROSE = MaxLengthValidator(50_000)


class Character(models.Model):
    class Profile(models.TextChoices):
        COMPANION = "companion", _("Companion: leans on importance")
        CASUAL = "casual", _("Casual: leans on recency")

    game = models.ForeignKey(Game, models.CASCADE, related_name="characters", verbose_name=_("game"))
    external_id = models.CharField(_("id in the game"), max_length=128, validators=[storable, addressable])
    name = models.CharField(_("name"), max_length=128, validators=[storable])
    language = models.CharField(_("language"), max_length=2, choices=Language, default=Language.CHINESE)
    description = models.TextField(_("description"), blank=True, validators=[LONGEST_PROSE, storable])
    style = models.TextField(_("speaking style"), blank=True, validators=[LONGEST_PROSE, storable])
    goals = ArrayField(
        models.CharField(max_length=200, validators=[storable]),
        size=50,
        default=list,
        blank=True,
        verbose_name=_("goals"),
    )
    concerns = ArrayField(
        models.CharField(max_length=200, validators=[storable]),
        size=50,
        default=list,
        blank=True,
        verbose_name=_("concerns"),
    )
    profile = models.CharField(_("recall profile"), max_length=16, choices=Profile, default=Profile.COMPANION)
    # Multipliers on the profile's own weights.
    relevance_weight = models.FloatField(_("relevance ×"), default=1.0, validators=LEANING)
    importance_weight = models.FloatField(_("importance ×"), default=1.0, validators=LEANING)
    recency_weight = models.FloatField(_("recency ×"), default=1.0, validators=LEANING)
    secret_threshold = models.PositiveSmallIntegerField(
        _("affinity needed for secrets"), default=60, validators=[MaxValueValidator(100)]
    )
    # Rises with every change to the character or her palace. Caches and sweeps compare it.
    revision = models.PositiveIntegerField(default=0, editable=False)

    history = HistoricalRecords(excluded_fields=["revision"], cascade_delete_history=True)

    class Meta:
        verbose_name = _("character")
        verbose_name_plural = _("characters")
        constraints = [models.UniqueConstraint(fields=["game", "external_id"], name="one_character_an_id")]

    def __str__(self) -> str:
        return self.name

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from timezone_field import TimeZoneField


class Language(models.TextChoices):
    CHINESE = "zh", "中文"
    ENGLISH = "en", "English"


class Game(models.Model):
    name = models.CharField(_("name"), max_length=128, unique=True)
    timezone = TimeZoneField(_("time zone"), default="UTC")
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="games", verbose_name=_("team"))
    retention_days = models.PositiveSmallIntegerField(
        _("days that raw turns are kept"), default=30, validators=[MinValueValidator(1)]
    )
    forgetting_pace = models.FloatField(
        _("forgetting pace"), default=1.0, validators=[MinValueValidator(0.1), MaxValueValidator(10)]
    )
    blocked_topics = ArrayField(
        models.CharField(max_length=100), default=list, blank=True, verbose_name=_("topics never stored")
    )
    backup_days = models.PositiveSmallIntegerField(_("days that backups are kept"), default=30)
    help_text = models.TextField(_("where players find help"), blank=True)
    help_url = models.URLField(_("help page"), blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")

    def __str__(self) -> str:
        return self.name


class ApiKey(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="keys", verbose_name=_("game"))
    label = models.CharField(_("label"), max_length=100, blank=True)
    prefix = models.CharField(_("starts with"), max_length=16, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return f"{self.prefix}…"

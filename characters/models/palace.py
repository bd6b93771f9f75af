from django.contrib.postgres.fields import ArrayField
from django.db import models

from characters.models.character import Character
from characters.models.embedded import Embedded


class PalaceEntry(Embedded):
    class Tier(models.TextChoices):
        CORE = "core"
        EXPERIENCE = "experience"
        FRAGMENT = "fragment"

    character = models.ForeignKey(Character, models.CASCADE, related_name="palace")
    tier = models.CharField(max_length=16, choices=Tier)
    content = models.TextField()
    emotion = models.CharField(max_length=100, blank=True)
    triggers = ArrayField(models.CharField(max_length=200), default=list, blank=True)
    weight = models.PositiveSmallIntegerField(default=5)
    manifestation = models.TextField(blank=True)
    is_secret = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.content[:40]

    def embedded_text(self) -> str:
        return self.content

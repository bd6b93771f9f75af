from django.contrib.postgres.fields import ArrayField
from django.db import models

from memories.models import Player


class Pass(models.Model):
    """A secret that opens one player's portal. Only its hash is kept."""

    class Kind(models.TextChoices):
        LINK = "link"
        SESSION = "session"

    digest = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=7, choices=Kind)
    player = models.ForeignKey(Player, models.CASCADE, to_field="uid", related_name="+")
    # The uids of the bonds that it has opened. It ends when the game erases one of them.
    bonds = ArrayField(models.UUIDField(), default=list)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name_plural = "passes"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Pass {self.pk}"

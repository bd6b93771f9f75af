"""The records of background work. They hold ids and counts, never words."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Game
from memories.models.bond import Bond
from memories.models.turn import Turn


class Run(models.Model):
    """Consolidation of some of a game's bonds."""

    class Cause(models.TextChoices):
        QUIET = "quiet", _("Finished conversations")
        REDESIGN = "redesign", _("Changed character")
        RETENTION = "retention", _("Retention")
        BY_HAND = "by_hand", _("Run now")
        RETRY = "retry", _("Retry")

    game = models.ForeignKey(Game, models.CASCADE, related_name="runs", verbose_name=_("game"))
    cause = models.CharField(_("cause"), max_length=9, choices=Cause)
    dry_run = models.BooleanField(_("dry run"), default=False)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    started_at = models.DateTimeField(_("started"), auto_now_add=True, db_index=True)
    # When a bond was last sent off or finished.
    moved_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    total = models.PositiveIntegerField(_("bonds"))
    done = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(_("failed"), default=0)
    # The sums of `memories.consolidate.Counts`.
    counts = models.JSONField(default=dict)

    class Meta:
        verbose_name = _("run")
        verbose_name_plural = _("runs")

    def __str__(self) -> str:
        return gettext("Run %(number)s") % {"number": self.pk}

    @property
    def seconds(self) -> float:
        return max(((self.finished_at or timezone.now()) - self.started_at).total_seconds(), 0)


class RunItem(models.Model):
    """A bond that a run has yet to do, or failed on. The row goes when the bond is done."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="items", db_index=False)
    # No constraint, so that erasing a bond and starting a run never wait on each other.
    bond = models.ForeignKey(Bond, models.DO_NOTHING, db_constraint=False, related_name="+")
    attempts = models.PositiveSmallIntegerField(default=0)
    # The type of the exception and where it arose, never its message.
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = [models.Index(fields=["run", "id"], name="items_in_order")]

    def __str__(self) -> str:
        return f"Item {self.pk}"


class SetAsideTurn(Turn):
    """The name under which the admin lists the turns that failed every reading."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("set-aside turn")
        verbose_name_plural = _("set-aside turns")


class OutlookMark(models.Model):
    """Since which revision a character has cared about what she does now. Most revisions only edit her palace."""

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64)
    since_revision = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Outlook {self.pk}"


class Heartbeat(models.Model):
    # "beat", or the name of a queue that a worker took the heartbeat from.
    source = models.CharField(max_length=16, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.source


class AccessRecord(models.Model):
    """A member of staff read a page of a player's memories. It outlives the account, the bond and the game."""

    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="+", verbose_name=_("game"))
    username = models.CharField(_("who"), max_length=150)
    bond_number = models.BigIntegerField(_("bond"))
    memories = models.PositiveIntegerField(_("memories shown"))
    at = models.DateTimeField(_("when"), auto_now_add=True)

    class Meta:
        default_permissions = ()
        verbose_name = _("access record")
        verbose_name_plural = _("access log")

    def __str__(self) -> str:
        return gettext("Access %(number)s") % {"number": self.pk}

from django.db import models

from characters.models import Game


class Tally(models.Model):
    """A daily count for the dashboard and the metrics."""

    class Measure(models.TextChoices):
        WRITTEN = "written"
        MERGED = "merged"
        PROMOTED = "promoted"
        FADED = "faded"
        FORGOTTEN = "forgotten"
        LLM_CALLS = "llm_calls"
        LLM_TOKENS = "llm_tokens"
        LLM_FAILURES = "llm_failures"
        LLM_FALLBACKS = "llm_fallbacks"

    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    date = models.DateField()
    measure = models.CharField(max_length=16, choices=Measure)
    count = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "date", "measure"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.measure} on {self.date}"

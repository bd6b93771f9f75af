from django.db import models
from pgvector.django import HalfVectorField


class Embedded(models.Model):
    """A row with a sentence vector. The column has no fixed size, so that any model fits."""

    vector = HalfVectorField(null=True, editable=False)
    embedder = models.TextField(default="", editable=False)

    class Meta:
        abstract = True

    def embedded_text(self) -> str:
        """The text that the vector stands for."""
        raise NotImplementedError

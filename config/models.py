from django.contrib.postgres.fields import ArrayField
from django.db import models


class VectorSpace(models.Model):
    """The one model that made every stored vector, so that a start need not read them all to find out."""

    model = models.TextField()
    # The model's vector for a fixed line: a folder or an endpoint can come to hold another model under the same name.
    sample = ArrayField(models.FloatField())
    # While `jide reembed` is unfinished: the last primary key done in each table.
    progress = models.JSONField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_vector_space")]

    def __str__(self) -> str:
        return self.model

"""These only parse. What is allowed is for `memories.edit` to say."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from memories.models import Bond, Memory
from memories.search import MAX_QUERY_LENGTH


class Line(forms.CharField):
    """A sentence or a phrase, however it was wrapped or spaced when pasted."""

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class Form(forms.Form):
    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """A rule's refusal becomes one of the form's errors."""
        try:
            yield
        except ValidationError as refusal:
            self.add_error(None, refusal.messages)

    @property
    def error(self) -> str:
        return " ".join(str(message) for messages in self.errors.values() for message in messages)


class CorrectionForm(Form):
    text = Line(required=False)


class MemoryForm(CorrectionForm):
    kind = forms.ChoiceField(choices=Memory.Kind.choices)


class SearchForm(Form):
    q = Line(required=False, max_length=MAX_QUERY_LENGTH)


class DepthForm(Form):
    depth = forms.ChoiceField(choices=Bond.Depth.choices)


class TopicForm(Form):
    topic = Line()

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> None:
    """PostgreSQL takes neither NUL nor half of a surrogate pair."""
    if _UNSTORABLE.search(text):
        raise ValidationError(_("This holds a NUL or a broken Unicode character."), code="unstorable")


def addressable(external_id: str) -> None:
    if "/" in external_id:
        raise ValidationError(_("An id cannot hold a slash."), code="slash")

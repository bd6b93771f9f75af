"""Pydantic models for what a model or an OpenAI client sends, refusing in Django's terms."""

from collections import defaultdict
from typing import Any, Self

import pydantic
from django.core.exceptions import ValidationError

ERRORS_SHOWN = 10


class Arguments(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True, hide_input_in_errors=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        return {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data

    @classmethod
    def checked(cls, data: Any) -> Self:
        if not isinstance(data, dict):
            raise ValidationError({"body": f"Send a JSON object with these fields: {', '.join(cls.model_fields)}."})
        try:
            return cls.model_validate(data)
        except pydantic.ValidationError as error:
            reasons = defaultdict(list)
            for fault in error.errors()[:ERRORS_SHOWN]:
                reasons[".".join(map(str, fault["loc"])) or "body"].append(fault["msg"].removeprefix("Value error, "))
            raise ValidationError(dict(reasons)) from None

"""Schemas for replies that are dataclasses, which go to JSON as they are."""

from functools import cache
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from pydantic import TypeAdapter
from rest_framework import serializers


class _Shape(serializers.Serializer):
    dataclass: type


@cache
def shape(dataclass: type) -> type[serializers.Serializer]:
    """A stand-in serializer that describes the dataclass to the OpenAPI schema."""
    return type(dataclass.__name__, (_Shape,), {"dataclass": dataclass})


class _ShapeSchema(OpenApiSerializerExtension):
    target_class = _Shape
    match_subclasses = True

    def get_identity(self, auto_schema: AutoSchema, direction: Any) -> str:
        return self.target.dataclass.__name__

    def map_serializer(self, auto_schema: AutoSchema, direction: Any) -> dict[str, Any]:
        adapter: TypeAdapter = TypeAdapter(self.target.dataclass)
        schema = adapter.json_schema(ref_template="#/components/schemas/{model}", mode="serialization")
        for name, part in schema.pop("$defs", {}).items():
            auto_schema.registry.register_on_missing(ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name))
        return schema

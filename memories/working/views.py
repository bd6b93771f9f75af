from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memories.api.access import ClientView
from memories.api.shapes import shape
from memories.working.tools import Tool, definitions, find_tool


class ToolsSerializer(serializers.Serializer):
    tools = serializers.ListField(child=serializers.DictField())


class SceneSerializer(serializers.Serializer):
    public = serializers.BooleanField(default=False, help_text="Others are listening: nothing private is used.")


class ToolsView(ClientView):
    @extend_schema(responses=ToolsSerializer)
    def get(self, request: Request) -> Response:
        """The working-memory tools, in OpenAI's function format."""
        return Response({"tools": definitions()})


class ToolView(ClientView):
    # Each tool has its own route in the schema. This one answers for names that are none of them.
    @extend_schema(exclude=True)
    def post(self, request: Request, name: str, **ids: str) -> Response:
        return self.run(find_tool(name))

    def run(self, tool: type[Tool]) -> Response:
        bond, scene = self.find_bond(), self.valid(SceneSerializer, self.request.query_params.dict())
        return Response(tool.checked(self.request.data).call(bond, public=scene["public"]))


def view_of(tool: type[Tool]) -> type[ToolView]:
    class OneToolView(ToolView):
        @extend_schema(
            description=tool.__doc__, parameters=[SceneSerializer], request=shape(tool), responses=shape(tool.result)
        )
        def post(self, request: Request, name: str = "", **ids: str) -> Response:
            return self.run(tool)

    return OneToolView

from django.urls import include, path

from memories.api.access import BOND
from memories.working.tools import TOOLS
from memories.working.views import ToolsView, ToolView, view_of

_tools = [path(name, view_of(tool).as_view()) for name, tool in TOOLS.items()]

urlpatterns = [
    path("tools", ToolsView.as_view()),
    path(f"{BOND}/tools/", include([*_tools, path("<str:name>", ToolView.as_view())])),
]

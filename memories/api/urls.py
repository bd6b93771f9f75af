from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from memories.api import bonds, memories, players, recall, turns
from memories.api.access import BOND

urlpatterns = [
    path(f"{BOND}/recall", recall.RecallView.as_view()),
    path(f"{BOND}/turns", turns.TurnsView.as_view()),
    path(f"{BOND}/turns/<path:turn>", turns.TurnView.as_view()),
    path(f"{BOND}/memories", memories.MemoriesView.as_view()),
    path(f"{BOND}/memories/<uuid:uid>", memories.MemoryView.as_view()),
    path(f"{BOND}/erase", memories.EraseView.as_view()),
    path(f"{BOND}/clear", memories.ClearView.as_view()),
    path(f"{BOND}/suggestions", memories.SuggestionsView.as_view()),
    path(f"{BOND}/suggestions/<uuid:uid>", memories.SuggestionView.as_view()),
    path(f"{BOND}/relationship", bonds.RelationshipView.as_view()),
    path(f"{BOND}/relationship/changes", bonds.ChangesView.as_view()),
    path(f"{BOND}/relationship/conflicts/<int:conflict>", bonds.ConflictView.as_view()),
    path(f"{BOND}/preferences", bonds.PreferencesView.as_view()),
    path(f"{BOND}/token", bonds.TokenView.as_view()),
    path(BOND, bonds.WholeBondView.as_view()),
    path("players/<str:player>", players.WholePlayerView.as_view()),
    path("", include("memories.consolidate.urls")),
    path("schema", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
]

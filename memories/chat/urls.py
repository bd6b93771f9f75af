from django.urls import path

from memories.api.access import BOND
from memories.chat.views import CompletionsView, ModelsView

urlpatterns = [
    path(f"{BOND}/chat/completions", CompletionsView.as_view()),
    path(f"{BOND}/models", ModelsView.as_view()),
    path("chat/completions", CompletionsView.as_view()),
    path("models", ModelsView.as_view()),
]

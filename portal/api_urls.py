from django.urls import path

from memories.api.access import BOND
from portal import api

urlpatterns = [
    path("players/<str:player>/portal-link", api.LinkView.as_view()),
    path("players/<str:player>/export", api.ExportView.as_view()),
    path("players/<str:player>/export.html", api.ReadableExportView.as_view()),
    path("players/<str:player>/clear", api.ClearPlayerView.as_view()),
    path(f"{BOND}/records/erase", api.EraseRecordsView.as_view()),
]

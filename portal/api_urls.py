from django.urls import path

from portal import api

urlpatterns = [
    path("players/<str:player>/portal-link", api.LinkView.as_view()),
    path("players/<str:player>/export", api.ExportView.as_view()),
    path("players/<str:player>/export.html", api.ReadableExportView.as_view()),
    path("players/<str:player>/clear", api.ClearPlayerView.as_view()),
]

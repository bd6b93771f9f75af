from django.urls import path

from characters.api import views

urlpatterns = [
    path("characters", views.CharactersView.as_view()),
    path("characters/<str:character>", views.CharacterView.as_view()),
    path("characters/<str:character>/palace", views.PalaceView.as_view()),
    path("characters/<str:character>/palace/import", views.ImportView.as_view()),
    path("characters/<str:character>/palace/export", views.ExportView.as_view()),
    path("characters/<str:character>/palace/<str:id>", views.EntryView.as_view()),
]

from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("api/v1/", include("memories.api.urls")),
    path("api/v1/", include("memories.working.urls")),
    path("api/v1/", include("memories.chat.urls")),
    path("api/v1/", include("characters.api.urls")),
    path("api/v1/", include("portal.api_urls")),
    path("portal/", include("portal.urls")),
    path("admin/", admin.site.urls),
    path("i18n/", include("django.conf.urls.i18n")),
    path("", RedirectView.as_view(pattern_name="admin:index")),
]

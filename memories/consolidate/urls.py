from django.urls import path

from memories.api.access import BOND
from memories.consolidate.views import ConsolidateView

urlpatterns = [path(f"{BOND}/consolidate", ConsolidateView.as_view())]

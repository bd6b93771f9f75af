from django.http import HttpRequest, HttpResponse

from characters.admin.pages import character_view, page
from characters.models import Character


@character_view
def playground(request: HttpRequest, character: Character) -> HttpResponse:
    return page(request, character, "page.html")

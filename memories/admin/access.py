"""Reading a player's memories, which takes a permission of its own and is logged."""

from django.contrib import admin
from django.contrib.auth.models import Permission
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import HttpRequest

from characters.admin.scope import OwnGamesFilter
from memories.admin.base import RecordsAdmin, require
from memories.edit import listed
from memories.models import Bond
from memories.models.runs import AccessRecord

MEMORIES_A_PAGE = 50


def may_read_memories(request: HttpRequest) -> bool:
    """Not `has_perm`, which says yes to every superuser."""
    granted = Permission.objects.filter(Q(user=request.user.pk) | Q(group__user=request.user.pk))
    return granted.filter(content_type__app_label="memories", codename="read_memories").exists()


def read_memories(request: HttpRequest, bond: Bond) -> Page | None:
    """Nothing for a GET, so that a link or a prefetch neither shows nor logs anything."""
    require(may_read_memories(request))
    if request.method != "POST":
        return None
    page = Paginator(listed(bond).order_by("-said_at", "-pk"), MEMORIES_A_PAGE).get_page(request.POST.get("page"))
    username = request.user.get_username()
    AccessRecord.objects.create(game=bond.character.game, username=username, bond_number=bond.pk, memories=len(page))
    return page


@admin.register(AccessRecord)
class AccessAdmin(RecordsAdmin):
    list_display = fields = ("at", "username", "game", "bond_number", "memories")
    list_display_links = None
    list_filter = [("game", OwnGamesFilter)]
    lookups = ("game__id__exact", "game__isnull")
    list_select_related = ["game"]
    search_fields = ["username"]

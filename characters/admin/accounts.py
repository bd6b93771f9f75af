"""Staff accounts: their roles, their games, and who is locked out."""

from typing import Any

from axes.models import AccessAttempt
from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from unfold import forms as unfold_forms
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget as Checkboxes

from characters.models import Game

admin.site.unregister([User, Group])


class TeamFields(forms.ModelForm):
    groups = forms.ModelMultipleChoiceField(Group.objects.all(), label=_("Roles"), required=False, widget=Checkboxes)
    games = forms.ModelMultipleChoiceField(
        Game.objects.order_by("name"),
        label=_("Games"),
        required=False,
        widget=Checkboxes,
        help_text=_("They see these games only. A superuser sees them all."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["games"] = list(self.instance.games.all())


class NewUserForm(TeamFields, unfold_forms.UserCreationForm):
    pass


class UserForm(TeamFields, unfold_forms.UserChangeForm):
    pass


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ModelAdmin):
    form = UserForm
    add_form = NewUserForm
    change_password_form = unfold_forms.AdminPasswordChangeForm
    list_display = ["username", "roles", "teams", "is_superuser", "is_active", "last_login"]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "groups", "games"]})]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "groups", "games"]}),
        (_("Permissions"), {"fields": ["is_active", "is_staff", "is_superuser", "user_permissions"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("groups", "games")

    @admin.display(description=_("Roles"))
    def roles(self, user: User) -> str:
        return ", ".join(group.name for group in user.groups.all())

    @admin.display(description=_("Games"))
    def teams(self, user: User) -> str:
        return ", ".join(game.name for game in user.games.all())

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # Players have no accounts, so a new user is here to use the admin.
        obj.is_staff = obj.is_staff or not change
        super().save_model(request, obj, form, change)
        obj.games.set(form.cleaned_data["games"])


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    pass


@admin.register(AccessAttempt)
class FailedLoginAdmin(ModelAdmin):
    """Deleting a row lets that person try again at once."""

    list_display = fields = ["username", "ip_address", "failures_since_start", "attempt_time"]
    search_fields = ["username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def locked_out(request: HttpRequest, response: HttpResponse | None = None, credentials: Any = None) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
    context = {**admin.site.each_context(request), "title": _("Too many attempts"), "minutes": minutes}
    return render(request, "admin/locked_out.html", context, status=429)

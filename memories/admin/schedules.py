"""django-celery-beat's pages. Schedules hold for every game, and here they can only start Jide's own jobs."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_celery_beat import admin as beat_admin
from django_celery_beat.models import ClockedSchedule, CrontabSchedule, IntervalSchedule, PeriodicTask, SolarSchedule
from unfold.admin import ModelAdmin
from unfold.decorators import display
from unfold.widgets import UnfoldAdminSelectWidget

from characters.models import Game
from memories.admin.base import TEMPLATES
from memories.consolidate.schedules import JOBS

admin.site.unregister([PeriodicTask, IntervalSchedule, CrontabSchedule, SolarSchedule, ClockedSchedule])


def runs_every_game(request: HttpRequest) -> bool:
    return request.user.is_superuser or not Game.objects.exclude(members=request.user.pk).exists()


class GlobalAdmin(ModelAdmin):
    """Someone from one game's team must not be able to stop another game's jobs."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and runs_every_game(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request, obj) and runs_every_game(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and runs_every_game(request)


class ScheduleForm(forms.ModelForm):
    task = forms.ChoiceField(
        label=_("Job"),
        choices=lambda: [(task, gettext(job.name)) for task, job in JOBS.items()],
        widget=UnfoldAdminSelectWidget,
    )

    class Meta:
        help_texts = {
            "name": "",
            "enabled": "",
            "interval": _("Set either an interval or a crontab."),
            "crontab": "",
            "last_run_at": _("Beat saves this every few minutes."),
        }


@admin.register(PeriodicTask)
class ScheduleAdmin(GlobalAdmin, beat_admin.PeriodicTaskAdmin):
    form = ScheduleForm
    change_form_template = None
    change_list_template = "admin/change_list.html"
    list_before_template = TEMPLATES + "schedules_note.html"
    list_display = ["title", "purpose", "when", "enabled", "last_run_at"]
    list_filter = search_fields = ()
    date_hierarchy = None
    ordering = ["pk"]
    actions = ["enable_tasks", "disable_tasks"]
    fieldsets = [(None, {"fields": ["name", "job", "purpose", "enabled", "interval", "crontab", "last_run_at"]})]
    add_fieldsets = [(None, {"fields": ["name", "task", "enabled", "interval", "crontab"]})]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).filter(task__in=JOBS)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["job", "purpose", "last_run_at"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if obj:
            del form.base_fields["task"]
        return form

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """The library's own ask for no permission."""
        actions = super().get_actions(request) if self.has_change_permission(request) else {}
        return {name: action for name, action in actions.items() if name in self.actions}

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A job's only schedule would come back with the next start. Switching it off lasts."""
        is_spare = obj is None or PeriodicTask.objects.filter(task=obj.task).exclude(pk=obj.pk).exists()
        return is_spare and super().has_delete_permission(request, obj)

    @display(description=_("Name"))
    def title(self, schedule: PeriodicTask) -> str:
        return self.job(schedule) if schedule.name == JOBS[schedule.task].name else schedule.name

    @display(description=_("Job"))
    def job(self, schedule: PeriodicTask) -> str:
        return gettext(JOBS[schedule.task].name)

    @display(description=_("What it does"))
    def purpose(self, schedule: PeriodicTask) -> str:
        return gettext(JOBS[schedule.task].purpose)

    @display(description=_("How often"))
    def when(self, schedule: PeriodicTask) -> str:
        return str(schedule.scheduler)


@admin.register(IntervalSchedule)
class IntervalAdmin(GlobalAdmin):
    pass


class CrontabForm(forms.ModelForm):
    class Meta:
        # The library has translated only some of its own.
        help_texts = {
            "minute": "0-59: *, */15, 0,30",
            "hour": "0-23: *, 4, 8-20",
            "day_of_month": "1-31: *, 1,15",
            "month_of_year": "1-12: *, 1,7",
            "day_of_week": _("0 is Sunday: *, 1-5"),
        }


@admin.register(CrontabSchedule)
class CrontabAdmin(GlobalAdmin):
    form = CrontabForm

"""The two ready-made roles. Neither can read a real player's memories."""

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

EVERYTHING = ("view", "add", "change", "delete")

# What each role may do, by model.
ROLES: dict[str, dict[str, tuple[str, ...]]] = {
    "Designer": {
        "characters.character": EVERYTHING,
        "characters.palaceentry": EVERYTHING,
    },
    "Operator": {
        "characters.game": ("view", "change"),
        "characters.apikey": ("view", "add", "change"),
        "django_celery_beat.periodictask": ("view", "change"),
        "django_celery_beat.crontabschedule": ("view", "add", "change"),
        "django_celery_beat.intervalschedule": ("view", "add", "change"),
        "memories.bond": ("view", "change"),
    },
}


def install_roles() -> None:
    """Create the groups, or give them what they lack. Permissions that someone has added to them stay."""
    for name, rights in ROLES.items():
        group, _ = Group.objects.get_or_create(name=name)
        for label, actions in rights.items():
            options = apps.get_model(label)._meta
            # Django adds an app's permissions only after its migrations, which may be later than this call.
            create_permissions(options.app_config, verbosity=0)
            codenames = [f"{action}_{options.model_name}" for action in actions]
            group.permissions.add(
                *Permission.objects.filter(content_type__app_label=options.app_label, codename__in=codenames)
            )

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class MemoriesConfig(AppConfig):
    name = "memories"
    verbose_name = _("Operations")

    def ready(self) -> None:
        from memories.erase.statistics import keep_words_out_of_statistics

        post_migrate.connect(keep_words_out_of_statistics, sender=self)
